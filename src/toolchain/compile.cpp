#include "toolchain/compile.hpp"

#include "toolchain/clang.hpp"
#include "toolchain/cuda.hpp"

namespace redfuzz {

Source compile_to_readable(const Source& source, Target target, std::string_view entry) {
  if (source.language == Language::Cuda) return cuda_to_ptx(source, target, entry);
  if (source.language == Language::Hip) return hip_to_llvm_ir(source, target, entry);
  return source;
}

}  // namespace redfuzz
