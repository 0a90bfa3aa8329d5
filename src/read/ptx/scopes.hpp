#pragma once

#include <unordered_map>

#include "read/ptx/syntax.hpp"

namespace redfuzz::ptx {

// What each name means at the parser's place: the module's scope, then one for each open brace.
class Scopes {
 public:
  struct Binding {
    std::string_view name;
    Item::Kind kind = Item::Kind::Register;
    std::int32_t index = 0;    // of a variable or function
    std::optional<Type> type;  // of a register
    std::uint32_t range = 0;   // %r<range>
    int elements = 1;          // of a vector register
  };

  explicit Scopes(const Text& text) : text_(text) { open(); }

  int depth() const { return static_cast<int>(scopes_.size()) - 1; }
  void open() { scopes_.push_back({.first_binding = entries_.size()}); }
  // Gives the scope's labels to the operands that name them.
  void close(Function& function);
  void bind(const Binding& binding);
  // The index of the function called `name`, which becomes `fresh` if it is new.
  std::int32_t function_named(std::string_view name, std::int32_t fresh);
  void bind_label(std::string_view name, std::int32_t statement);

  // Appends what `name` means to the function's items: one, or a vector and its members. A register
  // gets its number at first use, so %r<1000000> costs nothing.
  void append_meaning(std::string_view name, Function& function);
  // A variable or function, or null.
  const Binding* symbol(std::string_view name) const;

 private:
  struct Entry {
    Binding binding;
    std::int32_t shadowed = -1;
    std::uint64_t serial = 0;
  };
  struct Level {
    std::size_t first_binding = 0;
    std::unordered_map<std::string_view, std::int32_t> labels;
    std::vector<std::size_t> unresolved;  // into Function::items
  };
  struct Found {
    std::int32_t entry = -1;
    std::uint32_t number = 0;  // within a range
  };
  using Table = std::unordered_map<std::string_view, std::int32_t>;

  Table& table_of(const Binding& binding) { return binding.range != 0 ? ranges_ : names_; }
  Found find(std::string_view name) const;
  Item register_item(Found found, int element, std::string_view text, Function& function);

  Text text_;
  std::vector<Level> scopes_;
  std::vector<Entry> entries_;
  Table names_;
  Table ranges_;
  // Apart from the rest, since a function's name comes after its scope has opened.
  std::unordered_map<std::string_view, Binding> functions_;
  std::unordered_map<std::uint64_t, std::int32_t> register_numbers_;
  std::uint64_t serials_ = 0;
};

}  // namespace redfuzz::ptx
