#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "model/target.hpp"
#include "model/type.hpp"

namespace redfuzz {

enum class Language : std::uint8_t { Ptx, Cuda, LlvmIr, Hip };
constexpr auto enum_names(Language /*tag*/) { return name_list("ptx", "cuda", "llvm-ir", "hip"); }

struct Source {
  Language language = Language::Ptx;
  std::string name;  // the file name that messages use
  std::string text;
  std::vector<std::string> options;  // for the compiler, one word each: -DN=4, -Iinclude, -G

  bool operator==(const Source&) const = default;
};

struct Argument {
  enum class Kind : std::uint8_t {
    Buffer,
    Scalar,
    Null,
    // A u64. The kernel adds blockIdx.y times this many bytes to each of its pointers, so that one
    // launch with a taller grid runs many inputs. Its own grid is one-dimensional.
    InstanceStride,
  };

  Kind kind = Kind::Null;
  int buffer = 0;  // index into Contract::buffers
  Type type = Type::U64;
  Bits value = 0;

  bool operator==(const Argument&) const = default;
};

struct Launch {
  std::string entry;  // empty: the source's only kernel
  Dim3 grid;
  Dim3 block;
  int cluster = 1;       // blocks a cluster, along x
  int shared_bytes = 0;  // dynamic shared memory
  std::vector<Argument> arguments;

  bool operator==(const Launch&) const = default;
};

}  // namespace redfuzz
