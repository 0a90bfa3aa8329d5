// PTX's words for the flat program's enums, each list in its enum's order. The printer and the
// reader share them. An empty name has no spelling.
#pragma once

#include "ir/operation.hpp"

namespace redfuzz::ptx {

constexpr auto kOpcodeNames = name_list(
    "mov", "add", "sub", "mul", "mul.hi", "mad", "div", "rem", "neg", "abs", "min", "max", "and",
    "or", "xor", "not", "shl", "shr", "setp", "selp", "cvt", "mov", "mov", "popc", "clz", "bfind",
    "brev", "bfe", "bfi", "prmt", "shf.l", "shf.r", "copysign", "sqrt", "rsqrt", "rcp", "ex2",
    "lg2", "sin", "cos", "tanh", "mov", "undefined", "ld", "st", "atom", "fence", "cvta", "cvta.to",
    "isspacep", "mapa", "bra", "exit", "trap", "barrier", "barrier", "barrier.cluster.arrive",
    "barrier.cluster.wait", "bar.warp.sync", "shfl.sync", "vote.sync", "redux.sync",
    "match.any.sync", "match.all.sync", "activemask", "dpp", "permlane16", "permlanex16",
    "permlane64", "ds_swizzle", "ds_bpermute", "readlane", "readfirstlane");
static_assert(kOpcodeNames.size() == static_cast<std::size_t>(Opcode::ReadFirstLane) + 1);

constexpr auto kTypeNames = name_list("s8", "u8", "s16", "u16", "s32", "u32", "s64", "u64", "f16",
                                      "bf16", "f32", "f64", "pred");
constexpr auto kBitTypeNames = name_list("b8", "b8", "b16", "b16", "b32", "b32", "b64", "b64",
                                         "b16", "b16", "b32", "b64", "pred");
constexpr auto kRelationNames = name_list("", "lt", "eq", "le", "gt", "ne", "ge", "num", "nan",
                                          "ltu", "equ", "leu", "gtu", "neu", "geu");
constexpr auto kRoundingNames = name_list("rn", "rz", "rm", "rp");
constexpr auto kIntegerRoundingNames = name_list("rni", "rzi", "rmi", "rpi");
constexpr auto kCombineNames =
    name_list("add", "min", "max", "and", "or", "xor", "inc", "dec", "exch", "cas");
constexpr auto kShuffleNames = name_list("up", "down", "bfly", "idx");
constexpr auto kVoteNames = name_list("", "all", "any", "uni", "ballot", "");
constexpr auto kBarrierVoteNames = name_list("", "and", "or", "", "", "popc");
constexpr auto kSpaceNames = name_list("", "global", "shared", "local", "const", "param");
constexpr auto kScopeNames = name_list("warp", "cta", "cluster", "gpu", "sys");
constexpr auto kOrderNames = name_list("", "volatile", "relaxed", "acquire", "release", "acq_rel");
constexpr auto kSpecialNames =
    name_list("%tid.x", "%tid.y", "%tid.z", "%ntid.x", "%ntid.y", "%ntid.z", "%ctaid.x", "%ctaid.y",
              "%ctaid.z", "%nctaid.x", "%nctaid.y", "%nctaid.z", "%laneid", "%warpid",
              "%cluster_ctarank", "%cluster_nctarank", "%dynamic_smem_size");

template <class Names, class Enum>
constexpr std::string_view spelling(const Names& names, Enum value) {
  return names[static_cast<std::size_t>(value)];
}

// How many sources a pure operation takes.
constexpr int source_count(Opcode opcode) {
  using enum Opcode;
  if (opcode == BitInsert) return 4;
  if (opcode == MulAdd || opcode == Select || (opcode >= BitExtract && opcode <= FunnelRight)) {
    return 3;
  }
  const bool unary = opcode == Move || opcode == Neg || opcode == Abs || opcode == Not ||
                     opcode == Convert || (opcode >= PopCount && opcode <= BitReverse) ||
                     opcode >= Sqrt;
  return unary ? 1 : 2;
}

// The type of a pure operation's source. Unpack's first is as wide as its register.
constexpr Type source_type(Operation operation, int index) {
  switch (operation.opcode) {
    case Opcode::Convert: return operation.from;
    case Opcode::Pack: return unsigned_of_size(size_of(operation.type) / 2);
    case Opcode::Select: return index == 2 ? Type::Pred : operation.type;
    case Opcode::ShiftLeft:
    case Opcode::ShiftRight:
    case Opcode::Unpack:
    case Opcode::BitExtract: return index == 0 ? operation.type : Type::U32;
    case Opcode::BitInsert: return index < 2 ? operation.type : Type::U32;
    default: return operation.type;
  }
}

// The type of a register that holds a `type` value.
constexpr Type register_type(Type type) {
  return type == Type::Pred ? type : unsigned_of_size(size_of(type));
}

// Whether the operation does the same for every type of one width, which PTX calls .b32 and so on.
constexpr bool works_on_bits(Opcode opcode) {
  using enum Opcode;
  return opcode == Move || (opcode >= And && opcode <= ShiftLeft) || opcode == Select ||
         (opcode >= Pack && opcode <= LeadingZeros) || opcode == BitReverse ||
         (opcode >= BitInsert && opcode <= FunnelRight) || opcode == Undefined || opcode == Load ||
         opcode == Store || opcode == Shuffle || opcode >= MatchAny;
}

}  // namespace redfuzz::ptx
