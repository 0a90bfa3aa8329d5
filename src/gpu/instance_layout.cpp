#include "gpu/instance_layout.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cstring>

namespace redfuzz {
namespace {

constexpr std::size_t kBufferAlignment = 256;
constexpr std::size_t kLeastGuard = 128;

// As floats of any width: NaN, huge, and hugely negative.
std::uint8_t poison_byte(int instance) {
  return std::array<std::uint8_t, 3>{0xff, 0x7b, 0xfa}[instance % 3];
}

}  // namespace

InstanceLayout::InstanceLayout(const Contract& contract)
    : contract_(contract), size_(kBufferAlignment) {
  for (const Buffer& buffer : contract.buffers) {
    const std::size_t size = buffer.storage_bytes();
    places_.push_back({size_, size});
    size_ += (size + kLeastGuard + kBufferAlignment - 1) / kBufferAlignment * kBufferAlignment;
  }
}

void InstanceLayout::fill(std::uint8_t* start, int instance, const Memory& input) const {
  std::size_t filled = 0;
  for (std::size_t i = 0; i < places_.size(); ++i) {
    if (input[i].empty()) continue;
    std::memset(start + filled, poison_byte(instance), places_[i].offset - filled);
    std::memcpy(start + places_[i].offset, input[i].data(), places_[i].size);
    filled = places_[i].offset + places_[i].size;
  }
  std::memset(start + filled, poison_byte(instance), size_ - filled);
}

void InstanceLayout::read_outputs(const std::uint8_t* start, Memory& output) const {
  output.resize(places_.size());
  for (const Expectation& expectation : contract_.expectations) {
    const auto [offset, size] = places_[expectation.output];
    output[expectation.output].assign(start + offset, start + offset + size);
  }
}

std::optional<Finding> InstanceLayout::find_broken_guard(const std::uint8_t* start,
                                                         int instance) const {
  const std::uint8_t poison = poison_byte(instance);
  for (std::size_t next = 0; next <= places_.size() && !places_.empty(); ++next) {
    const auto* first = start + (next == 0 ? 0 : places_[next - 1].offset + places_[next - 1].size);
    const auto* last = start + (next == places_.size() ? size_ : places_[next].offset);
    if (*first == poison && std::memcmp(first, first + 1, last - first - 1) == 0) continue;

    const auto* at = std::find_if(first, last, [&](std::uint8_t byte) { return byte != poison; });
    const bool past = next == places_.size() || (next > 0 && at - first < last - at);
    const std::size_t nearest = past ? next - 1 : next;
    return Finding{.kind = FindingKind::Bounds,
                   .cause = "guard-bytes",
                   .explanation = fmt::format(
                       "On the GPU the kernel wrote to byte {} of {}, which has {} bytes.",
                       at - (start + places_[nearest].offset), contract_.buffers[nearest].name,
                       places_[nearest].size),
                   .on_gpu = true};
  }
  return std::nullopt;
}

}  // namespace redfuzz
