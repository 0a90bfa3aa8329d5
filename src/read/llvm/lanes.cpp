// The amdgcn intrinsics that work across a wave's lanes.
#include <array>

#include "read/llvm/translator.hpp"

namespace redfuzz::llvm_ir {
namespace {

std::uint8_t flag_if(Operand bit, Flag flag) { return bit.value != 0 ? flag : 0; }

// DPP8 permutes each eight lanes alike, which permlane16 can do too.
Value dpp8_selectors(Bits selectors) {
  Bits low = 0;
  for (int lane = 0; lane < 8; ++lane) low |= (selectors >> 3 * lane & 7) << 4 * lane;
  return {Operand::immediate(low), Operand::immediate(low | 0x88888888)};
}

}  // namespace

// The hardware moves 32 bits at a time. `old` is null where unwritten lanes are undefined.
Value Translator::move_lanes(Operation operation, LLVMValueRef value, LLVMValueRef old,
                             const Value& controls) {
  const auto control = [&](std::size_t i) { return i < controls.size() ? controls[i] : Operand{}; };
  constexpr Scalar kWord = Scalar::of(Type::U32);
  Value result = value_of(value);
  const Value kept = old == nullptr ? Value(result.size()) : value_of(old);
  for (std::size_t i = 0; i < result.size(); ++i) {
    const Scalar scalar = Scalar::integer(scalars_of(value)[i].bits);
    const std::vector<Scalar> words(scalar.bits > 32 ? 2 : 1, kWord);
    const Scalar padded = Scalar::integer(32 * static_cast<int>(words.size()));
    const auto split = [&](Operand whole) {
      if (!whole.present()) return Value(words.size());
      return out_.repack(words, {padded}, {out_.resize(padded, scalar, whole)});
    };
    Value moved = split(result[i]);
    const Value unmoved = split(kept[i]);
    for (std::size_t word = 0; word < moved.size(); ++word) {
      moved[word] = out_.give_result(
          out_.emit(operation, {moved[word], unmoved[word], control(0), control(1), control(2)}),
          Type::U32);
    }
    result[i] = out_.resize(scalar, padded, out_.repack({padded}, words, moved)[0]);
  }
  return result;
}

std::optional<Value> Translator::lane_call(LLVMValueRef call, std::string_view name) {
  const auto given = [&](int i) { return LLVMGetOperand(call, i); };
  const auto word = [&](int i) { return operand(call, i)[0]; };
  const auto with_flags = [](Opcode opcode, int flags) {
    return Operation{.opcode = opcode, .flags = static_cast<std::uint8_t>(flags)};
  };
  if (name == "update.dpp") {
    return move_lanes(with_flags(Opcode::Dpp, flag_if(word(5), BoundControl)), given(1), given(0),
                      {word(2), word(3), word(4)});
  }
  if (name == "mov.dpp") {
    return move_lanes(with_flags(Opcode::Dpp, flag_if(word(4), BoundControl)), given(0), nullptr,
                      {word(1), word(2), word(3)});
  }
  if (name == "mov.dpp8") {
    return move_lanes(with_flags(Opcode::Permlane16, BoundControl), given(0), nullptr,
                      dpp8_selectors(word(1).value));
  }
  if (name == "permlane16" || name == "permlanex16" || name == "permlane16.var" ||
      name == "permlanex16.var") {
    const bool varies = name.ends_with(".var");
    Value selectors{word(2), word(3)};
    if (varies) {
      const Operand own = out_.apply(Opcode::And, Type::U32, selectors[0], constant(15));
      selectors.assign(2, out_.apply(Opcode::Mul, Type::U32, own, constant(0x11111111)));
    }
    const int flags =
        flag_if(word(varies ? 3 : 4), FetchInactive) | flag_if(word(varies ? 4 : 5), BoundControl);
    return move_lanes(with_flags(name[8] == 'x' ? Opcode::PermlaneX16 : Opcode::Permlane16, flags),
                      given(1), given(0), selectors);
  }
  if (name == "permlane64") return move_lanes({Opcode::Permlane64}, given(0), nullptr, {});
  if (name == "ds.swizzle") return move_lanes({Opcode::Swizzle}, given(0), nullptr, {word(1)});
  if (name == "set.inactive" || name == "strict.wwm" || name == "wwm") {
    constexpr Operand kOwnLane = constant(0x1F);
    return move_lanes(with_flags(Opcode::Swizzle, FetchInactive), given(0), nullptr, {kOwnLane});
  }
  if (name == "ds.bpermute") {
    return move_lanes({Opcode::BackwardPermute}, given(1), nullptr, {word(0)});
  }
  const bool reaches_only_its_half = target_ == Target::Gfx1030W64 || target_ == Target::Gfx1100W64;
  if (name == "wave.shuffle" && !reaches_only_its_half) {
    const Operand address = out_.apply(Opcode::Mul, Type::U32, word(1), constant(4));
    return move_lanes({Opcode::BackwardPermute}, given(0), nullptr, {address});
  }
  if (name == "ds.permute") {
    const Operand address = word(0);
    return Value{permute_forward(address, word(1))};
  }
  if (name == "readlane") return move_lanes({Opcode::ReadLane}, given(0), nullptr, {word(1)});
  if (name == "readfirstlane") return move_lanes({Opcode::ReadFirstLane}, given(0), nullptr, {});
  if (name == "writelane") {
    const Operand lane =
        out_.apply(Opcode::And, Type::U32, word(1), constant(wave_width(target_) - 1));
    const Operand here = out_.compare(Relation::Eq, Type::U32, lane, out_.special(Special::Lane));
    Value result = operand(call, 0);
    const Value old = operand(call, 2);
    for (std::size_t i = 0; i < result.size(); ++i) {
      result[i] = out_.select(scalars_of(call)[i].type, here, result[i], old[i]);
    }
    return result;
  }
  if (name.starts_with("wave.reduce.")) return reduce_wave(given(0), name.substr(12));
  return std::nullopt;
}

std::optional<Value> Translator::mask_call(LLVMValueRef call, std::string_view name) {
  if (name == "ballot") return Value{out_.ballot(operand(call, 0)[0], element_of(call).type)};
  if (name == "icmp" || name == "fcmp") {
    const Operand holds = comparison(call, operand(call, 2)[0].value)[0];
    return Value{out_.ballot(holds, element_of(call).type)};
  }
  if (name == "inverse.ballot") {
    return Value{is_own_bit_set(operand(call, 0)[0], element_of(LLVMGetOperand(call, 0)).type)};
  }
  if (name != "mbcnt.lo" && name != "mbcnt.hi") return std::nullopt;
  // Adds the number of the mask's bits that stand for lower lanes.
  Operand lower = out_.special(Special::Lane);
  if (name == "mbcnt.hi") {
    lower = out_.apply(Opcode::Max, Type::U32, lower, constant(32));
    lower = out_.apply(Opcode::Sub, Type::U32, lower, constant(32));
  }
  const Operand counted =
      out_.apply(Opcode::BitExtract, Type::U32, operand(call, 0)[0], constant(0), lower);
  const Operand count = out_.apply(Opcode::PopCount, Type::U32, counted);
  return Value{out_.apply(Opcode::Add, Type::U32, count, operand(call, 1)[0])};
}

Operand Translator::is_own_bit_set(Operand mask, Type type) {
  const Operand shifted = out_.apply(Opcode::ShiftRight, type, mask, out_.special(Special::Lane));
  return out_.resize(Scalar::of(Type::Pred), Scalar::of(type), shifted);
}

// ds_permute: each active lane sends its value, the highest sender wins, and a lane that is sent
// nothing gets zero. Every lane in turn is asked where it sends to.
Operand Translator::permute_forward(Operand address, Operand value) {
  const auto from = [&](Operand word, Operand byte) {
    return out_.give_result(out_.emit({Opcode::BackwardPermute}, {word, {}, byte}), Type::U32);
  };
  // Sending and fetching have the same reach, so fetching lane numbers wraps an address rightly.
  const Operand own = out_.apply(Opcode::Add, Type::U32, out_.special(Special::Lane), constant(1));
  const Operand receiver = from(own, address);
  Operand result = constant(0);
  for (int sender = 0; sender < wave_width(target_); ++sender) {
    const Operand byte = constant(4 * sender);
    const Operand is_here = out_.compare(Relation::Eq, Type::U32, from(receiver, byte), own);
    result = out_.select(Type::U32, is_here, from(value, byte), result);
  }
  return result;
}

Value Translator::reduce_wave(LLVMValueRef value, std::string_view name) {
  constexpr std::array<std::pair<std::string_view, Combine>, 11> kCombines{{
      {"add", Combine::Add},
      {"fadd", Combine::Add},
      {"min", Combine::Min},
      {"umin", Combine::Min},
      {"fmin", Combine::Min},
      {"max", Combine::Max},
      {"umax", Combine::Max},
      {"fmax", Combine::Max},
      {"and", Combine::And},
      {"or", Combine::Or},
      {"xor", Combine::Xor},
  }};
  for (const auto& [known, combine] : kCombines) {
    if (known != name) continue;
    const Type type = element_of(value).arithmetic(name.starts_with('m'));
    const std::uint8_t flags = is_float(type) && combine == Combine::Add ? Inexact : 0;
    const Operand given = value_of(value)[0];
    Instruction& instruction =
        out_.emit({.opcode = Opcode::Redux, .type = type, .flags = flags}, {given});
    instruction.combine = combine;
    return {out_.give_result(instruction, type)};
  }
  unsupported("wave reduction");
}

}  // namespace redfuzz::llvm_ir
