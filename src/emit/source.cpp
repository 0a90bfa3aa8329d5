#include "emit/source.hpp"

#include <fmt/format.h>

#include "emit/source_expressions.hpp"

namespace redfuzz {
namespace {

constexpr std::string_view kHipHeader = R"(#include <hip/hip_runtime.h>

#pragma clang fp contract(off)

)";
constexpr std::string_view kInstanceHelper =
    R"(// A grid of height n runs n instances, whose buffers lie `stride` bytes apart.
template <class T>
__device__ inline T* of_instance(T* buffer, unsigned long long stride) {
  return (T*)((char*)buffer + blockIdx.y * stride);
}
)";
constexpr std::string_view kVectorHelper = R"(template <class T, int N>
struct alignas(N * sizeof(T)) Packed {
  T at[N];
};
)";
constexpr std::string_view kClusterHelper = R"(template <class T>
__device__ inline T* in_cluster_block(T* shared, unsigned rank) {
  asm("mapa.u64 %0, %0, %1;" : "+l"(shared) : "r"(rank));
  return shared;
}
)";
constexpr std::string_view kHipTrapHelper =
    R"(// Inlined, a trap can crash clang 22's back end for gfx1100 (LLVM #208912).
[[noreturn]] __device__ __attribute__((noinline)) inline void trap_wave() { __builtin_trap(); }
)";
constexpr std::string_view kWaveBarrierHelper = R"(__device__ inline void sync_wave() {
  __builtin_amdgcn_fence(__ATOMIC_RELEASE, "wavefront");
  __builtin_amdgcn_wave_barrier();
  __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "wavefront");
}
)";

std::string_view combine_word(Combine combine) {
  static constexpr auto kWords = name_list("add", "min", "max", "and", "or", "xor");
  return kWords.at(static_cast<std::size_t>(combine));
}

class KernelPrinter {
 public:
  KernelPrinter(const Kernel& kernel, Helpers& helpers, std::string& out)
      : kernel_(kernel),
        helpers_(helpers),
        out_(out),
        hip_(is_amd(kernel.target)),
        spell_(kernel, helpers) {}

  void print(std::string_view name, std::string_view opening) {
    print_heading(name);
    if (!opening.empty()) line("{}", opening);
    print_range(0, kernel_.body.size());
    out_ += "}\n";
  }

 private:
  template <class... Arguments>
  void line(fmt::format_string<Arguments...> format, Arguments&&... arguments) {
    out_.append(2 * depth_, ' ');
    fmt::format_to(std::back_inserter(out_), format, std::forward<Arguments>(arguments)...);
    out_ += '\n';
  }

  void print_heading(std::string_view name) {
    std::string parameters;
    for (std::size_t i = 0; const Array& array : kernel_.arrays) {
      const std::string& spelled = spell_.arrays[i++];
      if (array.space != Space::Global) continue;
      parameters += fmt::format("{}* {}, ", source_type(array.type), spelled);
    }
    for (const std::string& scalar : spell_.scalars) parameters += "unsigned " + scalar + ", ";
    out_ += fmt::format(
        "extern \"C\" __global__ void __launch_bounds__({})\n{}({}unsigned long long stride) {{\n",
        kMaxBlockThreads, name, parameters);
    helpers_.insert(kInstanceHelper);
    for (std::size_t i = 0; const Array& array : kernel_.arrays) {
      const std::string& spelled = spell_.arrays[i++];
      if (array.space == Space::Global) {
        line("{0} = of_instance({0}, stride);", spelled);
      } else {
        line("__shared__ {} {}[{}];", source_type(array.type), spelled, array.elements);
      }
    }
  }

  // "const float other"
  std::string declaration(LocalId id) {
    const Local& local = kernel_.locals[id];
    spell_.locals[id] = spell_.unique(local.name);
    return fmt::format("{}{} {}", local.is_mutable ? "" : "const ", source_type(local.type),
                       spell_.locals[id]);
  }

  std::string assignment(const Statement& statement) {
    return spell_.locals[statement.results[0]] + " = " + spell_.text(statement.operands[0]);
  }

