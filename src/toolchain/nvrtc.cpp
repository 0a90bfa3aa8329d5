#include "toolchain/nvrtc.hpp"

#include <fmt/core.h>

#include <array>
#include <filesystem>
#include <memory>

#include "model/error.hpp"
#include "toolchain/cuda.hpp"
#include "toolchain/shared_library.hpp"

namespace redfuzz {
namespace nvrtc {
namespace {

// The part of nvrtc.h that we use, so that the project builds without the toolkit.
struct Handle;
constexpr int kRejected = 6;  // NVRTC_ERROR_COMPILATION

struct Api {
  SharedLibrary library{"NVRTC, which compiles CUDA source,", cuda_library_candidates("nvrtc")};
  int (*version)(int*, int*) = nullptr;
  const char* (*describe)(int) = nullptr;
  int (*create)(Handle**, const char*, const char*, int, const char* const*,
                const char* const*) = nullptr;
  int (*destroy)(Handle**) = nullptr;
  int (*compile)(Handle*, int, const char* const*) = nullptr;
  int (*add_name)(Handle*, const char*) = nullptr;
  int (*symbol_of)(Handle*, const char*, const char**) = nullptr;
  int (*ptx_size)(Handle*, std::size_t*) = nullptr;
  int (*ptx)(Handle*, char*) = nullptr;
  int (*log_size)(Handle*, std::size_t*) = nullptr;
  int (*log)(Handle*, char*) = nullptr;

  Api() {
    library.bind(version, "nvrtcVersion");
    library.bind(describe, "nvrtcGetErrorString");
    library.bind(create, "nvrtcCreateProgram");
    library.bind(destroy, "nvrtcDestroyProgram");
    library.bind(compile, "nvrtcCompileProgram");
    library.bind(add_name, "nvrtcAddNameExpression");
    library.bind(symbol_of, "nvrtcGetLoweredName");
    library.bind(ptx_size, "nvrtcGetPTXSize");
    library.bind(ptx, "nvrtcGetPTX");
    library.bind(log_size, "nvrtcGetProgramLogSize");
    library.bind(log, "nvrtcGetProgramLog");
  }
};

const Api& api() {
  static const Api loaded;
  return loaded;
}

void require_success(int status, std::string_view log = {}) {
  if (status != 0)
    throw CannotCheck(fmt::format("NVRTC failed: {}\n{}", api().describe(status), log));
}

std::pair<int, int> release() {
  std::pair<int, int> number;
  require_success(api().version(&number.first, &number.second));
  return number;
}

std::string text_of(Handle* program, decltype(Api::ptx_size) measure, decltype(Api::ptx) copy) {
  std::size_t size = 1;
  require_success(measure(program, &size));
  std::string text(size, '\0');
  require_success(copy(program, text.data()));
  text.pop_back();
  return text;
}

// NVRTC has no standard library, but CCCL has the same names under cuda::std.
#define REDFUZZ_FROM_CCCL(header) \
  "#include <cuda/std/" header ">\nnamespace std { using namespace ::cuda::std; }\n"

constexpr const char* kIntegers = R"(#pragma once
#include <cuda/std/cstdint>
#include <cuda/std/cstddef>
namespace std { using namespace ::cuda::std; }
)";

constexpr const char* kMaths = R"(
#ifndef INFINITY
#define INFINITY __builtin_huge_valf()
#define NAN __builtin_nanf("")
#endif
)";

constexpr std::array<std::array<const char*, 2>, 18> kStandIns{{
    {"cstdint", kIntegers},
    {"stdint.h", kIntegers},
    {"cstddef", kIntegers},
    {"stddef.h", kIntegers},
    {"cfloat", "#include <cuda/std/cfloat>\n"},
    {"float.h", "#include <cuda/std/cfloat>\n"},
    {"climits", "#include <cuda/std/climits>\n"},
    {"limits.h", "#include <cuda/std/climits>\n"},
    {"limits", REDFUZZ_FROM_CCCL("limits")},
    {"type_traits", REDFUZZ_FROM_CCCL("type_traits")},
    {"cmath", kMaths},
    {"math.h", kMaths},
    {"cassert", ""},
    {"assert.h", ""},
    {"cstdio", ""},
    {"stdio.h", ""},
    {"cuda.h", ""},
    {"device_launch_parameters.h", ""},
}};

#undef REDFUZZ_FROM_CCCL

}  // namespace
}  // namespace nvrtc

const std::string& cuda_toolkit_folder() {
  static const std::string found = [] {
    const auto root =
        std::filesystem::path(nvrtc::api().library.path()).parent_path().parent_path();
    std::error_code ignored;
    return std::filesystem::exists(root / "include/cuda_fp16.h", ignored) ? root.string()
                                                                          : "/usr/local/cuda";
  }();
  return found;
}

CompilerResult compile_with_nvrtc(const std::string& text, std::vector<std::string> options,
                                  const std::string& instance) {
  const nvrtc::Api& api = nvrtc::api();
  for (const char* folder : {"include", "include/cccl"}) {
    options.push_back(fmt::format("-I{}/{}", cuda_toolkit_folder(), folder));
  }
  // Where there is a driver, its cache on disk would fill up with kernels that never come again.
  if (nvrtc::release() >= std::pair{12, 9}) options.emplace_back("--no-cache");
  std::vector<const char*> words, header_names, header_texts;
  words.reserve(options.size());
  for (const std::string& option : options) words.push_back(option.c_str());
  for (const auto& [name, stand_in] : nvrtc::kStandIns) {
    header_names.push_back(name);
    header_texts.push_back(stand_in);
  }

  nvrtc::Handle* program = nullptr;
  nvrtc::require_success(api.create(&program, text.c_str(), "source.cu",
                                    static_cast<int>(header_names.size()), header_texts.data(),
                                    header_names.data()));
  const std::unique_ptr<nvrtc::Handle*, decltype(api.destroy)> owner(&program, api.destroy);
  if (!instance.empty()) nvrtc::require_success(api.add_name(program, instance.c_str()));
  const int status = api.compile(program, static_cast<int>(words.size()), words.data());
  CompilerResult result{.log = nvrtc::text_of(program, api.log_size, api.log)};
  if (status == nvrtc::kRejected) return result;
  nvrtc::require_success(status, result.log);
  result.output = nvrtc::text_of(program, api.ptx_size, api.ptx);
  if (!instance.empty()) {
    const char* symbol = "";
    nvrtc::require_success(api.symbol_of(program, instance.c_str(), &symbol));
    *result.output += fmt::format("\n// {}{};\n", kEntrySymbolMark, symbol);
  }
  return result;
}

std::string nvrtc_version() {
  const auto [major, minor] = nvrtc::release();
  return fmt::format("NVRTC {}.{} ({})", major, minor, nvrtc::api().library.path());
}

}  // namespace redfuzz
