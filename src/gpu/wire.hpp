// Messages between this program and its workers. Both ends are one binary, so plain data travels as
// its bytes; any other struct lists its members with a fields_of() beside it.
#pragma once

#include <cstring>
#include <string>
#include <string_view>
#include <tuple>
#include <type_traits>

namespace redfuzz::wire {

template <class T>
constexpr bool kPlain = std::is_trivially_copyable_v<T>;

template <class T>
void put(std::string& bytes, const T& value) {
  if constexpr (kPlain<T>) {
    bytes.append(reinterpret_cast<const char*>(&value), sizeof value);
  } else if constexpr (requires { value.size(); }) {
    using Item = typename T::value_type;
    put(bytes, value.size());
    if constexpr (kPlain<Item>) {
      bytes.append(reinterpret_cast<const char*>(value.data()), value.size() * sizeof(Item));
    } else {
      for (const Item& item : value) put(bytes, item);
    }
  } else {
    std::apply([&](auto&... field) { (put(bytes, field), ...); }, fields_of(const_cast<T&>(value)));
  }
}

inline void take_bytes(std::string_view& bytes, void* into, std::size_t count) {
  bytes.remove_prefix(bytes.copy(static_cast<char*>(into), count));
}

template <class T>
void take(std::string_view& bytes, T& value) {
  if constexpr (kPlain<T>) {
    take_bytes(bytes, &value, sizeof value);
  } else if constexpr (requires { value.size(); }) {
    using Item = typename T::value_type;
    std::size_t size = 0;
    take(bytes, size);
    value.resize(size);
    if constexpr (kPlain<Item>) {
      take_bytes(bytes, value.data(), size * sizeof(Item));
    } else {
      for (Item& item : value) take(bytes, item);
    }
  } else {
    std::apply([&](auto&... field) { (take(bytes, field), ...); }, fields_of(value));
  }
}

// The message's length, then the message.
template <class T>
std::string framed(const T& message) {
  std::string bytes(sizeof(std::size_t), '\0');
  put(bytes, message);
  const std::size_t size = bytes.size() - sizeof size;
  std::memcpy(bytes.data(), &size, sizeof size);
  return bytes;
}

// `read(into, count)` says whether it got that many bytes.
template <class T, class Read>
bool read_framed(T& message, Read read) {
  std::size_t size = 0;
  if (!read(&size, sizeof size)) return false;
  std::string bytes(size, '\0');
  if (!read(bytes.data(), size)) return false;
  std::string_view rest = bytes;
  take(rest, message);
  return true;
}

}  // namespace redfuzz::wire
