// The worker that owns one device's context, and what is said to it. It sends a DeviceList, then a
// Reply once it has a context, then one Reply for each Group of each Request. After a fault the
// context is useless, so it ends.
#pragma once

#include <cstdint>
#include <string>
#include <tuple>
#include <vector>

#include "gpu/driver.hpp"
#include "gpu/worker.hpp"

namespace redfuzz {

using ModuleId = std::uint64_t;

struct Module {
  ModuleId id = 0;
  std::string image;
};
inline auto fields_of(Module& m) { return std::tie(m.id, m.image); }

struct DeviceLaunch {
  ModuleId module = 0;
  bool reload = false;  // first, which gives the module's variables their initial values
  std::string symbol;
  Geometry geometry;
  std::vector<KernelParameter> parameters;
};
inline auto fields_of(DeviceLaunch& l) {
  return std::tie(l.module, l.reload, l.symbol, l.geometry, l.parameters);
}

// Bytes of the arena go up, the launches run, and only if all is well the same bytes come back.
struct Group {
  std::size_t begin = 0, end = 0;
  std::vector<DeviceLaunch> launches;
};
inline auto fields_of(Group& g) { return std::tie(g.begin, g.end, g.launches); }

struct Request {
  std::vector<ModuleId> forget;
  std::vector<Module> modules;
  int arena = 0;
  std::size_t arena_bytes = 0;
  std::vector<Group> groups;
};
inline auto fields_of(Request& r) {
  return std::tie(r.forget, r.modules, r.arena, r.arena_bytes, r.groups);
}

struct Reply {
  enum class Kind : std::uint8_t {
    Done,
    Refused,  // by the driver, and the context lives on
    Faulted,
    Crashed,  // these two the parent observes
    TimedOut,
  };

  Kind kind = Kind::Done;
  int code = 0;
  std::string error;
  std::string printed;
};
inline auto fields_of(Reply& r) { return std::tie(r.kind, r.code, r.error); }

inline auto fields_of(DeviceInfo& d) { return std::tie(d.name, d.architecture, d.driver); }
inline auto fields_of(DeviceList& l) { return std::tie(l.devices, l.why_none); }

constexpr int kOnlyList = -1;
void serve_device(Parent& parent, Vendor vendor, int device);

}  // namespace redfuzz
