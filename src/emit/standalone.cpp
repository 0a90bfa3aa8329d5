#include "emit/standalone.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <iterator>

#include "emit/standalone_harness.hpp"
#include "ir/instances.hpp"

namespace redfuzz {
namespace {

class StandaloneWriter {
 public:
  explicit StandaloneWriter(const Reproducer& reproducer)
      : shown_(reproducer),
        workload_(reproducer.workload),
        buffers_(workload_.contract.buffers),
        amd_(is_amd(workload_.target)),
        loads_(!reproducer.image.empty()) {}

  std::string write() {
    heading();
    if (amd_) text_ += "#include <hip/hip_runtime.h>\n\n";
    if (!amd_ && !loads_) text_ += harness::kCudaFallBehind;
    text_ += shown_.source + (loads_ ? "" : "\n");
    fixed(harness::kDeclarations);
    if (loads_) image();
    if (amd_) {
      text_ += loads_ ? harness::kHipLoadAndLaunch : harness::kHipLaunch;
    } else {
      print("{}{}", loads_ ? harness::kCudaLoad : "", harness::kCudaLaunch);
    }
    launches();
    buffers();
    expected();
    fixed(harness::kMain);
    return std::move(text_);
  }

 private:
  template <class... Values>
  void print(fmt::format_string<Values...> format, Values&&... values) {
    fmt::format_to(std::back_inserter(text_), format, std::forward<Values>(values)...);
  }

  void fixed(std::string_view cuda) {
    for (std::size_t at = 0; amd_ && (at = cuda.find("cuda")) != std::string_view::npos;) {
      print("{}hip", cuda.substr(0, at));
      cuda.remove_prefix(at + 4);
    }
    text_ += cuda;
  }

  // Any bytes as a string literal, with a line of the file for each line or 100 columns.
  static std::string literal(std::string_view bytes) {
    std::string quoted = "\"";
    std::size_t line_start = 0;
    for (const unsigned char byte : bytes) {
      if (quoted.size() - line_start > 100 || quoted.ends_with("\\n")) {
        quoted += "\"\n    \"";
        line_start = quoted.size();
      }
      if (byte == '\n' || byte == '\t') {
        quoted += byte == '\n' ? "\\n" : "\\t";
      } else if (byte < ' ' || byte > '~' || byte == '"' || byte == '\\' || byte == '?') {
        quoted += fmt::format("\\{:03o}", byte);
      } else {
        quoted += static_cast<char>(byte);
      }
    }
    return quoted + '"';
  }

  void heading() {
    const std::string_view architecture = architecture_of(workload_.target);
    const bool wave64 = wave_width(workload_.target) == 64 && !is_cdna(workload_.target);
    const std::string command =
        amd_ ? fmt::format("hipcc --offload-arch={}{} repro.hip", architecture,
                           wave64 ? " -mwavefrontsize64" : "")
             : fmt::format("nvcc -arch={} -maxrregcount=64 repro.cu", architecture);
    print(
        "// Written by redfuzz. Exits 1 if the kernel is wrong, 0 if right, 3 if it cannot run.\n"
        "//   {} -o repro && ./repro\n//\n// ",
        command);
    for (const char letter : shown_.comment) {
      if (letter == '\n') {
        text_ += "\n// ";
      } else if (letter != '\r' && letter != '\0') {
        text_ += letter;
      }
    }
    // The empty line ends the comment even after a backslash.
    text_ += "\n\n";
  }

  void image() { print("\nalignas(16) const char kImage[] =\n    {};\n", literal(shown_.image)); }

  std::string argument_text(const Argument& argument) const {
    switch (argument.kind) {
      case Argument::Kind::Buffer: return fmt::format("base + {}", shown_.offsets[argument.buffer]);
      case Argument::Kind::Scalar: return bits_text(argument.type, argument.value);
      case Argument::Kind::InstanceStride: return "kBytes";
      case Argument::Kind::Null: break;
    }
    return "0";
  }

