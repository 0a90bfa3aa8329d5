#include "emit/source_expressions.hpp"

#include <fmt/core.h>

#include <bit>
#include <cmath>
#include <stdexcept>

namespace redfuzz {
namespace {

constexpr std::string_view kBitCastHelper = R"(template <class To, class From>
__device__ inline To cast_bits(From from) {
  To to;
  memcpy(&to, &from, sizeof(To));
  return to;
}
)";
constexpr std::string_view kWrappingHelper = R"(// Signed overflow is undefined in C++.
__device__ inline int wrapping_add(int a, int b) { return (unsigned)a + b; }
__device__ inline int wrapping_mul(int a, int b) { return (unsigned)a * b; }
__device__ inline long long wrapping_add(long long a, long long b) { return (unsigned long long)a + b; }
__device__ inline long long wrapping_mul(long long a, long long b) { return (unsigned long long)a * b; }
)";
constexpr std::string_view kShiftHelper =
    R"(__device__ inline unsigned shift_left(unsigned a, unsigned n) { return n < 32 ? a << n : 0; }
__device__ inline unsigned shift_right(unsigned a, unsigned n) { return n < 32 ? a >> n : 0; }
)";
constexpr std::string_view kCudaNanHelper =
    R"(__device__ inline float min_or_nan(float a, float b) {
  asm("min.NaN.f32 %0, %0, %1;" : "+f"(a) : "f"(b));
  return a;
}
__device__ inline float max_or_nan(float a, float b) {
  asm("max.NaN.f32 %0, %0, %1;" : "+f"(a) : "f"(b));
  return a;
}
)";
constexpr std::string_view kCudaApproximateHelper = R"(__device__ inline float fast_exp2(float x) {
  asm("ex2.approx.f32 %0, %0;" : "+f"(x));
  return x;
}
__device__ inline float fast_log2(float x) {
  asm("lg2.approx.f32 %0, %0;" : "+f"(x));
  return x;
}
)";
constexpr std::string_view kCudaHalfHelper =
    R"(__device__ inline float from_f16(unsigned short bits) {
  float x;
  asm("cvt.f32.f16 %0, %1;" : "=f"(x) : "h"(bits));
  return x;
}
__device__ inline unsigned short to_f16(float x) {
  unsigned short bits;
  asm("cvt.rn.f16.f32 %0, %1;" : "=h"(bits) : "f"(x));
  return bits;
}
)";
constexpr std::string_view kCudaBrainHelper =
    R"(__device__ inline float from_bf16(unsigned short bits) {
  float x;
  asm("cvt.f32.bf16 %0, %1;" : "=f"(x) : "h"(bits));
  return x;
}
__device__ inline unsigned short to_bf16(float x) {
  unsigned short bits;
  asm("cvt.rn.bf16.f32 %0, %1;" : "=h"(bits) : "f"(x));
  return bits;
}
)";
constexpr std::string_view kHipHalfHelper =
    R"(__device__ inline float from_f16(unsigned short bits) { return __builtin_bit_cast(_Float16, bits); }
__device__ inline unsigned short to_f16(float x) { return __builtin_bit_cast(unsigned short, (_Float16)x); }
)";
constexpr std::string_view kHipBrainHelper =
    R"(__device__ inline float from_bf16(unsigned short bits) {
  return __builtin_bit_cast(float, (unsigned)bits << 16);
}
__device__ inline unsigned short to_bf16(float x) {
  const unsigned bits = __builtin_bit_cast(unsigned, x);
  return x != x ? 0x7fff : (bits + 0x7fff + (bits >> 16 & 1)) >> 16;
}
)";

bool is_half_float(Type type) { return is_float(type) && size_of(type) == 2; }

}  // namespace

std::string_view source_type(Type type) {
  static constexpr auto kNames = name_list(
      "signed char", "unsigned char", "short", "unsigned short", "int", "unsigned", "long long",
      "unsigned long long", "unsigned short", "unsigned short", "float", "double", "bool");
  return kNames[static_cast<std::size_t>(type)];
}

SourceExpressions::SourceExpressions(const Kernel& kernel, Helpers& helpers)
    : locals(kernel.locals.size()),
      kernel_(kernel),
      helpers_(helpers),
      hip_(is_amd(kernel.target)) {
  for (const Array& array : kernel.arrays) arrays.push_back(unique(array.name));
  for (const Scalar& scalar : kernel.scalars) scalars.push_back(unique(scalar.name));
}

std::string SourceExpressions::unique(Name name) {
  std::string text = name.part != nullptr ? fmt::format("{}_{}", name.role, name.part) : name.role;
  const int use = ++uses_[text];
  return use == 1 ? text : fmt::format("{}_{}", text, use);
}

