// Buffers reach a worker through shared memory. Each calling thread fills an arena of its own,
// which the worker copies to the device and back.
#pragma once

#include <cstdint>
#include <span>

#include "process/descriptor.hpp"

namespace redfuzz {

// One numbered window on a shared file, as either process maps it.
class Arena {
 public:
  static constexpr std::size_t kMostBytes = std::size_t{2} << 30;

  Arena(int file, int number) : file_(file), number_(number) {}
  Arena(const Arena&) = delete;
  Arena& operator=(const Arena&) = delete;
  ~Arena();

  // Keeps the contents, but may move them. Throws CannotCheck.
  void grow_to(std::size_t size);

  int number() const { return number_; }
  std::span<std::uint8_t> bytes() const { return bytes_; }

 private:
  int file_, number_;
  std::span<std::uint8_t> bytes_;
};

// The file: nameless and sparse, so it takes only the pages in use and is never left behind.
Descriptor make_arena_file();
// Makes room for this many arenas.
void size_arena_file(const Descriptor& file, int arenas);

}  // namespace redfuzz
