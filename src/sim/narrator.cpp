#include "sim/narrator.hpp"

#include <cxxabi.h>
#include <fmt/core.h>

#include <cstdlib>
#include <memory>

namespace redfuzz::sim {
namespace {

std::string coordinates(Dim3 extent, std::int64_t number) {
  const Dim3 index = extent.index_of(number);
  if (extent.z > 1) return fmt::format("({},{},{})", index.x, index.y, index.z);
  return extent.y > 1 ? fmt::format("({},{})", index.x, index.y) : std::to_string(index.x);
}

// A kernel's shared variable has the whole function in its symbol.
std::string source_name(const std::string& symbol) {
  if (!symbol.starts_with("_Z")) return symbol;
  const std::unique_ptr<char, decltype(&std::free)> demangled(
      abi::__cxa_demangle(symbol.c_str(), nullptr, nullptr, nullptr), &std::free);
  if (!demangled) return symbol;
  const std::string_view name = demangled.get();
  return std::string(name.substr(name.rfind(':') + 1));
}

}  // namespace

std::uint32_t Narrator::add_name(Name name) {
  names_.push_back(name);
  return names_.size() - 1;
}

std::string Narrator::block(SiteId site, std::int64_t number) const {
  return "block " + coordinates(workload_.launches[site.launch].grid, number);
}

std::string Narrator::thread(SiteId site, ThreadId id) const {
  const Launch& launch = workload_.launches[site.launch];
  std::string text = "thread " + coordinates(launch.block, thread_in_block(id));
  if (launch.grid.count() > 1) text += " of " + block(site, block_of(id));
  return text;
}

std::string Narrator::allocation(std::uint32_t name) const {
  const auto [buffer, variable] = names_[name];
  if (buffer) return buffer->name;
  const char* space = variable->space == Space::Shared  ? "shared "
                      : variable->space == Space::Local ? "local "
                                                        : "";
  return space + source_name(variable->name);
}

std::string Narrator::memory(std::uint32_t name, std::int64_t offset, int size) const {
  if (const Buffer* buffer = names_[name].buffer) {
    size = size_of(buffer->type);
    const std::int64_t element = offset / size - buffer->offset;
    if (buffer->strides.empty() && offset % size == 0 && element >= 0 &&
        element < buffer->elements()) {
      return element_name(*buffer, element);
    }
  }
  if (offset % size != 0) return fmt::format("byte {} of {}", offset, allocation(name));
  return fmt::format("{}[{}]", allocation(name), offset / size);
}

Finding Narrator::finding(FindingKind kind, const char* cause, SiteId site, ThreadId id,
                          const std::string& what, const std::string& more) const {
  return {.kind = kind,
          .cause = cause,
          .explanation = fmt::format("At {}, {} {}.{}{}", place(site), thread(site, id), what,
                                     more.empty() ? "" : " ", more),
          .sites = {site_of(workload_, site, what)},
          .marks = {{Mark::Kind::Offending, thread_in_block(id)}}};
}

void Narrator::add_poison_origin(Finding& finding, const TermPool& pool, TermId term) const {
  const TermId source = pool.poison_source(term);
  const SiteId site = pool[source].site;
  const PoisonOrigin origin = pool.origin_of(source);
  const char* cause = "register";
  std::string what = "reads a register that it never set";
  switch (origin.cause) {
    case PoisonOrigin::Cause::Register: break;
    case PoisonOrigin::Cause::Memory:
      cause = "memory";
      what = fmt::format("reads {}, which nothing has written",
                         memory(origin.source, origin.offset,
                                size_of(instruction_at(workload_, site).operation.type)));
      break;
    case PoisonOrigin::Cause::Lane:
      cause = "lane";
      what = fmt::format("takes a value from lane {}, which {}", origin.source,
                         origin.offset ? "is not taking part" : "was never launched");
      break;
    case PoisonOrigin::Cause::Explicit:
      cause = "undef";
      what = "uses a value that the code leaves undefined";
      break;
    case PoisonOrigin::Cause::Disputed:
      cause = "disputed";
      what = "makes a lane move on whose result the ISA manuals and emulators disagree";
      break;
  }
  finding.cause = cause;
  finding.explanation += fmt::format(" It was born at {}, where {} {}.", place(site),
                                     thread(site, origin.thread), what);
  finding.sites.push_back(site_of(workload_, site, what));
  finding.marks.push_back({Mark::Kind::Undefined, thread_in_block(origin.thread)});
}

void mark_lanes(Finding& finding, Mark::Kind kind, ThreadId first, LaneMask lanes) {
  for (const int lane : EachLane(lanes))
    finding.marks.push_back({kind, thread_in_block(first) + lane});
}

}  // namespace redfuzz::sim
