#include <bit>
#include <stdexcept>

#include "sim/alu_bits.hpp"

namespace redfuzz::alu {
namespace {

__extension__ using Wide = __int128;
__extension__ using UnsignedWide = unsigned __int128;

Wide value_of(Type type, Bits x) {
  return is_signed(type) ? Wide{sign_extend(type, x)} : Wide{x & mask_of(type)};
}

Bits clamp_to(Type type, Wide value) {
  return static_cast<Bits>(
      std::clamp(value, value_of(type, lowest(type)), value_of(type, highest(type))));
}

// PTX leaves division by zero to the machine; an H100 sets every bit.
Bits divide(Operation operation, Bits a, Bits b) {
  const Format type(operation.type);
  a = type.extend(a);
  b = type.extend(b);
  const bool quotient = operation.opcode == Opcode::Div;
  if (b == 0) return ~Bits{0};
  if (type.bias == 0) return quotient ? a / b : a % b;
  if (b == ~Bits{0}) return quotient ? -a : 0;
  const auto x = static_cast<std::int64_t>(a);
  const auto y = static_cast<std::int64_t>(b);
  return static_cast<Bits>(quotient ? x / y : x % y);
}

Bits reverse_bits(Bits x, int width) {
  Bits reversed = 0;
  for (int bit = 0; bit < width; ++bit) reversed = reversed << 1 | (x >> bit & 1);
  return reversed;
}

Bits extract_bits(const Format& type, Bits a, int position, int length) {
  if (length == 0) return 0;
  const int kept = std::clamp(type.width - position, 0, length);
  const Bits field = kept == 0 ? 0 : a >> position & low_bits(kept);
  const int top = std::min(position + length, type.width) - 1;
  return type.bias != 0 && (a >> top & 1) != 0 ? field | ~low_bits(kept) : field;
}

Bits insert_bits(Bits field, Bits into, int position, int length) {
  if (position >= 64) return into;
  const Bits mask = low_bits(length) << position;
  return (into & ~mask) | (field << position & mask);
}

Bits permute_bytes(Bits bytes, Bits selectors) {
  Bits result = 0;
  for (int i = 0; i < 4; ++i) {
    const Bits selector = selectors >> 4 * i;
    const Bits byte = bytes >> 8 * (selector & 7) & 0xff;
    result |= ((selector & 8) != 0 ? (byte >> 7) * 0xff : byte) << 8 * i;
  }
  return result;
}

Bits unmasked_result(Operation operation, Bits a, Bits b, Bits c, Bits d) {
  const Type type = operation.type;
  const Format format(type);
  const auto byte = [](Bits x) { return static_cast<int>(x & 0xff); };
  const Bits pair = b << 32 | (a & 0xffffffff);
  const Bits funnel = operation.has(Saturate) ? std::min<Bits>(c & 0xffffffff, 32) : c & 31;
  switch (operation.opcode) {
    case Opcode::Add: return clamp_to(type, value_of(type, a) + value_of(type, b));
    case Opcode::Sub: return clamp_to(type, value_of(type, a) - value_of(type, b));
    case Opcode::Convert: return clamp_to(type, value_of(operation.from, a));
    case Opcode::MulHigh:
      return static_cast<Bits>(static_cast<UnsignedWide>(value_of(type, a)) *
                                   static_cast<UnsignedWide>(value_of(type, b)) >>
                               format.width);
    case Opcode::Div:
    case Opcode::Rem: return divide(operation, a, b);
    case Opcode::PopCount: return std::popcount(a & format.mask);
    case Opcode::LeadingZeros: return format.width - std::bit_width(a & format.mask);
    case Opcode::FindHighBit:
      return Bits{0} + std::bit_width(((a & format.bias) != 0 ? ~a : a) & format.mask) - 1;
    case Opcode::BitReverse: return reverse_bits(a, format.width);
    case Opcode::BitExtract: return extract_bits(format, a, byte(b), byte(c));
    case Opcode::BitInsert: return insert_bits(a, b, byte(c), byte(d));
    case Opcode::Permute: return permute_bytes(pair, c);
    case Opcode::FunnelLeft: return pair << funnel >> 32;
    case Opcode::FunnelRight: return pair >> funnel;
    default: throw std::logic_error("not a rare integer operation");
  }
}

}  // namespace

Bits rare_integer_result(Operation operation, Bits a, Bits b, Bits c, Bits d) {
  return unmasked_result(operation, a, b, c, d) & mask_of(operation.result_type());
}

}  // namespace redfuzz::alu