std::string SourceExpressions::element(const Statement& access) {
  const Node& node = kernel_.nodes[access.operands[0]];
  const std::string& array = arrays[node.value];
  if (kernel_.nodes[node.operands[0]].most == 0) return fmt::format("{}[{}]", array, access.offset);
  if (access.offset == 0) return fmt::format("{}[{}]", array, text(node.operands[0]));
  return fmt::format("{}[{} {} {}]", array, operand(node.operands[0], Tightness::Sum),
                     access.offset < 0 ? '-' : '+', std::abs(access.offset));
}

std::string SourceExpressions::bit_cast(Type to, Type from, const std::string& value) {
  if (to == from) return value;
  helpers_.insert(kBitCastHelper);
  return fmt::format("cast_bits<{}>({})", source_type(to), value);
}

std::string SourceExpressions::operand(NodeId id, Tightness loosest) {
  Printed printed = print(kernel_.nodes[id]);
  return printed.tightness > loosest ? "(" + printed.text + ")" : std::move(printed.text);
}

SourceExpressions::Printed SourceExpressions::infix(const Node& node, std::string_view symbol,
                                                    Tightness tightness, Tightness left,
                                                    Tightness right) {
  return {fmt::format("{} {} {}", operand(node.operands[0], left), symbol,
                      operand(node.operands[1], right)),
          tightness};
}

SourceExpressions::Printed SourceExpressions::call(std::string_view function, const Node& node,
                                                   std::string_view helper) {
  if (!helper.empty()) helpers_.insert(helper);
  const auto [a, b, c] = node.operands;
  if (b == kAbsent) return {fmt::format("{}({})", function, text(a))};
  return {fmt::format("{}({}, {})", function, text(a), text(b))};
}

SourceExpressions::Printed SourceExpressions::print_constant(Type type, Bits bits) {
  if (type == Type::Pred) return {bits != 0 ? "true" : "false"};
  if (is_float(type) && !is_half_float(type)) {
    const Type word = unsigned_of_size(size_of(type));
    if (!std::isfinite(to_double(type, bits))) {
      return {bit_cast(type, word, print_constant(word, bits).text)};
    }
    std::string digits = format_value(type, bits);
    if (digits.find_first_of(".e") == std::string::npos) digits += ".0";
    return {type == Type::F32 ? digits + "f" : digits};
  }
  const char* length = size_of(type) == 8 ? "ll" : "";
  if (is_signed(type) && bits == lowest(type)) {  // it has no literal
    return {fmt::format("-{}{} - 1", highest(type), length), Tightness::Sum};
  }
  if (is_signed(type)) return {fmt::format("{}{}", sign_extend(type, bits), length)};
  const bool is_mask = bits >= 1 << 24 || (bits > 1024 && std::has_single_bit(bits + 1));
  return {is_mask ? fmt::format("{:#x}u{}", bits, length) : fmt::format("{}u{}", bits, length)};
}

SourceExpressions::Printed SourceExpressions::print_arithmetic(const Node& node) {
  using enum Tightness;
  const Opcode opcode = node.operation.opcode;
  const bool adds = opcode == Opcode::Add || opcode == Opcode::Sub;
  const char* word = opcode == Opcode::Add   ? "add"
                     : opcode == Opcode::Sub ? "sub"
                     : opcode == Opcode::Mul ? "mul"
                                             : "div";
  if (is_float(node.type) && !hip_) {  // the intrinsics are never fused
    return call(fmt::format("__{}{}_rn", node.type == Type::F32 ? 'f' : 'd', word), node);
  }
  if (is_signed(node.type) && (opcode == Opcode::Add || opcode == Opcode::Mul)) {
    return call(fmt::format("wrapping_{}", word), node, kWrappingHelper);
  }
  if (adds) return infix(node, opcode == Opcode::Add ? "+" : "-", Sum, Sum, Product);
  const char* symbol = opcode == Opcode::Mul ? "*" : opcode == Opcode::Div ? "/" : "%";
  return infix(node, symbol, Product, Product, Primary);
}

SourceExpressions::Printed SourceExpressions::print_comparison(const Node& node) {
  using enum Tightness;
  if (node.operation.relation != Relation::Nan) {
    static constexpr auto kSymbols = name_list("", "<", "==", "<=", ">", "!=", ">=");
    return infix(node, kSymbols.at(static_cast<std::size_t>(node.operation.relation)), Comparison,
                 Sum, Sum);
  }
  const std::string a = operand(node.operands[0], Sum);
  const std::string b = operand(node.operands[1], Sum);
  if (a == b) return {fmt::format("{0} != {0}", a), Comparison};
  return {fmt::format("{0} != {0} || {1} != {1}", a, b), Loosest};
}

