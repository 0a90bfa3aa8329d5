// libnvJitLink that hands the PTX back as it is.
#include <string>

#include "device.hpp"

namespace fake = redfuzz::fake;

namespace {

bool holds(const std::string& ptx, std::uint32_t constant) {
  std::string hexadecimal(8, '0');
  std::snprintf(hexadecimal.data(), 9, "%08x", constant);
  return ptx.find(std::to_string(constant)) != std::string::npos ||
         strcasestr(ptx.c_str(), hexadecimal.c_str()) != nullptr;
}

}  // namespace

// NOLINTBEGIN(readability-identifier-naming)
extern "C" {

int nvJitLinkVersion(unsigned* major, unsigned* minor) { return *major = 12, *minor = 4, 0; }
int nvJitLinkCreate(std::string** handle, unsigned count, const char** options) {
  for (unsigned i = 0; i < count; ++i) {
    if (std::strcmp(options[i], "-no-cache") == 0) return 1;  // as the real 12.4 does
  }
  return *handle = new std::string, 0;
}
int nvJitLinkDestroy(std::string** handle) { return delete *handle, 0; }
int nvJitLinkAddData(std::string* ptx, int /*type*/, const char* text, std::size_t /*size*/,
                     const char* /*name*/) {
  return *ptx = text, 0;
}
int nvJitLinkComplete(std::string* ptx) {
  fake::record("assemble");
  if (holds(*ptx, fake::kCrashingConstant)) std::abort();
  return holds(*ptx, fake::kRefusedConstant) ? 4 : 0;
}
int nvJitLinkGetLinkedCubinSize(std::string* ptx, std::size_t* size) {
  return *size = ptx->size(), 0;
}
int nvJitLinkGetLinkedCubin(std::string* ptx, char* cubin) {
  return ptx->copy(cubin, ptx->size()), 0;
}
int nvJitLinkGetErrorLogSize(std::string* /*ptx*/, std::size_t* size) { return *size = 16, 0; }
int nvJitLinkGetErrorLog(std::string* /*ptx*/, char* log) {
  return std::snprintf(log, 16, "bad constant"), 0;
}
}
// NOLINTEND(readability-identifier-naming)
