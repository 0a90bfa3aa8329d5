// nvJitLink in worker processes, one for each calling thread, so that its crash is only a finding.
#pragma once

#include <cstdint>
#include <string>
#include <tuple>
#include <vector>

#include "gpu/pool.hpp"
#include "gpu/worker.hpp"

namespace redfuzz {

struct Assembled {
  enum class Kind : std::uint8_t { Image, Refused, Crashed, Hung };

  Kind kind = Kind::Image;
  std::string text;  // the image, or what went wrong
};
inline auto fields_of(Assembled& a) { return std::tie(a.kind, a.text); }

class Assemblers {
 public:
  // Thread-safe.
  Assembled assemble(const std::string& ptx, const std::vector<std::string>& options);

 private:
  struct Assembler {
    Worker worker{{"assembler"}};
    int modules = 0;
  };

  Pool<Assembler> pool_;
};

void serve_assembler(Parent& parent);

}  // namespace redfuzz
