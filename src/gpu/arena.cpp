#include "gpu/arena.hpp"

#include <fmt/core.h>
#include <sys/mman.h>

#include <cerrno>
#include <cstring>

#include "model/error.hpp"

namespace redfuzz {
namespace {

void require_shared_memory(bool succeeded) {
  if (succeeded) return;
  throw CannotCheck(fmt::format("cannot share memory with the GPU worker: {}", strerror(errno)));
}

}  // namespace

Arena::~Arena() {
  if (!bytes_.empty()) munmap(bytes_.data(), bytes_.size());
}

void Arena::grow_to(std::size_t size) {
  if (size <= bytes_.size()) return;
  void* start =
      mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_SHARED, file_, number_ * kMostBytes);
  require_shared_memory(start != MAP_FAILED);
  if (!bytes_.empty()) munmap(bytes_.data(), bytes_.size());
  bytes_ = {static_cast<std::uint8_t*>(start), size};
}

Descriptor make_arena_file() {
  Descriptor file(memfd_create("redfuzz-arenas", MFD_CLOEXEC));
  require_shared_memory(file.is_open());
  return file;
}

void size_arena_file(const Descriptor& file, int arenas) {
  require_shared_memory(ftruncate(file.number(), arenas * Arena::kMostBytes) == 0);
}

}  // namespace redfuzz
