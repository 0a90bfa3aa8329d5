#include "read/ptx/scopes.hpp"

#include <fmt/core.h>

#include <charconv>

namespace redfuzz::ptx {

void Scopes::bind(const Binding& binding) {
  std::int32_t& latest = table_of(binding).try_emplace(binding.name, -1).first->second;
  if (latest >= static_cast<std::int32_t>(scopes_.back().first_binding)) {
    text_.malformed(binding.name, fmt::format("'{}' is declared twice", binding.name));
  }
  entries_.push_back({binding, latest, ++serials_});
  latest = static_cast<std::int32_t>(entries_.size()) - 1;
}

std::int32_t Scopes::function_named(std::string_view name, std::int32_t fresh) {
  const Binding binding{.name = name, .kind = Item::Kind::Function, .index = fresh};
  return functions_.try_emplace(name, binding).first->second.index;
}

void Scopes::bind_label(std::string_view name, std::int32_t statement) {
  if (!scopes_.back().labels.emplace(name, statement).second) {
    text_.malformed(name, fmt::format("the label '{}' is defined twice", name));
  }
}

void Scopes::close(Function& function) {
  const Level level = std::move(scopes_.back());
  scopes_.pop_back();
  for (; entries_.size() > level.first_binding; entries_.pop_back()) {
    const Entry& entry = entries_.back();
    table_of(entry.binding)[entry.binding.name] = entry.shadowed;
  }
  for (const std::size_t index : level.unresolved) {
    Item& item = function.items[index];
    if (const auto label = level.labels.find(item.text); label != level.labels.end()) {
      item.kind = Item::Kind::Label;
      item.index = label->second;
    } else if (depth() > 0) {
      scopes_.back().unresolved.push_back(index);
    } else if (item.text.starts_with('%')) {
      item.kind = Item::Kind::Special;
    } else {
      text_.malformed(item.text, fmt::format("'{}' is not declared", item.text));
    }
  }
  if (depth() == 0) register_numbers_ = decltype(register_numbers_)();
}

Scopes::Found Scopes::find(std::string_view name) const {
  Found found;
  if (const auto plain = names_.find(name); plain != names_.end()) found.entry = plain->second;
  const std::size_t stem = name.find_last_not_of("0123456789") + 1;
  std::uint32_t number = 0;
  const char* first = std::to_address(name.begin());
  if (std::from_chars(first + stem, first + name.size(), number).ec != std::errc{}) return found;
  const auto range = ranges_.find(name.substr(0, stem));
  if (range == ranges_.end()) return found;
  for (std::int32_t entry = range->second; entry > found.entry; entry = entries_[entry].shadowed) {
    if (number < entries_[entry].binding.range) return {entry, number};
  }
  return found;
}

const Scopes::Binding* Scopes::symbol(std::string_view name) const {
  const Found found = find(name);
  if (found.entry < 0) {
    const auto function = functions_.find(name);
    return function == functions_.end() ? nullptr : &function->second;
  }
  const Binding& binding = entries_[found.entry].binding;
  return binding.kind == Item::Kind::Register ? nullptr : &binding;
}

Item Scopes::register_item(Found found, int element, std::string_view text, Function& function) {
  const Entry& entry = entries_[found.entry];
  const auto [number, fresh] = register_numbers_.try_emplace(
      entry.serial << 34 | std::uint64_t{found.number} << 2 | element, function.registers.size());
  if (fresh) function.registers.push_back(entry.binding.type);
  return {.kind = Item::Kind::Register, .index = number->second, .text = text};
}

void Scopes::append_meaning(std::string_view name, Function& function) {
  std::vector<Item>& items = function.items;
  const std::size_t dot = name.find('.');
  const Found found = find(name.substr(0, dot));
  if (found.entry < 0) {
    if (const Binding* callee = symbol(name)) {
      return items.push_back({.kind = callee->kind, .index = callee->index, .text = name});
    }
    scopes_.back().unresolved.push_back(items.size());
    return items.push_back({.kind = Item::Kind::Unresolved, .text = name});
  }
  const Binding& binding = entries_[found.entry].binding;
  if (dot != std::string_view::npos) {
    const std::size_t element = std::string_view("xyzwrgba").find(name.back());
    const bool is_element = name.size() == dot + 2 && element != std::string_view::npos &&
                            binding.elements > 1 &&
                            static_cast<int>(element % 4) < binding.elements;
    items.push_back(is_element ? register_item(found, static_cast<int>(element % 4), name, function)
                               : Item{.kind = Item::Kind::Exotic, .text = name});
  } else if (binding.kind != Item::Kind::Register) {
    items.push_back({.kind = binding.kind, .index = binding.index, .text = name});
  } else {
    if (binding.elements > 1) {
      items.push_back({.kind = Item::Kind::Vector, .count = binding.elements, .text = name});
    }
    for (int i = 0; i < binding.elements; ++i)
      items.push_back(register_item(found, i, name, function));
  }
}

}  // namespace redfuzz::ptx