  void launches() {
    // Races show more often on a busy device, so copies run side by side where the kernel allows.
    const bool side_by_side = runs_instances_at_once(workload_);
    const auto runs = std::clamp<std::size_t>((std::size_t{1} << 30) / shown_.bytes, 3, 640'000);
    const std::size_t copies = side_by_side && runs >= 192 ? 64 : 1;
    print("\nconst size_t kBytes = {};  // one copy of all the buffers\n", shown_.bytes);
    print("const int kCopies = {}, kRepeats = {};\n", copies,
          std::min<std::size_t>(runs / copies, copies > 1 ? 10'000 : 1000));
    print("const bool kMustTrap = {};\n\n", shown_.must_trap);

    print("void launch_all(uint64_t base, int{}) {{\n", loads_ ? " repeat" : "");
    if (loads_ && has_global_variables(workload_)) {
      text_ += "  load();  // afresh each time, for the sake of its variables\n";
    } else if (loads_) {
      text_ += "  if (repeat == 0) load();\n";
    }
    for (std::size_t i = 0; i < workload_.launches.size(); ++i) {
      const Launch& launch = workload_.launches[i];
      const std::string& name = workload_.programs[i].name;
      print("  finish(kMustTrap, launch({}, dim3({}, {}, {}), dim3({}, {}, {}), {}, {}, {{",
            loads_ ? "loaded(" + literal(name) + ")" : "(const void*)::" + name, launch.grid.x,
            side_by_side ? "kCopies" : std::to_string(launch.grid.y), launch.grid.z, launch.block.x,
            launch.block.y, launch.block.z, launch.cluster, launch.shared_bytes);
      const char* separator = "";
      for (const Argument& argument : launch.arguments) {
        print("{}{}", std::exchange(separator, ", "), argument_text(argument));
      }
      text_ += "}));\n";
    }
    text_ += "}\n";
  }

  static std::string bits_text(Type type, Bits bits) {
    return is_float(type) || bits > 99'999 ? fmt::format("{:#x}", bits) : std::to_string(bits);
  }

  static std::string_view format_name(Type type) {
    if (!is_float(type)) return is_signed(type) ? "Signed" : "Unsigned";
    return name_list("F16", "BF16", "F32",
                     "F64")[static_cast<int>(type) - static_cast<int>(Type::F16)];
  }

  void buffers() {
    for (std::size_t i = 0; i < buffers_.size(); ++i) {
      if (shown_.input[i].empty()) continue;
      const Type type = buffers_[i].type;
      print("\nconst uint{}_t kInput{}[] = {{  // {} bits", 8 * size_of(type), i, name_of(type));
      for (std::int64_t at = 0, count = buffers_[i].storage_elements(); at < count; ++at) {
        print("{}{},", at % 8 == 0 ? "\n    " : " ",
              bits_text(type, load_element(shown_.input[i], type, at)));
      }
      text_ += "\n};\n";
    }
    text_ += "\nconst Buffer kBuffers[] = {\n";
    for (std::size_t i = 0; i < buffers_.size(); ++i) {
      const Buffer& buffer = buffers_[i];
      print("    {{{}, {}, {}, {}, {}, {}}},\n", literal(buffer.name), format_name(buffer.type),
            size_of(buffer.type), shown_.offsets[i], buffer.storage_bytes(),
            shown_.input[i].empty() ? "nullptr" : "kInput" + std::to_string(i));
    }
    text_ += "    {\"\", Unsigned, 1, kBytes, 0, nullptr},\n};\n";
  }

  void expected() {
    text_ += "\nconst Expected kExpected[] = {\n";
    for (std::size_t i = 0; i < shown_.allowed.size(); ++i) {
      const int output = workload_.contract.expectations[i].output;
      const Type type = buffers_[output].type;
      for (std::int64_t element = 0; const auto& [low, high] : shown_.allowed[i]) {
        print("    {{{}, {}, {}, {}}},  // {}{}\n", output,
              buffers_[output].storage_index(element++), bits_text(type, low),
              bits_text(type, high), format_value(type, low),
              low == high ? "" : " to " + format_value(type, high));
      }
    }
    text_ += "    {-1, 0, 0, 0},\n};\n";
  }

  const Reproducer& shown_;
  const Workload& workload_;
  const std::vector<Buffer>& buffers_;
  bool amd_, loads_;
  std::string text_;
};

}  // namespace

std::string_view standalone_opening(Target target) {
  return is_amd(target) ? "" : "fall_behind();";
}

std::string format_standalone(const Reproducer& reproducer) {
  return StandaloneWriter(reproducer).write();
}

}  // namespace redfuzz
