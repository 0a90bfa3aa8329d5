#include "toolchain/assembler.hpp"

#include <fmt/core.h>

#include <cstring>
#include <memory>
#include <utility>

#include "model/error.hpp"
#include "toolchain/shared_library.hpp"

namespace redfuzz {
namespace {

// The part of nvJitLink.h that we use. Every function gives 0 for success.
struct JitLink {
  static constexpr int kInputPtx = 2;

  static const JitLink& loaded() {
    static const JitLink instance;
    return instance;
  }

  JitLink() {
    const SharedLibrary library("the CUDA toolkit's nvJitLink",
                                cuda_library_candidates("nvJitLink"));
    int (*version)(unsigned* major, unsigned* minor) = nullptr;
    library.bind(version, "nvJitLinkVersion");
    version(&release.first, &release.second);
    library.bind(create, "nvJitLinkCreate");
    library.bind(destroy, "nvJitLinkDestroy");
    library.bind(add_data, "nvJitLinkAddData");
    library.bind(complete, "nvJitLinkComplete");
    library.bind(cubin_size, "nvJitLinkGetLinkedCubinSize");
    library.bind(cubin, "nvJitLinkGetLinkedCubin");
    library.bind(log_size, "nvJitLinkGetErrorLogSize");
    library.bind(log, "nvJitLinkGetErrorLog");
  }

  std::string log_of(void* handle) const {
    std::size_t size = 0;
    if (handle == nullptr || log_size(handle, &size) != 0) return {};
    std::string text(size + 1, '\0');
    log(handle, text.data());
    text.resize(std::strlen(text.c_str()));
    return text;
  }

  std::pair<unsigned, unsigned> release;
  int (*create)(void** handle, unsigned count, const char** options);
  int (*destroy)(void** handle);
  int (*add_data)(void* handle, int type, const void* data, std::size_t size, const char* name);
  int (*complete)(void* handle);
  int (*cubin_size)(void* handle, std::size_t* size);
  int (*cubin)(void* handle, void* bytes);
  int (*log_size)(void* handle, std::size_t* size);
  int (*log)(void* handle, char* text);
};

}  // namespace

std::string assemble_ptx(const std::string& ptx, const std::vector<std::string>& options) {
  const JitLink& api = JitLink::loaded();
  std::vector<const char*> words{"-O3"};
  // The cache on disk would only fill up with kernels that never come again. 12.4 lacks the option.
  if (api.release >= std::pair(12U, 6U)) words.push_back("-no-cache");
  for (const std::string& option : options) words.push_back(option.c_str());

  void* handle = nullptr;
  const auto release = [&](void** owned) {
    if (*owned != nullptr) api.destroy(owned);
  };
  const std::unique_ptr<void*, decltype(release)> owner(&handle, release);
  const auto check = [&](int code) {
    if (code != 0) throw UserError(fmt::format("nvJitLink error {}: {}", code, api.log_of(handle)));
  };
  check(api.create(&handle, words.size(), words.data()));
  check(api.add_data(handle, JitLink::kInputPtx, ptx.c_str(), ptx.size() + 1, "kernels.ptx"));
  check(api.complete(handle));
  std::size_t size = 0;
  check(api.cubin_size(handle, &size));
  std::string cubin(size, '\0');
  check(api.cubin(handle, cubin.data()));
  return cubin;
}

std::string ptx_assembler_version() {
  const auto [major, minor] = JitLink::loaded().release;
  return fmt::format("nvJitLink {}.{}", major, minor);
}

}  // namespace redfuzz
