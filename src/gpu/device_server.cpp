#include "gpu/device_server.hpp"

#include <map>

#include "gpu/arena.hpp"

namespace redfuzz {
namespace {

class DeviceServer {
 public:
  explicit DeviceServer(Driver& driver) : driver_(driver) {}

  // False once the context is lost.
  bool serve(Request& request, Parent& parent) {
    for (Module& module : request.modules) modules_[module.id].image = std::move(module.image);
    for (Group& group : request.groups) {
      Reply reply;
      try {
        forget(std::exchange(request.forget, {}));
        run(group, mapped(request.arena, request.arena_bytes));
      } catch (const DriverError& error) {
        reply = diagnose(error);
      } catch (const std::runtime_error& error) {
        reply = {Reply::Kind::Refused, 0, error.what()};
      }
      parent.send(reply);
      if (reply.kind == Reply::Kind::Faulted) return false;
    }
    return true;
  }

 private:
  struct KnownModule {
    std::string image;
    void* handle = nullptr;  // loaded by the first launch, which takes the blame if that fails
  };
  struct MappedArena {
    explicit MappedArena(int number) : arena(kSharedDescriptor, number) {}
    Arena arena;
    bool pinned = false;
  };

  // An error that a kernel raised stays with the context; any other does not.
  Reply diagnose(const DriverError& error) {
    try {
      driver_.synchronize();
      return {Reply::Kind::Refused, error.code, error.what()};
    } catch (const DriverError& lasting) {
      return {Reply::Kind::Faulted, lasting.code, lasting.what()};
    }
  }

  void forget(const std::vector<ModuleId>& ids) {
    for (const ModuleId id : ids) {
      const auto node = modules_.extract(id);
      if (node.mapped().handle != nullptr) driver_.unload(node.mapped().handle);
    }
  }

  std::span<std::uint8_t> mapped(int number, std::size_t size) {
    auto& [arena, pinned] = arenas_.try_emplace(number, number).first->second;
    if (size > arena.bytes().size()) {
      if (std::exchange(pinned, false)) driver_.unpin(arena.bytes());
      arena.grow_to(size);
      pinned = driver_.pin(arena.bytes());
    }
    if (size > device_bytes_) {
      if (std::exchange(device_bytes_, 0) > 0) driver_.release(device_arena_);
      device_arena_ = driver_.allocate(size);
      device_bytes_ = size;
    }
    return arena.bytes();
  }

  void run(Group& group, std::span<std::uint8_t> arena) {
    const auto bytes = arena.subspan(group.begin, group.end - group.begin);
    driver_.upload(device_arena_ + group.begin, bytes);
    for (DeviceLaunch& launch : group.launches) {
      KnownModule& module = modules_.at(launch.module);
      if (launch.reload && module.handle != nullptr) {
        driver_.synchronize();
        driver_.unload(std::exchange(module.handle, nullptr));
      }
      if (module.handle == nullptr) module.handle = driver_.load(module.image);
      for (KernelParameter& parameter : launch.parameters) {
        if (parameter.in_arena) parameter.value += device_arena_;
      }
      driver_.launch(module.handle, launch.symbol, launch.geometry, launch.parameters);
    }
    driver_.synchronize();
    driver_.download(bytes, device_arena_ + group.begin);
  }

  Driver& driver_;
  std::map<ModuleId, KnownModule> modules_;
  std::map<int, MappedArena> arenas_;
  DeviceAddress device_arena_ = 0;
  std::size_t device_bytes_ = 0;
};

}  // namespace

void serve_device(Parent& parent, Vendor vendor, int device) {
  std::unique_ptr<Driver> driver;
  DeviceList list;
  try {
    driver = vendor == Vendor::Nvidia ? load_cuda_driver() : load_hip_driver();
    list.devices = driver->devices();
    if (list.devices.empty()) list.why_none = "the driver sees no device";
  } catch (const DriverError& error) {
    list.why_none = std::string("the driver reports ") + error.what();
  } catch (const std::runtime_error& error) {
    list.why_none = error.what();
  }
  parent.send(list);
  if (list.devices.empty() || device == kOnlyList) return;

  try {
    driver->select(device);
  } catch (const std::runtime_error& error) {
    parent.send(Reply{Reply::Kind::Refused, 0, error.what()});
    return;
  }
  parent.send(Reply{});

  DeviceServer server(*driver);
  for (Request request; parent.receive(request) && server.serve(request, parent);) continue;
}

}  // namespace redfuzz