  std::string atomic(const Statement& statement) {
    const std::string place = spell_.element(statement);
    const std::string value = spell_.text(statement.operands[1]);
    std::string word(combine_word(statement.combine));
    if (hip_) {
      return fmt::format("__hip_atomic_fetch_{}(&{}, {}, __ATOMIC_RELAXED, __HIP_MEMORY_SCOPE_{})",
                         word, place, value,
                         statement.scope == Scope::Block ? "WORKGROUP" : "AGENT");
    }
    const bool orders = statement.combine == Combine::Min || statement.combine == Combine::Max;
    const bool as_unsigned = statement.operation.type == Type::I64 && !orders;
    word[0] += 'A' - 'a';
    return fmt::format("atomic{}({}&{}, {})", word, as_unsigned ? "(unsigned long long*)" : "",
                       place, value);
  }

  std::string shuffle(const Statement& statement) {
    static constexpr auto kSuffixes = name_list("_up", "_down", "_xor", "");
    const std::string_view suffix = kSuffixes[static_cast<std::size_t>(statement.shuffle)];
    const auto operand = [&](int i) { return spell_.text(statement.operands[i]); };
    if (hip_)
      return fmt::format("__shfl{}({}, {}, {})", suffix, operand(0), operand(1), operand(2));
    const bool whole_warp = kernel_.nodes[statement.operands[2]].value == 32;
    return fmt::format("__shfl{}_sync({}, {}, {}{})", suffix, operand(kMaskOperand), operand(0),
                       operand(1), whole_warp ? "" : ", " + operand(2));
  }

  // The builtins take and give an int.
  std::string lane_move(const Statement& statement) {
    const Operation& move = statement.operation;
    const auto bits = [&](int i) {
      const NodeId id = statement.operands[i];
      return id == kAbsent ? "0" : spell_.bit_cast(Type::I32, move.type, spell_.text(id));
    };
    const auto control = [&](int i) {
      const Node& node = kernel_.nodes[statement.operands[i]];
      return node.kind == Node::Kind::Constant ? fmt::format("{:#x}", node.value)
                                               : spell_.text(statement.operands[i]);
    };
    const auto call = [&]() -> std::string {
      switch (move.opcode) {
        case Opcode::Dpp:
          return fmt::format("update_dpp({}, {}, {}, {}, {}, {})", bits(1), bits(0), control(2),
                             control(3), control(4), move.has(BoundControl));
        case Opcode::Permlane16:
        case Opcode::PermlaneX16:
          return fmt::format("permlane{}16({}, {}, {}, {}, {}, {})",
                             move.opcode == Opcode::PermlaneX16 ? "x" : "", bits(1), bits(0),
                             control(2), control(3), move.has(FetchInactive),
                             move.has(BoundControl));
        case Opcode::Permlane64: return fmt::format("permlane64({})", bits(0));
        case Opcode::Swizzle: return fmt::format("ds_swizzle({}, {})", bits(0), control(2));
        case Opcode::BackwardPermute:
          return fmt::format("ds_bpermute({}, {})", control(2), bits(0));
        case Opcode::ReadLane: return fmt::format("readlane({}, {})", bits(0), control(2));
        default: return fmt::format("readfirstlane({})", bits(0));
      }
    };
    return spell_.bit_cast(move.type, Type::I32, "__builtin_amdgcn_" + call());
  }

  // The effect as an expression.
  std::string effect(const Statement& statement) {
    const auto operand = [&](int i) { return spell_.text(statement.operands[i]); };
    const auto assembly = [](const std::string& text) {
      return fmt::format(R"(asm volatile("{};" ::: "memory"))", text);
    };
    switch (statement.operation.opcode) {
      case Opcode::Load:
        if (statement.operands[1] == kAbsent) return spell_.element(statement);
        helpers_.insert(kClusterHelper);
        return fmt::format("*in_cluster_block(&{}, {})", spell_.element(statement), operand(1));
      case Opcode::Store: return spell_.element(statement) + " = " + operand(1);
      case Opcode::Atomic: return atomic(statement);
      case Opcode::Fence:
        return statement.scope == Scope::Block ? "__threadfence_block()" : "__threadfence()";
      case Opcode::Exit: return fmt::format("if ({}) return", operand(0));
      case Opcode::Trap:
        if (hip_) helpers_.insert(kHipTrapHelper);
        return fmt::format("if ({}) {}()", operand(0), hip_ ? "trap_wave" : "__trap");
      case Opcode::Barrier:
        if (statement.operands[1] == kAbsent) return "__syncthreads()";
        return assembly(fmt::format("bar.sync {}, {}", kernel_.nodes[statement.operands[0]].value,
                                    kernel_.nodes[statement.operands[1]].value));
      case Opcode::ClusterArrive: return assembly("barrier.cluster.arrive");
      case Opcode::ClusterWait: return assembly("barrier.cluster.wait");
      case Opcode::WarpBarrier:
        if (!hip_) return fmt::format("__syncwarp({})", operand(kMaskOperand));
        helpers_.insert(kWaveBarrierHelper);
        return "sync_wave()";
      case Opcode::Shuffle: return shuffle(statement);
      case Opcode::Redux:
        return fmt::format("__reduce_{}_sync({}, {})", combine_word(statement.combine),
                           operand(kMaskOperand), operand(0));
      default: return lane_move(statement);
    }
  }

