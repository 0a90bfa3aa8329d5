// One GPU, seen from outside its worker: runs groups of launches, and outlives their faults.
#pragma once

#include <chrono>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <vector>

#include "gpu/arena.hpp"
#include "gpu/device_server.hpp"

namespace redfuzz {

// A worker keeps a module loaded for as long as one of these is left.
using SharedModule = std::shared_ptr<const Module>;

struct Batch {
  std::vector<Group> groups;          // in the order of their bytes
  std::vector<SharedModule> modules;  // all that they use
  bool faults_expected = false;
};

class Device {
 public:
  // Starts the worker without waiting for it.
  Device(Vendor vendor, int ordinal, int arena_file, std::chrono::milliseconds timeout);

  // What the first worker saw. Not thread-safe, and only before run().
  const DeviceList& visible_devices();

  // One reply a group: a failure is pinned on its own group, and the rest still run. Thread-safe.
  std::vector<Reply> run(const Arena& arena, const Batch& batch);

 private:
  void start();
  std::optional<std::string> why_not_ready();
  // The replies up to the one that ended the worker.
  std::vector<Reply> attempt(const Arena& arena, const Batch& batch, std::vector<Group> groups);
  std::vector<Reply> run_apart(const Arena& arena, const Batch& batch);

  Vendor vendor_;
  int ordinal_, arena_file_;
  std::chrono::milliseconds timeout_;

  std::mutex mutex_;
  std::optional<Worker> worker_;
  std::optional<DeviceList> list_;
  bool ready_ = false;
  std::map<ModuleId, std::weak_ptr<const Module>> sent_;
};

}  // namespace redfuzz
