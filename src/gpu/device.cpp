#include "gpu/device.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "model/error.hpp"

namespace redfuzz {
namespace {

Group joined(const std::vector<Group>& groups) {
  Group all{groups.front().begin, groups.back().end};
  for (const Group& group : groups) {
    all.launches.insert(all.launches.end(), group.launches.begin(), group.launches.end());
  }
  return all;
}

}  // namespace

Device::Device(Vendor vendor, int ordinal, int arena_file, std::chrono::milliseconds timeout)
    : vendor_(vendor), ordinal_(ordinal), arena_file_(arena_file), timeout_(timeout) {
  start();
}

void Device::start() {
  list_.reset();
  ready_ = false;
  sent_.clear();
  worker_.emplace(std::vector{std::string(name_of(vendor_)), std::to_string(ordinal_)},
                  arena_file_);
}

const DeviceList& Device::visible_devices() {
  if (!list_ && !worker_->receive(list_.emplace())) {
    const Exit exit = worker_->end();
    list_->why_none = fmt::format("the GPU worker {}: {}", exit.describe(), worker_->printed());
  }
  return *list_;
}

std::optional<std::string> Device::why_not_ready() {
  if (!worker_) start();
  if (ready_) return std::nullopt;
  if (visible_devices().devices.empty()) return list_->why_none;
  Reply reply;
  if (!worker_->receive(reply)) return "the GPU worker " + worker_->end().describe();
  if (reply.kind != Reply::Kind::Done) return "no context could be made: " + reply.error;
  ready_ = true;
  return std::nullopt;
}

std::vector<Reply> Device::attempt(const Arena& arena, const Batch& batch,
                                   std::vector<Group> groups) {
  if (const auto why = why_not_ready()) {
    worker_.reset();
    return std::vector(groups.size(), Reply{Reply::Kind::Refused, 0, *why});
  }

  Request request{.arena = arena.number(), .arena_bytes = arena.bytes().size()};
  request.groups = std::move(groups);
  for (const auto& [id, module] : sent_) {
    if (module.expired()) request.forget.push_back(id);
  }
  for (const ModuleId id : request.forget) sent_.erase(id);
  for (const SharedModule& module : batch.modules) {
    if (sent_.emplace(module->id, module).second) request.modules.push_back(*module);
  }
  worker_->send(request);

  std::vector<Reply> replies;
  while (worker_ && replies.size() < request.groups.size()) {
    Reply& reply = replies.emplace_back();
    if (!worker_->receive(reply, timeout_)) {
      const Exit exit = worker_->end();
      reply = {exit.timed_out ? Reply::Kind::TimedOut : Reply::Kind::Crashed, 0, exit.describe()};
    }
    if (reply.kind == Reply::Kind::Done || reply.kind == Reply::Kind::Refused) continue;
    reply.printed = worker_->printed();
    worker_.reset();
  }
  return replies;
}

std::vector<Reply> Device::run_apart(const Arena& arena, const Batch& batch) {
  std::vector<Reply> replies;
  std::optional<std::size_t> excused;
  while (replies.size() < batch.groups.size()) {
    const auto more =
        attempt(arena, batch, {batch.groups.begin() + replies.size(), batch.groups.end()});
    replies.insert(replies.end(), more.begin(), more.end());
    // Something else may have killed the worker, so a kernel is blamed only the second time.
    if (replies.back().kind == Reply::Kind::Crashed && excused != replies.size()) {
      excused = replies.size();
      replies.pop_back();
    }
  }
  return replies;
}

std::vector<Reply> Device::run(const Arena& arena, const Batch& batch) {
  if (batch.faults_expected || batch.groups.size() == 1) {
    const std::lock_guard lock(mutex_);
    return run_apart(arena, batch);
  }

  // As one group, the whole batch costs two copies and one wait.
  std::vector<Group> all;
  all.push_back(joined(batch.groups));
  const std::lock_guard lock(mutex_);
  const Reply together = attempt(arena, batch, std::move(all)).front();
  if (together.kind == Reply::Kind::Done) return std::vector<Reply>(batch.groups.size());

  std::vector<Reply> replies = run_apart(arena, batch);
  const auto done = [](const Reply& reply) { return reply.kind == Reply::Kind::Done; };
  if (together.kind == Reply::Kind::Faulted && std::all_of(replies.begin(), replies.end(), done)) {
    const std::string why = together.error + " ended a batch, but no kernel of it does that alone";
    replies.assign(replies.size(), {Reply::Kind::Refused, together.code, why});
  }
  return replies;
}

DeviceList list_devices(Vendor vendor) {
  try {
    return Device(vendor, kOnlyList, -1, {}).visible_devices();
  } catch (const CannotCheck& error) {
    return {{}, error.what()};
  }
}

}  // namespace redfuzz
