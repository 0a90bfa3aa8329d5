// Integer and float arithmetic, comparison and selection.
#include "emit/ptx_names.hpp"
#include "read/ptx/translator.hpp"

namespace redfuzz::ptx {
namespace {

constexpr Type twice_as_wide(Type type) { return static_cast<Type>(static_cast<int>(type) + 2); }

Format take_number_format(Translator& t) {
  const Format format = t.take_format();
  t.require(!format.untyped && size_of(format.type) > 1);
  return format;
}

// `finish` gets each lane's sources, which are the operands from the second on.
template <class Finish>
void lane_by_lane(Translator& t, Format format, int count, Finish finish) {
  t.expect_operands(count + 1);
  std::array<Operand, 3> whole{};
  for (int i = 0; i < count; ++i) whole[i] = t.source(i + 1, format.whole());
  t.set(format.whole(), over_lanes(t, format, [&](int lane) {
          std::array<Operand, 3> parts{};
          for (int i = 0; i < count; ++i) parts[i] = lane_of(t, format, whole[i], lane);
          return finish(parts[0], parts[1], parts[2]);
        }));
}

void apply(Translator& t, Format format, Operation operation) {
  lane_by_lane(t, format, source_count(operation.opcode),
               [&](Operand a, Operand b, Operand c) { return t.compute(operation, a, b, c); });
}

void approximate(Translator& t, Format format, Operation operation) {
  const Type type = format.type;
  lane_by_lane(t, format, source_count(operation.opcode), [&](Operand a, Operand b, Operand /*c*/) {
    if (type == Type::F64 && operation.has(FlushSubnormals)) {
      a = t.compute({Opcode::And, type}, a,
                    Operand::immediate(~low_bits(32)));  // it reads one word
    } else if (operation.opcode == Opcode::Div) {
      // It multiplies by a reciprocal, which is zero where it would be subnormal.
      const Operand huge = t.compare(Relation::Gt, type, t.compute({Opcode::Abs, type}, b),
                                     Operand::immediate(from_double(type, 0x1p126)));
      b = t.compute({Opcode::Select, type},
                    t.compute({Opcode::CopySign, type}, b, Operand::immediate(highest(type))), b,
                    huge);
    }
    return t.compute(operation, a, b);
  });
}

void float_arithmetic(Translator& t, Opcode opcode, Format format) {
  Operation operation{opcode, format.type};
  const auto rounding = t.take_one<Rounding>(kRoundingNames);
  operation.rounding = rounding.value_or(Rounding::Nearest);
  operation.flags = t.take_flag("ftz", FlushSubnormals) | t.take_flag("sat", Saturate);
  if (!rounding) {
    operation.flags |= Inexact;
    if (opcode > Opcode::MulAdd && t.take("approx")) return approximate(t, format, operation);
    t.require(opcode < Opcode::MulAdd || (opcode == Opcode::Div && t.take("full")));
  }
  if (format.type == Type::F64)
    operation.flags &= ~FlushSubnormals;  // rcp.rn takes it, to no effect
  if (opcode != Opcode::MulAdd || !t.take("relu")) return apply(t, format, operation);
  lane_by_lane(t, format, 3, [&](Operand a, Operand b, Operand c) {
    return rectified(t, format.type, t.compute(operation, a, b, c));
  });
}

template <Opcode Code>
void float_function(Translator& t) {
  const Format format = t.take_format();
  t.require(is_float(format.type));
  float_arithmetic(t, Code, format);
}

// a + b or a - b, with the carry or borrow that add.cc, addc and their like pass along.
void with_carry(Translator& t, Opcode opcode, Type type, Operand a, Operand b, bool carries_out) {
  type = register_type(type);
  const Register carry = t.hidden_register(Hidden::Carry, Type::Pred);
  Operand overflowed;
  const auto step = [&](Operand x, Operand y) {
    const Operand result = t.compute({opcode, type}, x, y);
    if (!carries_out) return result;
    const Operand wrapped = t.compare(Relation::Lt, type, opcode == Opcode::Add ? result : x, y);
    overflowed =
        overflowed.present() ? t.compute({Opcode::Or, Type::Pred}, overflowed, wrapped) : wrapped;
    return result;
  };
  Operand result = step(a, b);
  if (t.name().ends_with('c')) {
    result =
        step(result, t.compute({Opcode::Select, type}, number(1), number(0), Operand::of(carry)));
  }
  t.set(type, result);
  if (carries_out) t.assign(carry, {Opcode::Move, Type::Pred}, overflowed);
}

template <Opcode Code>
void add_or_subtract(Translator& t) {
  const Format format = take_number_format(t);
  const bool carries_in = t.name().ends_with('c');
  if (is_float(format.type) && !carries_in) return float_arithmetic(t, Code, format);
  const bool carries_out = t.take("cc");
  if (!carries_in && !carries_out) {
    return apply(t, format,
                 {.opcode = Code, .type = format.type, .flags = t.take_flag("sat", Saturate)});
  }
  t.require(is_integer(format.type) && format.lanes == 1);
  t.expect_operands(3);
  const Operand a = t.source(1, format.type);
  with_carry(t, Code, format.type, a, t.source(2, format.type), carries_out);
}

void multiply_wide(Translator& t, Type type, bool adds) {
  t.require(size_of(type) < 8);
  t.expect_operands(adds ? 4 : 3);
  const Type wide = twice_as_wide(type);
  const Operand a = t.convert(wide, type, t.source(1, type));
  const Operand b = t.convert(wide, type, t.source(2, type));
  t.set(wide, adds ? t.compute({Opcode::MulAdd, wide}, a, b, t.source(3, wide))
                   : t.compute({Opcode::Mul, wide}, a, b));
}

// mul, mad, madc, mul24 and mad24.
void multiply(Translator& t) {
  const bool adds = t.name().starts_with("mad");
  const bool plain = t.name().size() == 3;
  const Format format = take_number_format(t);
  const Type type = format.type;
  if (is_float(type) && plain)
    return float_arithmetic(t, adds ? Opcode::MulAdd : Opcode::Mul, format);
  t.require(is_integer(type) && format.lanes == 1);
  if (plain && t.take("wide")) return multiply_wide(t, type, adds);
  const bool high = t.take("hi");
  t.require(high || t.take("lo"));
  const bool carries_out = adds && t.take("cc");
  if (plain && !high && !carries_out)
    return apply(t, format, {adds ? Opcode::MulAdd : Opcode::Mul, type});

  const std::uint8_t saturate = adds && high && !carries_out ? t.take_flag("sat", Saturate) : 0;
  t.expect_operands(adds ? 4 : 3);
  const std::array factors{t.source(1, type), t.source(2, type)};
  Operand product;
  if (t.name().ends_with("24")) {
    t.require(size_of(type) == 4);
    const Type wide = twice_as_wide(type);
    const auto low_24 = [&](Operand x) {
      return t.convert(wide, type, t.compute({Opcode::BitExtract, type}, x, number(0), number(24)));
    };
    const Operand a = low_24(factors[0]);
    product = t.compute({Opcode::Mul, wide}, a, low_24(factors[1]));
    product = t.convert(type, wide,
                        t.compute({Opcode::ShiftRight, wide}, product, number(high ? 16 : 0)));
  } else {
    product = t.compute({high ? Opcode::MulHigh : Opcode::Mul, type}, factors[0], factors[1]);
  }
  if (!adds) return t.set(type, product);
  const Operand addend = t.source(3, type);
  if (carries_out || t.name() == "madc")
    return with_carry(t, Opcode::Add, type, product, addend, carries_out);
  t.set(type, t.compute({.opcode = Opcode::Add, .type = type, .flags = saturate}, product, addend));
}

template <Opcode Code>
void divide(Translator& t) {
  const Format format = take_number_format(t);
  if (is_float(format.type) && Code == Opcode::Div) return float_arithmetic(t, Code, format);
  t.require(is_integer(format.type));
  apply(t, format, {Code, format.type});
}

template <Opcode Code>
void change_sign(Translator& t) {
  const Format format = take_number_format(t);
  Operation operation{Code, format.type};
  if (is_float(format.type)) operation.flags = t.take_flag("ftz", FlushSubnormals);
  apply(t, format, operation);
}

void copy_sign(Translator& t) {
  const Format format = t.take_format();
  t.require(is_float(format.type));
  apply(t, format, {Opcode::CopySign, format.type});
}

template <Opcode Code>
void extreme(Translator& t) {
  const Format format = take_number_format(t);
  const Type type = format.type;
  Operation operation{Code, type};
  if (is_float(type))
    operation.flags = t.take_flag("ftz", FlushSubnormals) | t.take_flag("NaN", PropagateNan);
  const bool relu = is_signed(type) && t.take("relu");
  const bool magnitudes = is_float(type) && t.take("abs");
  const bool xor_sign = magnitudes && t.take("xorsign");
  const int count = t.expect_operands(3, type == Type::F32 && !xor_sign ? 4 : 3) - 1;
  lane_by_lane(t, format, count, [&](Operand a, Operand b, Operand c) {
    const auto compared = [&](Operand x) {
      return magnitudes ? t.compute({Opcode::Abs, type}, x) : x;
    };
    const Operand first = compared(a);
    Operand result = t.compute(operation, first, compared(b));
    if (c.present()) result = t.compute(operation, result, compared(c));
    if (relu) return rectified(t, type, result);
    if (!xor_sign) return result;
    const Operand with_sign =
        t.compute({Opcode::CopySign, type}, t.compute({Opcode::Xor, type}, a, b), result);
    return t.compute({Opcode::Select, type}, result, with_sign,
                     t.compare(Relation::Nan, type, result, result));
  });
}

void sum_of_differences(Translator& t) {
  const Format format = take_number_format(t);
  const Type type = format.type;
  t.require(is_integer(type));
  lane_by_lane(t, format, 3, [&](Operand a, Operand b, Operand c) {
    const Operand larger = t.compute({Opcode::Max, type}, a, b);
    const Operand distance =
        t.compute({Opcode::Sub, type}, larger, t.compute({Opcode::Min, type}, a, b));
    return t.compute({Opcode::Add, type}, distance, c);
  });
}

Type take_word_type(Translator& t) {
  const Type type = t.take_type();
  t.require(type == Type::I32 || type == Type::U32);
  return type;
}

// One `size`-byte part of a 32-bit operand, extended as `type` says.
Operand widened_part(Translator& t, int operand, Type type, int index, int size) {
  const Type narrow = is_signed(type) ? signed_of_size(size) : unsigned_of_size(size);
  const Operand whole = t.source(operand, Type::U32);
  return t.convert(type, narrow,
                   whole.kind == Operand::Kind::Immediate
                       ? Operand::immediate(whole.value >> 8 * size * index)
                       : t.compute({Opcode::Unpack, narrow}, whole, number(index)));
}

// vabsdiff2 and vabsdiff4, the only video instructions that the CUDA intrinsics still use.
void packed_differences(Translator& t) {
  const int size = t.name().ends_with('4') ? 1 : 2;
  take_word_type(t);
  const std::array types{take_word_type(t), take_word_type(t)};
  const bool adds = t.take("add");
  t.expect_operands(4);
  Operand result = adds ? t.source(3, Type::U32) : number(0);
  for (int i = 0; i < 4 / size; ++i) {
    const Operand a = widened_part(t, 1, types[0], i, size);
    const Operand b = widened_part(t, 2, types[1], i, size);
    const Operand distance =
        b == number(0) && !is_signed(types[0])
            ? a
            : t.compute({Opcode::Abs, Type::I32}, t.compute({Opcode::Sub}, a, b));
    result = adds ? t.compute({Opcode::Add}, result, distance)
                  : t.compute({Opcode::BitInsert}, distance, result,
                              number(std::int64_t{8} * size * i), number(std::int64_t{8} * size));
  }
  t.set(Type::U32, result);
}

// dp4a and dp2a.
void dot_product(Translator& t) {
  const int terms = t.name() == "dp4a" ? 4 : 2;
  const bool high = terms == 2 && t.take("hi");
  t.require(terms == 4 || high || t.take("lo"));
  const std::array types{take_word_type(t), take_word_type(t)};
  t.expect_operands(4);
  Operand total = t.source(3, Type::U32);
  for (int i = 0; i < terms; ++i) {
    const Operand a = widened_part(t, 1, types[0], i, 4 / terms);
    const Operand b = widened_part(t, 2, types[1], high ? i + 2 : i, 1);
    // Multiplying by ones is how bytes get summed, and the proof wants to see a plain sum.
    const Operand product = b == number(1)   ? a
                            : a == number(1) ? b
                                             : t.compute({Opcode::Mul, Type::I32}, a, b);
    total = t.compute({Opcode::Add, Type::I32}, total, product);
  }
  t.set(Type::U32, total);
}

// What set and setp share: a comparison, and perhaps a predicate to combine it with.
class Comparison {
 public:
  Comparison(Translator& t, Format format)
      : t_(t), format_(format), operation_{Opcode::Compare, format.type} {
    constexpr auto kUnsignedNames = name_list("", "lo", "", "ls", "hi", "", "hs");
    t.require(size_of(format.type) > 1);
    auto relation = t.take_one<Relation>(kRelationNames);
    if (!relation) {
      t.require(is_integer(format.type));
      relation = t.need_one<Relation>(kUnsignedNames);
      operation_.type = register_type(format.type);
    }
    operation_.relation = *relation;
    t.require(is_float(format.type) || *relation <= Relation::Ge);
    if (is_float(format.type)) operation_.flags = t.take_flag("ftz", FlushSubnormals);
    joiner_ = t.take("and")   ? Opcode::And
              : t.take("or")  ? Opcode::Or
              : t.take("xor") ? Opcode::Xor
                              : Opcode::Move;
    t.expect_operands(joiner_ == Opcode::Move ? 3 : 4);
    a_ = t.source(1, format.whole());
    b_ = t.source(2, format.whole());
  }

