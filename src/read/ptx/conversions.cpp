// mov, cvt and the special registers.
#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "emit/ptx_names.hpp"
#include "read/ptx/translator.hpp"

namespace redfuzz::ptx {
namespace {

constexpr int kReservedSharedBytes = 1024;
constexpr int kTicksBetweenReadings = 1000;

Operand packed(Translator& t, std::span<const Item> parts, int size) {
  if (parts.size() == 1) return t.value_of(parts[0], unsigned_of_size(size));
  const Operand low = packed(t, parts.first(parts.size() / 2), size / 2);
  const Operand high = packed(t, parts.last(parts.size() / 2), size / 2);
  return t.compute({Opcode::Pack, unsigned_of_size(size)}, low, high);
}

void move(Translator& t) {
  const int count = t.take_vector();
  const Type type = t.take_format().whole();
  t.expect_operands(2);
  if (count > 1) {
    std::array<Operand, 8> values{};
    for (int i = 0; i < count; ++i) {
      values[i] = t.compute({Opcode::Move, type}, t.value_of(t.elements(1, count)[i], type));
    }
    for (int i = 0; i < count; ++i) t.set(t.elements(0, count)[i], type, values[i]);
    return;
  }
  const auto parts_of = [&](int index) {
    const Item& item = t.operand(index);
    const int parts = item.kind == Item::Kind::Vector ? item.count : 1;
    if ((parts != 1 && parts != 2 && parts != 4) || parts > size_of(type)) {
      t.malformed(item, "these parts do not make up the type");
    }
    return t.elements(index, parts);
  };
  const auto results = parts_of(0);
  const auto sources = parts_of(1);
  const Operand value =
      sources.size() == 1 ? t.value_of(sources[0], type) : packed(t, sources, size_of(type));
  if (results.size() == 1) return t.set(results[0], type, value);
  const Type part = unsigned_of_size(size_of(type) / static_cast<int>(results.size()));
  for (int i = 0; i < std::ssize(results); ++i) {
    t.assign(t.register_of(results[i], part), {Opcode::Unpack, part}, value, number(i));
  }
}

// cvt.pack.sat: two s32 values, clamped to a narrow type, go below what is left of a third.
void convert_and_pack(Translator& t) {
  t.require(t.take("sat"));
  const Type type = t.take_type();
  t.require(is_integer(type) && size_of(type) <= 2 && t.take("s32") &&
            (size_of(type) == 2 || t.take("b32")));
  t.expect_operands(size_of(type) == 2 ? 3 : 4);
  const Operation clamp{
      .opcode = Opcode::Convert, .type = type, .from = Type::I32, .flags = Saturate};
  const Operand high = t.compute(clamp, t.source(1, Type::I32));
  const Operand low = t.compute(clamp, t.source(2, Type::I32));
  const Operand pair = t.compute({Opcode::Pack, unsigned_of_size(2 * size_of(type))}, low, high);
  t.set(Type::U32,
        size_of(type) == 2 ? pair : t.compute({Opcode::Pack}, pair, t.source(3, Type::U32)));
}

Operation take_conversion(Translator& t, Type type, Type from) {
  Operation operation{Opcode::Convert, type, from};
  operation.flags = t.take_flag("sat", Saturate);
  if (is_integer(type) && is_integer(from)) return operation;
  // It is about f32 values, and on the way to f16 hardware ignores it.
  if (t.take("ftz") && (type == Type::F32 || from == Type::F32) && type != Type::F16)
    operation.flags |= FlushSubnormals;
  if (is_integer(type)) {
    operation.rounding = t.need_one<Rounding>(kIntegerRoundingNames);
    operation.flags &= ~Saturate;  // it always saturates
  } else if (type != from) {
    const auto rounding = t.take_one<Rounding>(kRoundingNames);
    t.require(rounding || (is_float(from) && size_of(type) >= size_of(from)));
    operation.rounding = rounding.value_or(Rounding::Nearest);
  } else if (const auto rounding = t.take_one<Rounding>(kIntegerRoundingNames)) {
    operation.rounding = *rounding;
  } else {
    // Adding -0 changes nothing, but flushes and saturates.
    operation = {.opcode = operation.flags != 0 ? Opcode::Add : Opcode::Move,
                 .type = type,
                 .flags = operation.flags};
  }
  return operation;
}

Operand within_finite(Translator& t, Type type, Operand value) {
  const Operand below = t.compute({.opcode = Opcode::Min, .type = type, .flags = PropagateNan},
                                  value, Operand::immediate(highest(type) - 1));
  return t.compute({.opcode = Opcode::Max, .type = type, .flags = PropagateNan}, below,
                   Operand::immediate(lowest(type) - 1));
}

// An 8-bit float. Both kinds are f16 with fewer bits, and e4m3 with another exponent bias.
struct TinyFloat {
  int precision;  // without the hidden bit
  int bias;
  double largest;
};
constexpr TinyFloat kE4M3{3, 7, 448};
constexpr TinyFloat kE5M2{2, 15, 57344};

Operand from_tiny(Translator& t, const TinyFloat& tiny, Operand byte) {
  using enum Opcode;
  const Operand shifted = t.compute({Pack, Type::U16}, number(0), byte);
  if (&tiny == &kE5M2) return shifted;
  const Operand magnitude = t.compute({And, Type::U16}, shifted, number(0x7f00));
  const Operand scaled =
      t.compute({Mul, Type::F16}, t.compute({ShiftRight, Type::U16}, magnitude, number(1)),
                Operand::immediate(from_double(Type::F16, 256)));
  const Operand value = t.compute({CopySign, Type::F16}, shifted, scaled);
  return t.compute({Select, Type::U16}, Operand::immediate(canonical_nan(Type::F16)), value,
                   t.compare(Relation::Eq, Type::U16, magnitude, number(0x7f00)));
}

// From an f32, to the nearest finite value.
Operand to_tiny(Translator& t, const TinyFloat& tiny, Operand value) {
  using enum Opcode;
  const auto constant = [](double x) { return Operand::immediate(from_double(Type::F32, x)); };
  const int dropped = precision_of(Type::F32) - 1 - tiny.precision;
  const Operand magnitude =
      t.compute({Min, Type::F32}, t.compute({Abs, Type::F32}, value), constant(tiny.largest));
  // Adding 2^dropped times the value's power of two rounds it, and leaves its steps in the low
  // bits.
  const Operand least_normal = constant(std::ldexp(1, 1 - tiny.bias));
  const Operand power = t.compute(
      {Max}, t.compute({And}, magnitude, Operand::immediate(highest(Type::F32))), least_normal);
  const Operand sum = t.compute({Add, Type::F32}, magnitude,
                                t.compute({Mul, Type::F32}, power, constant(1 << dropped)));
  const Operand exponent =
      t.compute({ShiftRight}, t.compute({Sub}, power, least_normal), number(dropped));
  const Operand bits = t.compute({Add}, exponent, t.compute({And}, sum, number(0xff)));
  const Operand sign = t.compute({And}, t.compute({ShiftRight}, value, number(24)), number(0x80));
  const Operand with_sign = t.compute({Or}, bits, sign);
  return t.compute({Select}, number(0x7f), with_sign,
                   t.compare(Relation::Nan, Type::F32, value, value));
}

void convert_tiny(Translator& t, const TinyFloat& tiny) {
  const Format other = t.take_format();
  const bool narrows = t.take("satfinite");
  const bool halves = other.type == Type::F16 && other.lanes == 2;
  t.require(t.take("rn") && (halves || (narrows && other.whole() == Type::F32)));
  const bool relu = t.take("relu");
  t.expect_operands(halves ? 2 : 3);
  const Format bytes{Type::U8, 2};
  t.set((narrows ? bytes : other).whole(), over_lanes(t, narrows ? bytes : other, [&](int lane) {
          const Type type = narrows ? Type::F32 : Type::F16;
          Operand value;
          if (!narrows) {
            value = from_tiny(t, tiny, lane_of(t, bytes, t.source(1, Type::U16), lane));
          } else if (halves) {
            value = t.compute({Opcode::Convert, type, Type::F16},
                              lane_of(t, other, t.source(1, Type::U32), lane));
          } else {
            value = t.source(2 - lane, type);
          }
          if (relu) value = rectified(t, type, value);
          return narrows ? to_tiny(t, tiny, value) : value;
        }));
}

void convert(Translator& t) {
  if (t.take("pack")) return convert_and_pack(t);
  if (t.take("e4m3x2")) return convert_tiny(t, kE4M3);
  if (t.take("e5m2x2")) return convert_tiny(t, kE5M2);
  const Format format = t.take_format();
  const Type type = format.type;
  const Type from = t.take_type();
  t.require(type != Type::Pred && from != Type::Pred);
  t.require(format.lanes == 1 || (from == Type::F32 && is_float(type) && size_of(type) == 2));
  const Operation operation = take_conversion(t, type, from);
  const bool relu = is_float(type) && t.take("relu");
  const bool finite = is_float(type) && t.take("satfinite");
  t.expect_operands(1 + format.lanes);
  t.set(format.whole(), over_lanes(t, format, [&](int lane) {
          // The first source goes to the upper half.
          Operand value = t.compute(
              operation, t.source(format.lanes - lane, from),
              operation.opcode == Opcode::Add ? Operand::immediate(sign_bit(type)) : Operand{});
          if (relu) value = rectified(t, type, value);
          return finite ? within_finite(t, type, value) : value;
        }));
}

Operand lane_mask(Translator& t, std::string_view relation) {
  const auto shifted = [&](Bits bits) {
    return t.compute({Opcode::ShiftLeft}, Operand::immediate(bits), t.special(Special::Lane));
  };
  if (relation == "eq") return shifted(1);
  if (relation == "ge") return shifted(0xffffffff);
  if (relation == "gt") return shifted(0xfffffffe);
  if (relation == "lt") return t.compute({Opcode::Not}, shifted(0xffffffff));
  return relation == "le" ? t.compute({Opcode::Not}, shifted(0xfffffffe)) : Operand{};
}

// Clusters lie along x.
Operand cluster_register(Translator& t, std::string_view name) {
  const std::size_t axis = std::string_view("xyz").find(name.back());
  if (axis == std::string_view::npos || name.size() < 2 || name[name.size() - 2] != '.') return {};
  name.remove_suffix(2);
  if (name == "%cluster_ctaid") return axis == 0 ? t.special(Special::ClusterRank) : number(0);
  if (name == "%cluster_nctaid") return axis == 0 ? t.special(Special::ClusterSize) : number(1);
  if (name != "%clusterid" && name != "%nclusterid") return {};
  const Special first = name == "%clusterid" ? Special::BlockX : Special::GridDimX;
  const Operand blocks = t.special(static_cast<Special>(static_cast<std::size_t>(first) + axis));
  return axis == 0 ? t.compute({Opcode::Div}, blocks, t.special(Special::ClusterSize)) : blocks;
}

// What the driver sets up for cooperative groups.
Operand driver_register(Translator& t, std::string_view name) {
  if (name == "%reserved_smem_offset_1") {
    return t.hidden_variable(Hidden::ReservedShared, {.name = "reserved shared memory",
                                                      .size = kReservedSharedBytes,
                                                      .alignment = 16,
                                                      .initial = Bytes(1)});
  }
  if (name != "%envreg1" && name != "%envreg2") return {};
  t.program().cooperative = true;
  const Operand workspace = t.hidden_variable(
      Hidden::GridBarrier,
      {.name = "grid barrier", .space = Space::Global, .size = 8, .alignment = 8});
  return t.compute({Opcode::Unpack}, workspace, number(name == "%envreg1" ? 1 : 0));
}

// Time only has to move on, so that a loop which waits for it ends.
Operand clock_register(Translator& t, std::string_view name) {
  constexpr auto kNames = name_list("%clock", "%clock64", "%globaltimer", "%globaltimer_lo",
                                    "%clock_hi", "%globaltimer_hi");
  if (std::ranges::count(kNames, name) == 0) return {};
  const Register clock = t.hidden_register(Hidden::Clock, Type::U64);
  t.assign(clock, {Opcode::Add, Type::U64}, Operand::of(clock), number(kTicksBetweenReadings));
  return name.ends_with("_hi") ? t.compute({Opcode::Unpack}, Operand::of(clock), number(1))
                               : Operand::of(clock);
}

}  // namespace

Operand special_register(Translator& t, const Item& item, Type type) {
  const std::string_view name = item.text;
  if (type == Type::Pred && name == "%is_explicit_cluster") {
    if (t.program().required_cluster != 0) return number(1);
    return t.compare(Relation::Gt, Type::U32, t.special(Special::ClusterSize), number(1));
  }
  Operand value;
  if (const auto* known = std::ranges::find(kSpecialNames, name); known != kSpecialNames.end()) {
    value = t.special(static_cast<Special>(known - kSpecialNames.begin()));
  } else if (name.starts_with("%lanemask_")) {
    value = lane_mask(t, name.substr(name.find('_') + 1));
  }
  for (const auto family : {cluster_register, driver_register, clock_register}) {
    if (!value.present()) value = family(t, name);
  }
  if (value.present()) {
    if (!is_integer(type)) t.malformed(item, fmt::format("'{}' is an integer", name));
    return size_of(type) < 4 ? t.convert(type, Type::U32, value) : value;
  }
  constexpr auto kOthers =
      name_list("%tid", "%ntid", "%ctaid", "%nctaid", "%nwarpid", "%smid", "%nsmid", "%gridid",
                "%cluster", "%ncluster", "%pm", "%envreg", "%reserved_smem", "%total_smem",
                "%aggr_smem", "%current_graph");
  if (std::ranges::any_of(kOthers, [&](auto other) { return name.starts_with(other); })) {
    t.module().text.unsupported(name,
                                fmt::format("the special register '{}' is not supported", name));
  }
  t.malformed(item, fmt::format("'{}' is not declared", name));
}

std::span<const Rule> conversion_rules() {
  static constexpr auto kRules = std::to_array<Rule>({{"mov", move}, {"cvt", convert}});
  return kRules;
}

}  // namespace redfuzz::ptx