  void print_effect(const Statement& statement) {
    const LocalId first = statement.results[0];
    if (first == kAbsent) return line("{};", effect(statement));
    if (statement.elements == 1) return line("{} = {};", declaration(first), effect(statement));

    helpers_.insert(kVectorHelper);
    const std::string name = spell_.unique(kernel_.locals[first].name);
    line("const auto {} = *(const Packed<{}, {}>*)&{};", name,
         source_type(statement.operation.type), int{statement.elements}, effect(statement));
    for (int i = 0; i < statement.elements; ++i) {
      spell_.locals[statement.results[i]] = fmt::format("{}.at[{}]", name, i);
    }
  }

  void print_body(std::size_t begin, std::size_t end) {
    ++depth_;
    print_range(begin, end);
    --depth_;
    line("}}");
  }

  // A Declare, then a While whose last statement assigns that local.
  bool starts_for_loop(std::size_t at) const {
    const std::vector<Statement>& body = kernel_.body;
    if (at + 1 == body.size() || body[at + 1].kind != Statement::Kind::While) return false;
    const Statement& last = body[kernel_.end_of(at + 1) - 1];
    return last.kind == Statement::Kind::Assign && last.results[0] == body[at].results[0];
  }

  // Returns the position of the last statement that it printed.
  std::size_t print_statement(std::size_t at) {
    const Statement& statement = kernel_.body[at];
    const std::string operand =
        statement.kind == Statement::Kind::Effect || statement.operands[0] == kAbsent
            ? ""
            : spell_.text(statement.operands[0]);
    if (statement.opens_block()) {
      line("{} ({}) {{", statement.kind == Statement::Kind::If ? "if" : "while", operand);
      print_body(at + 1, kernel_.end_of(at));
      return kernel_.end_of(at);
    }
    if (statement.kind == Statement::Kind::Declare && starts_for_loop(at)) {
      const std::size_t end = kernel_.end_of(at + 1);
      const std::string counter = declaration(statement.results[0]);
      line("#pragma unroll 1");
      line("for ({} = {}; {}; {}) {{", counter, operand,
           spell_.text(kernel_.body[at + 1].operands[0]), assignment(kernel_.body[end - 1]));
      print_body(at + 2, end - 1);
      return end;
    }
    switch (statement.kind) {
      case Statement::Kind::Effect: print_effect(statement); break;
      case Statement::Kind::Assign: line("{};", assignment(statement)); break;
      default:
        line("{}{}{};", declaration(statement.results[0]), operand.empty() ? "" : " = ", operand);
    }
    return at;
  }

  void print_range(std::size_t begin, std::size_t end) {
    for (std::size_t at = begin; at < end; ++at) {
      if (step_ != kernel_.body[at].step) {
        step_ = kernel_.body[at].step;
        line("// {}", step_);
      }
      at = print_statement(at);
    }
  }

  const Kernel& kernel_;
  Helpers& helpers_;
  std::string& out_;
  bool hip_;
  SourceExpressions spell_;
  int depth_ = 1;
  std::string_view step_;
};

}  // namespace

void SourceModule::add(const Kernel& kernel, std::string_view name, std::string_view opening) {
  if (!kernels_.empty()) kernels_ += '\n';
  KernelPrinter(kernel, helpers_, kernels_).print(name, opening);
}

Source SourceModule::source() const {
  std::string text(is_amd(target_) ? kHipHeader : "");
  for (const std::string_view helper : helpers_) text.append(helper).append("\n");
  text += kernels_;
  if (is_amd(target_)) return {Language::Hip, "reduce.hip", std::move(text)};
  return {Language::Cuda, "reduce.cu", std::move(text)};
}

}  // namespace redfuzz
