// Logic, shifts and bit fields.
#include "emit/ptx_names.hpp"
#include "read/ptx/translator.hpp"

namespace redfuzz::ptx {
namespace {

Type take_integer_type(Translator& t, int least_size, int most_size = 8) {
  const Type type = t.take_type();
  t.require(is_integer(type) && size_of(type) >= least_size && size_of(type) <= most_size);
  return type;
}

Operand from_operands(Translator& t, Operation operation) {
  const int count = source_count(operation.opcode);
  t.expect_operands(count + 1);
  std::array<Operand, 4> sources{};
  for (int i = 0; i < count; ++i) sources[i] = t.source(i + 1, source_type(operation, i));
  return t.compute(operation, sources[0], sources[1], sources[2], sources[3]);
}

template <Opcode Code>
void logic(Translator& t) {
  const Type type = t.take("pred") ? Type::Pred : take_integer_type(t, 2);
  t.set(type, from_operands(t, {Code, type}));
}

template <Opcode Code, int LeastSize>
void on_integer(Translator& t) {
  const Operation operation{Code, take_integer_type(t, LeastSize)};
  t.set(operation.result_type(), from_operands(t, operation));
}

void logical_not(Translator& t) {
  const Type type = take_integer_type(t, 2);
  t.expect_operands(2);
  t.set(type, t.compute({Opcode::Select, type}, number(1), number(0),
                        t.compare(Relation::Eq, type, t.source(1, type), number(0))));
}

void find_high_bit(Translator& t) {
  const bool as_shift = t.take("shiftamt");
  const Type type = take_integer_type(t, 4);
  const Operand position = from_operands(t, {Opcode::FindHighBit, type});
  if (!as_shift) return t.set(Type::U32, position);
  const Operand shift = t.compute({Opcode::Sub}, number(8 * size_of(type) - 1), position);
  t.set(Type::U32, t.compute({Opcode::Select}, position, shift,
                             t.compare(Relation::Lt, Type::I32, position, number(0))));
}

bool take_clamp(Translator& t) {
  const bool clamp = t.take("clamp");
  t.require(clamp || t.take("wrap"));
  return clamp;
}

// A count of bits, as .clamp or .wrap limits it.
Operand bit_count(Translator& t, int index, bool clamp) {
  return t.compute({clamp ? Opcode::Min : Opcode::And}, t.source(index, Type::U32),
                   number(clamp ? 32 : 31));
}

void funnel_shift(Translator& t) {
  const bool left = t.take("l");
  t.require((left || t.take("r")) && t.take("b32"));
  Operation operation{left ? Opcode::FunnelLeft : Opcode::FunnelRight};
  if (take_clamp(t)) operation.flags = Saturate;
  t.set(Type::U32, from_operands(t, operation));
}

void bit_mask(Translator& t) {
  const bool clamp = take_clamp(t);
  t.require(t.take("b32"));
  t.expect_operands(3);
  const Operand position = bit_count(t, 1, clamp);
  t.set(Type::U32, t.compute({Opcode::BitInsert}, number(0xffffffff), number(0), position,
                             bit_count(t, 2, clamp)));
}

void extend_field(Translator& t) {
  const bool clamp = take_clamp(t);
  const Type type = take_integer_type(t, 4, 4);
  t.expect_operands(3);
  const Operand whole = t.source(1, type);
  t.set(type, t.compute({Opcode::BitExtract, type}, whole, number(0), bit_count(t, 2, clamp)));
}

void permute(Translator& t) {
  // The default mode's selectors for each value of the low two bits, the last one first.
  constexpr std::array<Bits, 6> kSelectors{0x6543'5432'4321'3210, 0x0123'7012'6701'5670,
                                           0x3333'2222'1111'0000, 0x3333'3222'3211'3210,
                                           0x3210'2210'1110'0000, 0x3232'1010'3232'1010};
  const auto mode = t.take_one<std::size_t>(name_list("f4e", "b4e", "rc8", "ecl", "ecr", "rc16"));
  t.require(t.take("b32"));
  if (!mode) return t.set(Type::U32, from_operands(t, {Opcode::Permute}));
  t.expect_operands(4);
  const std::array bytes{t.source(1, Type::U32), t.source(2, Type::U32)};
  const Operand selectors =
      t.compute({Opcode::Unpack, Type::U16}, Operand::immediate(kSelectors[*mode]),
                t.compute({Opcode::And}, t.source(3, Type::U32), number(3)));
  t.set(Type::U32, t.compute({Opcode::Permute}, bytes[0], bytes[1], selectors));
}

// The function of `inputs` whose truth table is `table`; the first input selects its upper half.
Operand from_truth_table(Translator& t, std::span<const Operand> inputs, Bits table) {
  const int rows = 1 << inputs.size();
  if (table == 0 || table == low_bits(rows)) return number(table == 0 ? 0 : 0xffffffff);
  const Bits all = low_bits(rows / 2);
  const Bits if_clear = table & all;
  const Bits if_set = table >> rows / 2;
  const auto rest = [&](Bits half) { return from_truth_table(t, inputs.subspan(1), half); };
  if (if_clear == if_set) return rest(if_clear);
  if (if_clear == 0)
    return if_set == all ? inputs[0] : t.compute({Opcode::And}, inputs[0], rest(if_set));
  if (if_set == all) return t.compute({Opcode::Or}, inputs[0], rest(if_clear));
  if (if_set == (if_clear ^ all)) return t.compute({Opcode::Xor}, inputs[0], rest(if_clear));
  const Operand where_set = t.compute({Opcode::And}, inputs[0], rest(if_set));
  const Operand inverse = t.compute({Opcode::Not}, inputs[0]);
  return t.compute({Opcode::Or}, where_set, t.compute({Opcode::And}, inverse, rest(if_clear)));
}

void three_way_logic(Translator& t) {
  t.require(t.take("b32"));
  t.expect_operands(5);
  if (t.operand(4).kind != Item::Kind::Integer) t.malformed(t.operand(4), "expected a constant");
  const std::array inputs{t.source(1, Type::U32), t.source(2, Type::U32), t.source(3, Type::U32)};
  t.set(Type::U32, from_truth_table(t, inputs, t.operand(4).value & 0xff));
}

// fns: the offset-th set bit of the mask, counting from the base up or, if negative, down.
void find_nth_set(Translator& t) {
  using enum Opcode;
  t.require(t.take("b32"));
  t.expect_operands(4);
  const auto [mask, base, offset] =
      std::array{t.source(1, Type::U32), t.source(2, Type::U32), t.source(3, Type::I32)};
  const Operand down = t.compare(Relation::Lt, Type::I32, offset, number(0));
  const auto mirrored = [&](Operand position) {
    return t.compute({Select}, t.compute({Sub}, number(31), position), position, down);
  };
  const Operand start = mirrored(base);
  Operand bits = t.compute({ShiftRight},
                           t.compute({Select}, t.compute({BitReverse}, mask), mask, down), start);
  // An offset of 0 asks about the base alone.
  const Operand only_base = t.compare(Relation::Eq, Type::U32, offset, number(0));
  bits = t.compute({Select}, t.compute({And}, bits, number(1)), bits, only_base);
  const Operand wanted = t.compute({Max}, t.compute({Abs, Type::I32}, offset), number(1));
  // The longest run of low bits that holds too few.
  Operand length = number(0);
  for (int step = 16; step > 0; step /= 2) {
    const Operand longer = t.compute({Add}, length, number(step));
    const Operand held = t.compute({PopCount}, t.compute({BitExtract}, bits, number(0), longer));
    length = t.compute({Select}, longer, length, t.compare(Relation::Lt, Type::U32, held, wanted));
  }
  const Operand position = mirrored(t.compute({Add}, start, length));
  const Operand found = t.compare(Relation::Ge, Type::U32, t.compute({PopCount}, bits), wanted);
  t.set(Type::U32, t.compute({Select}, position, number(0xffffffff), found));
}

}  // namespace

std::span<const Rule> bit_rules() {
  using enum Opcode;
  static constexpr auto kRules = std::to_array<Rule>({
      {"and", logic<And>},
      {"or", logic<Or>},
      {"xor", logic<Xor>},
      {"not", logic<Not>},
      {"cnot", logical_not},
      {"lop3", three_way_logic},
      {"shl", on_integer<ShiftLeft, 2>},
      {"shr", on_integer<ShiftRight, 2>},
      {"shf", funnel_shift},
      {"popc", on_integer<PopCount, 4>},
      {"clz", on_integer<LeadingZeros, 4>},
      {"brev", on_integer<BitReverse, 4>},
      {"bfe", on_integer<BitExtract, 4>},
      {"bfi", on_integer<BitInsert, 4>},
      {"bfind", find_high_bit},
      {"fns", find_nth_set},
      {"bmsk", bit_mask},
      {"szext", extend_field},
      {"prmt", permute},
  });
  return kRules;
}

}  // namespace redfuzz::ptx