  Operand of_lane(int lane) const {
    const Operand a = lane_of(t_, format_, a_, lane);
    return t_.compute(operation_, a, lane_of(t_, format_, b_, lane));
  }
  Operand joined(Operand test) const {
    return joiner_ == Opcode::Move
               ? test
               : t_.compute({joiner_, Type::Pred}, test, t_.source(3, Type::Pred));
  }

 private:
  Translator& t_;
  Format format_;
  Operation operation_;
  Opcode joiner_ = Opcode::Move;
  Operand a_, b_;
};

void set_predicate(Translator& t) {
  const Format format = t.take_format();
  const Comparison comparison(t, format);
  if (t.operand(0).kind != Item::Kind::Pair && format.lanes == 1) {
    return t.set(Type::Pred, comparison.joined(comparison.of_lane(0)));
  }
  if (t.operand(0).kind != Item::Kind::Pair)
    t.malformed(t.operand(0), "expected two predicates, as in p|q");
  // The first result may be the guard, which the second still needs.
  t.unguarded([&] {
    const Operand first = comparison.of_lane(0);
    const Operand second = comparison.joined(
        format.lanes == 2 ? comparison.of_lane(1) : t.compute({Opcode::Not, Type::Pred}, first));
    t.set(t.operand(0).members()[0], Type::Pred, comparison.joined(first));
    t.set(t.operand(0).members()[1], Type::Pred, second);
  });
}

void set_number(Translator& t) {
  Format result = t.take_format();
  const Format format = t.take_format();
  if (format.lanes == 2 && is_integer(result.type) && size_of(result.type) == 4)
    result = {Type::U16, 2};
  t.require(result.lanes == format.lanes && result.type != Type::Pred);
  const Comparison comparison(t, format);
  const Bits truth = is_float(result.type) ? from_double(result.type, 1) : mask_of(result.type);
  t.set(result.whole(), over_lanes(t, result, [&](int lane) {
          return t.compute({Opcode::Select, result.type}, Operand::immediate(truth), number(0),
                           comparison.joined(comparison.of_lane(lane)));
        }));
}

void select(Translator& t) {
  const Type type = t.take_type();
  t.require(size_of(type) > 1);
  Operation test{.opcode = Opcode::Compare, .relation = Relation::Ge};
  const bool by_sign = t.name() == "slct";
  if (by_sign) {
    test.type = t.take_type();
    t.require(test.type == Type::I32 || test.type == Type::F32);
    if (test.type == Type::F32) test.flags = t.take_flag("ftz", FlushSubnormals);
  }
  t.expect_operands(4);
  const std::array sources{
      t.source(1, type), t.source(2, type),
      by_sign ? t.compute(test, t.source(3, test.type), number(0)) : t.source(3, Type::Pred)};
  t.set(type, t.compute({Opcode::Select, type}, sources[0], sources[1], sources[2]));
}

void test_property(Translator& t) {
  enum class Property : std::uint8_t { Finite, Infinite, Number, NotANumber, Normal, Subnormal };
  const auto property = t.need_one<Property>(
      name_list("finite", "infinite", "number", "notanumber", "normal", "subnormal"));
  const Type type = t.take_type();
  t.require(is_float(type));
  t.expect_operands(2);
  const Operand magnitude = t.compute({Opcode::Abs, type}, t.source(1, type));
  const auto is = [&](Relation relation, Bits bound) {
    return t.compare(relation, type, magnitude, Operand::immediate(bound));
  };
  constexpr std::array kAgainstInfinity{Relation::Lt, Relation::Eq, Relation::Num, Relation::Nan};
  if (property < Property::Normal) {
    return t.set(Type::Pred, is(kAgainstInfinity[static_cast<int>(property)], highest(type)));
  }
  const Operand small = is(Relation::Lt, Bits{1} << (precision_of(type) - 1));
  const Operand subnormal = t.compute({Opcode::And, Type::Pred}, small, is(Relation::Gt, 0));
  // PTX counts the zeros as normal.
  t.set(Type::Pred,
        property == Property::Subnormal
            ? subnormal
            : t.compute({Opcode::Xor, Type::Pred}, is(Relation::Lt, highest(type)), subnormal));
}

}  // namespace

Operand lane_of(Translator& t, Format format, Operand whole, int lane) {
  return format.lanes == 1 ? whole : t.compute({Opcode::Unpack, format.type}, whole, number(lane));
}

Operand rectified(Translator& t, Type type, Operand value) {
  Operation larger{Opcode::Max, type};
  if (is_float(type)) larger.flags = PropagateNan;
  return t.compute(larger, value, number(0));
}

std::span<const Rule> arithmetic_rules() {
  using enum Opcode;
  static constexpr auto kRules = std::to_array<Rule>({
      {"add", add_or_subtract<Add>},
      {"addc", add_or_subtract<Add>},
      {"sub", add_or_subtract<Sub>},
      {"subc", add_or_subtract<Sub>},
      {"mul", multiply},
      {"mad", multiply},
      {"madc", multiply},
      {"mul24", multiply},
      {"mad24", multiply},
      {"div", divide<Div>},
      {"rem", divide<Rem>},
      {"neg", change_sign<Neg>},
      {"abs", change_sign<Abs>},
      {"copysign", copy_sign},
      {"min", extreme<Min>},
      {"max", extreme<Max>},
      {"sad", sum_of_differences},
      {"vabsdiff2", packed_differences},
      {"vabsdiff4", packed_differences},
      {"dp4a", dot_product},
      {"dp2a", dot_product},
      {"fma", float_function<MulAdd>},
      {"sqrt", float_function<Sqrt>},
      {"rsqrt", float_function<ReciprocalSqrt>},
      {"rcp", float_function<Reciprocal>},
      {"ex2", float_function<Exp2>},
      {"lg2", float_function<Log2>},
      {"sin", float_function<Sin>},
      {"cos", float_function<Cos>},
      {"tanh", float_function<Tanh>},
      {"setp", set_predicate},
      {"set", set_number},
      {"selp", select},
      {"slct", select},
      {"testp", test_property},
  });
  return kRules;
}

}  // namespace redfuzz::ptx
