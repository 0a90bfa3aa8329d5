#pragma once

#include <memory>
#include <mutex>
#include <vector>

namespace redfuzz {

// Costly things that one thread uses at a time. There are as many as were ever wanted at once.
template <class Thing>
class Pool {
 public:
  // `make` runs under the pool's lock.
  template <class Make>
  std::unique_ptr<Thing> take(Make make) {
    const std::lock_guard lock(mutex_);
    if (idle_.empty()) return make();
    std::unique_ptr<Thing> thing = std::move(idle_.back());
    idle_.pop_back();
    return thing;
  }

  void give_back(std::unique_ptr<Thing> thing) {
    const std::lock_guard lock(mutex_);
    idle_.push_back(std::move(thing));
  }

 private:
  std::mutex mutex_;
  std::vector<std::unique_ptr<Thing>> idle_;
};

}  // namespace redfuzz
