#include <unordered_map>

#include "read/llvm/library.hpp"

namespace redfuzz::llvm_ir {
namespace integer_functions {
namespace {

using enum Opcode;

template <Opcode Code, bool Signed>
Operand binary(Writer& out, Scalar scalar, const Value& x) {
  const Operand a = out.widen(scalar, x[0], Signed);
  const Operand b = out.widen(scalar, x[1], Signed);
  return out.narrow(scalar, out.apply(Code, scalar.arithmetic(Signed), a, b));
}

Operand first(Writer& /*out*/, Scalar /*scalar*/, const Value& x) { return x[0]; }

Operand absolute(Writer& out, Scalar scalar, const Value& x) {
  return out.narrow(scalar, out.apply(Abs, scalar.arithmetic(true), out.widen(scalar, x[0], true)));
}

// Bit counting is done in 64 bits, so that it serves every width.
constexpr Scalar kWord = Scalar::of(Type::U32);
constexpr Scalar kLong = Scalar::of(Type::U64);

Operand count_ones(Writer& out, Scalar scalar, const Value& x) {
  return out.resize(scalar, kWord, out.apply(PopCount, Type::U64, out.resize(kLong, scalar, x[0])));
}

Operand leading_zeros(Writer& out, Scalar scalar, const Value& x) {
  const Operand zeros = out.apply(LeadingZeros, Type::U64, out.resize(kLong, scalar, x[0]));
  return out.resize(scalar, kWord, out.apply(Sub, Type::U32, zeros, constant(64 - scalar.bits)));
}

Operand reverse_bits(Writer& out, Scalar scalar, const Value& x) {
  const Operand reversed = out.apply(BitReverse, Type::U64, out.resize(kLong, scalar, x[0]));
  return out.resize(scalar, kLong,
                    out.apply(ShiftRight, Type::U64, reversed, constant(64 - scalar.bits)));
}

Operand trailing_zeros(Writer& out, Scalar scalar, const Value& x) {
  return leading_zeros(out, scalar, {reverse_bits(out, scalar, x)});
}

Operand swap_bytes(Writer& out, Scalar scalar, const Value& x) {
  const std::vector<Scalar> bytes(scalar.bits / 8, Scalar::of(Type::U8));
  const Value parts = out.repack(bytes, {scalar}, {x[0]});
  return out.repack({scalar}, bytes, {parts.rbegin(), parts.rend()})[0];
}

template <bool Left>
Operand funnel(Writer& out, Scalar scalar, const Value& x) {
  const Type type = scalar.arithmetic();
  const Operand width = constant(scalar.bits);
  Operand amount = constant(static_cast<std::int64_t>(x[2].value % scalar.bits));
  if (x[2].kind != Operand::Kind::Immediate) {
    amount = out.convert(Type::U32, type, out.apply(Rem, type, x[2], width));
  }
  const Operand rest = out.apply(Sub, Type::U32, width, amount);
  const Operand high = out.apply(ShiftLeft, type, x[0], Left ? amount : rest);
  const Operand low = out.apply(ShiftRight, type, x[1], Left ? rest : amount);
  return out.narrow(scalar, out.apply(Or, type, high, low));
}

Operand add_saturated(Writer& out, Scalar scalar, const Value& x) {
  const Operand room = out.narrow(scalar, out.apply(Not, scalar.arithmetic(), x[1]));
  return binary<Add, false>(out, scalar, {binary<Min, false>(out, scalar, {x[0], room}), x[1]});
}

Operand subtract_saturated(Writer& out, Scalar scalar, const Value& x) {
  return binary<Sub, false>(out, scalar, {binary<Max, false>(out, scalar, x), x[1]});
}

// b is first clamped to what leaves the result in range.
template <Opcode Code>
Operand signed_saturated(Writer& out, Scalar scalar, const Value& x) {
  const Type type = scalar.arithmetic(true);
  const Operand most = Operand::immediate(low_bits(scalar.bits - 1));
  const Operand least = Operand::immediate(~most.value & mask_of(type));
  const Operand a = out.widen(scalar, x[0], true);
  const Operand pivot = constant(Code == Add ? 0 : -1, type);
  const Operand low_part = out.apply(Min, type, a, pivot);
  const Operand high_part = out.apply(Max, type, a, pivot);
  const Operand low =
      Code == Add ? out.apply(Sub, type, least, low_part) : out.apply(Sub, type, high_part, most);
  const Operand high =
      Code == Add ? out.apply(Sub, type, most, high_part) : out.apply(Sub, type, low_part, least);
  const Operand raised = out.apply(Max, type, out.widen(scalar, x[1], true), low);
  return out.narrow(scalar, out.apply(Code, type, a, out.apply(Min, type, raised, high)));
}

template <bool Signed>
Operand multiply_24(Writer& out, Scalar /*scalar*/, const Value& x) {
  const auto low = [&](Operand value) {
    return out.resize(kWord, Scalar::integer(24), out.narrow(Scalar::integer(24), value), Signed);
  };
  const Operand a = low(x[0]);
  return out.apply(Mul, Type::U32, a, low(x[1]));
}

template <bool Signed>
Operand extract_field(Writer& out, Scalar scalar, const Value& x) {
  const Operand mask = constant(scalar.bits - 1);
  const Operand start = out.apply(And, Type::U32, x[1], mask);
  const Operand length = out.apply(And, Type::U32, x[2], mask);
  return out.apply(BitExtract, scalar.arithmetic(Signed), x[0], start, length);
}

// v_perm_b32: selectors 0 to 7 take a byte of a:b, 8 to 11 a sign, 12 zero and the rest ones.
Operand permute_bytes(Writer& out, Scalar /*scalar*/, const Value& x) {
  const std::vector<Scalar> four(4, Scalar::of(Type::U8));
  const Operand pair = out.apply(Pack, Type::U64, x[1], x[0]);
  Value bytes;
  for (int i = 0; i < 4; ++i) {
    const Bits known = x[2].value >> 8 * i & 0xFF;
    if (x[2].kind == Operand::Kind::Immediate && known < 8) {
      bytes.push_back(out.compute({Unpack, Type::U8, Type::U64}, pair, Operand::immediate(known)));
      continue;
    }
    const Operand selector = out.apply(BitExtract, Type::U32, x[2], constant(8 * i), constant(8));
    const auto field = [&](int scale, int start, int length) {
      const Operand at = out.apply(MulAdd, Type::U32, selector, constant(scale), constant(start));
      return out.convert(Type::U8, Type::U64,
                         out.apply(BitExtract, Type::I64, pair, at, constant(length)));
    };
    Operand byte = constant(0xFF);
    const auto below = [&](int limit, Operand chosen) {
      const Operand holds = out.compare(Relation::Lt, Type::U32, selector, constant(limit));
      byte = out.select(Type::U8, holds, chosen, byte);
    };
    below(13, constant(0));
    below(12, field(16, 15 - 16 * 8, 1));
    below(8, field(8, 0, 8));
    bytes.push_back(byte);
  }
  return out.repack({kWord}, four, bytes)[0];
}

Operand align_bytes(Writer& out, Scalar scalar, const Value& x) {
  return funnel<false>(out, scalar, {x[0], x[1], out.apply(Mul, Type::U32, x[2], constant(8))});
}

}  // namespace
}  // namespace integer_functions

ElementFunction find_integer_function(std::string_view name) {
  using namespace integer_functions;
  static const std::unordered_map<std::string_view, ElementFunction> kFunctions{
      {"smin", binary<Min, true>},
      {"smax", binary<Max, true>},
      {"umin", binary<Min, false>},
      {"umax", binary<Max, false>},
      {"add", binary<Add, false>},  // these five for llvm.vector.reduce
      {"mul", binary<Mul, false>},
      {"and", binary<And, false>},
      {"or", binary<Or, false>},
      {"xor", binary<Xor, false>},
      {"ptrmask", binary<And, false>},
      {"abs", absolute},
      {"ctpop", count_ones},
      {"ctlz", leading_zeros},
      {"cttz", trailing_zeros},
      {"bitreverse", reverse_bits},
      {"bswap", swap_bytes},
      {"fshl", funnel<true>},
      {"fshr", funnel<false>},
      {"uadd.sat", add_saturated},
      {"usub.sat", subtract_saturated},
      {"sadd.sat", signed_saturated<Add>},
      {"ssub.sat", signed_saturated<Sub>},
      {"expect", first},
      {"expect.with.probability", first},
      {"launder.invariant.group", first},
      {"strip.invariant.group", first},
      {"amdgcn.mul", multiply_24<true>},  // mul.i24, which looks like a type
      {"amdgcn.mul.u24", multiply_24<false>},
      {"amdgcn.sbfe", extract_field<true>},
      {"amdgcn.ubfe", extract_field<false>},
      {"amdgcn.perm", permute_bytes},
      {"amdgcn.alignbyte", align_bytes},
  };
  const auto found = kFunctions.find(name);
  return found == kFunctions.end() ? nullptr : found->second;
}

}  // namespace redfuzz::llvm_ir