SourceExpressions::Printed SourceExpressions::print_conversion(const Node& node) {
  const Type from = node.operation.from;
  const auto cast = [&](const std::string& value) {
    return Printed{fmt::format("({}){}", source_type(node.type), value)};
  };
  if (!is_half_float(from) && !is_half_float(node.type)) {
    return cast(operand(node.operands[0], Tightness::Primary));
  }
  const Type half = is_half_float(from) ? from : node.type;
  const std::string_view helper = half == Type::F16 ? (hip_ ? kHipHalfHelper : kCudaHalfHelper)
                                                    : (hip_ ? kHipBrainHelper : kCudaBrainHelper);
  Printed called =
      call(fmt::format("{}_{}", half == from ? "from" : "to", name_of(half)), node, helper);
  return node.type == Type::F64 ? cast(called.text) : called;
}

SourceExpressions::Printed SourceExpressions::print_pure(const Node& node) {
  using enum Tightness;
  const auto [a, b, c] = node.operands;
  const Opcode opcode = node.operation.opcode;
  const auto bitwise = [&](const char* symbol) {
    return infix(node, symbol, Loosest, Primary, Primary);
  };
  switch (opcode) {
    case Opcode::Add:
    case Opcode::Sub:
    case Opcode::Mul:
    case Opcode::Div:
    case Opcode::Rem: return print_arithmetic(node);
    case Opcode::MulAdd:
      return {fmt::format("{}fma{}({}, {}, {})", hip_ ? "__builtin_" : "",
                          node.type == Type::F32 ? "f" : "", text(a), text(b), text(c))};
    case Opcode::Min:
    case Opcode::Max: {
      const std::string name = opcode == Opcode::Min ? "min" : "max";
      if (node.operation.has(PropagateNan)) return call(name + "_or_nan", node, kCudaNanHelper);
      if (!is_float(node.type)) return call(name, node);
      return call(fmt::format("f{}{}", name, node.type == Type::F32 ? "f" : ""), node);
    }
    case Opcode::And:
      return node.type == Type::Pred ? infix(node, "&&", Both, Both, Comparison) : bitwise("&");
    case Opcode::Or:
      return node.type == Type::Pred ? infix(node, "||", Loosest, Comparison, Comparison)
                                     : bitwise("|");
    case Opcode::Xor: return bitwise("^");
    case Opcode::Not: return {"!" + operand(a, Primary)};
    case Opcode::ShiftLeft:
      return kernel_.nodes[b].most < 32 ? bitwise("<<") : call("shift_left", node, kShiftHelper);
    case Opcode::ShiftRight:
      return kernel_.nodes[b].most < 32 ? bitwise(">>") : call("shift_right", node, kShiftHelper);
    case Opcode::Compare: return print_comparison(node);
    case Opcode::Select:
      return {fmt::format("{} ? {} : {}", operand(c, Both), operand(a, Sum), operand(b, Sum)),
              Loosest};
    case Opcode::Convert: return print_conversion(node);
    case Opcode::Pack: {
      const std::string bits = fmt::format("(unsigned long long){} << 32 | {}", operand(b, Primary),
                                           operand(a, Primary));
      return {bit_cast(node.type, Type::U64, bits), node.type == Type::U64 ? Loosest : Primary};
    }
    case Opcode::Unpack: {
      const std::string bits = bit_cast(Type::U64, kernel_.nodes[a].type, operand(a, Primary));
      return {kernel_.nodes[b].value == 0 ? "(unsigned)" + bits : "(unsigned)(" + bits + " >> 32)"};
    }
    case Opcode::Exp2:
      return hip_ ? call("__builtin_exp2f", node) : call("fast_exp2", node, kCudaApproximateHelper);
    case Opcode::Log2:
      return hip_ ? call("__builtin_log2f", node) : call("fast_log2", node, kCudaApproximateHelper);
    default: throw std::logic_error("this operation has no source form");
  }
}

SourceExpressions::Printed SourceExpressions::print(const Node& node) {
  switch (node.kind) {
    case Node::Kind::Constant: return print_constant(node.type, node.value);
    case Node::Kind::Local: return {locals[node.value]};
    case Node::Kind::Scalar: return {scalars[node.value]};
    case Node::Kind::Special: {
      static constexpr auto kVectors = name_list("threadIdx", "blockDim", "blockIdx", "gridDim");
      return {fmt::format("{}.{}", kVectors.at(node.value / 3), "xyz"[node.value % 3])};
    }
    default: return print_pure(node);
  }
}

}  // namespace redfuzz
