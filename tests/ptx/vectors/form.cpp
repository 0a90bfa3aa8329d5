#include "form.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numbers>
#include <random>

#include "emit/ptx_names.hpp"
#include "model/text.hpp"
#include "read/read.hpp"
#include "sim/alu.hpp"

namespace redfuzz::vectors {
namespace {

constexpr int kEdges = 32;
using Edges = std::array<Bits, kEdges>;

Edges integer_edges(Type type) {
  const Bits sign = sign_bit(type);
  const Bits all = ~Bits{0};
  return {0,          1,
          2,          3,
          all,        all - 1,
          sign,       sign + 1,
          sign - 1,   sign - 2,
          sign / 2,   7,
          0x7f,       0x80,
          0xff,       0x100,
          0x801,      0x7fff,
          0x8000,     0xffff,
          0x10000,    0x7fffff,
          0x800000,   0x1000001,
          0x1000003,  0x7fffffff,
          0x80000000, 0xffffffff,
          all - 0x80, all - 0x8000,
          all / 3,    (Bits{1} << 53) + 1};
}

Edges float_edges(Type type) {
  const Bits least_normal = Bits{1} << (precision_of(type) - 1);
  const auto of = [&](double value) { return from_double(type, value); };
  const std::array positive{
      Bits{0},   Bits{1},    least_normal - 1, least_normal,      of(0.5),
      of(1) - 1, of(1),      of(1) + 1,        of(2.5),           of(255.5),
      of(65520), of(0x1p31), of(0x1p63),       highest(type) - 1, highest(type)};
  Edges edges{canonical_nan(type), lowest(type) + 1};
  for (std::size_t i = 0; i < positive.size(); ++i) {
    edges[2 + 2 * i] = positive[i];
    edges[3 + 2 * i] = positive[i] | sign_bit(type);
  }
  return edges;
}

// Raw bits, or values of like size, which cancel, carry and tie.
Bits random_value(Type type, std::mt19937_64& random) {
  const Bits bits = random();
  const Bits style = random();
  if (style % 3 == 0) return bits;
  const auto small = static_cast<std::int64_t>(bits) >> (style >> 8 & 63);
  if (!is_float(type)) return static_cast<Bits>(small);
  const int width = std::bit_width(static_cast<Bits>(small < 0 ? ~small : small));
  return from_double(type, std::ldexp(static_cast<double>(small),
                                      static_cast<int>(style >> 16 & 31) - 20 - width));
}

// `edge` is below kEdges, or else the value is random.
Bits value_of(std::string_view kind, ptx::Format format, std::size_t edge,
              std::mt19937_64& random) {
  constexpr Edges kCounts{0,  1,  2,   3,   4,   7,   8,   9,     15,         16,        17,
                          23, 24, 30,  31,  32,  33,  40,  47,    48,         56,        63,
                          64, 65, 127, 128, 255, 256, 257, 0x120, 0x80000000, 0xffffffff};
  if (kind == "count" || kind == "byte") {
    return (edge < kEdges ? kCounts[edge] : random() % 70) & (kind == "byte" ? 0xff : 0xffffffff);
  }
  if (kind == "lane") return edge < kEdges ? edge : random() % 32;
  if (kind == "angle")
    return from_double(Type::F32,
                       std::numbers::pi * (static_cast<double>(random() % 2001) / 1000 - 1));
  static const auto kEdgesByType = [] {
    std::vector<Edges> all;
    for (const Type type : all_of_enum<Type>())
      all.push_back(is_float(type) ? float_edges(type) : integer_edges(type));
    return all;
  }();
  Bits value = 0;
  for (int lane = 0; lane < format.lanes; ++lane) {
    const Type type = format.type;
    const Bits part =
        edge >= kEdges
            ? random_value(type, random)
            : kEdgesByType[static_cast<int>(type)][(edge + std::size_t{7} * lane) % kEdges];
    value |= (part & mask_of(type)) << 16 * lane;
  }
  return value;
}

std::string_view kind_of(std::string_view name) { return name.substr(2); }

}  // namespace

Form::Form(std::string text) : text_(std::move(text)) {
  for (const std::string_view word : split(text_, " ,;|!{}")) {
    if (word.size() < 3 || word[1] != '_' || std::ranges::count(names_, word, &Name::text) > 0)
      continue;
    const std::size_t result = std::string_view("dq").find(word[0]);
    const bool is_result = result != std::string_view::npos;
    const Name name{
        std::string(word),
        ptx::format_named(kind_of(word) == "angle" ? "f32" : kind_of(word)).value_or(ptx::Format{}),
        static_cast<int>(is_result ? result : std::string_view("abce").find(word[0])), is_result};
    if (is_result) result_formats_[result] = name.format;
    names_.push_back(name);
  }
}

std::string Form::ptx() const {
  std::string before;
  std::string after;
  for (const Name& name : names_) {
    // cvt keeps an 8-bit value in a wider register.
    const Type whole = name.format.whole();
    const Type held = size_of(whole) == 1 && whole != Type::Pred ? Type::U16 : whole;
    const std::string_view bits = ptx::spelling(ptx::kBitTypeNames, held);
    const int offset = 8 * name.slot;
    before += fmt::format(".reg .{} {};\n", bits, name.text);
    if (held == Type::Pred) {
      before += name.is_result
                    ? ""
                    : fmt::format("ld.global.b32 flag, [from+{}]; setp.ne.b32 {}, flag, 0;\n",
                                  offset, name.text);
      after += !name.is_result
                   ? ""
                   : fmt::format("selp.b32 flag, 1, 0, {}; st.global.b32 [to+{}], flag;\n",
                                 name.text, offset);
    } else if (name.is_result) {
      after += fmt::format("st.global.{} [to+{}], {};\n", bits, offset, name.text);
    } else {
      before += fmt::format("ld.global.{} {}, [from+{}];\n", bits, name.text, offset);
    }
  }
  return fmt::format(R"(.version 8.1
.target sm_90
.address_size 64
.visible .entry form(.param .u64 sources, .param .u64 results) {{
.reg .b32 tuple, flag;
.reg .b64 from, to;
mov.u32 tuple, %ctaid.x;
ld.param.u64 from, [sources]; mad.wide.u32 from, tuple, 32, from;
ld.param.u64 to, [results]; mad.wide.u32 to, tuple, 16, to;
{}{};
{}}}
)",
                     before, text_, after);
}

std::vector<Sources> Form::tuples() const {
  std::vector<Sources> tuples(kTuples);
  for (const Name& name : names_) {
    if (name.is_result) continue;
    std::mt19937_64 random(name.slot);
    for (std::size_t i = 0; i < tuples.size(); ++i) {
      const std::size_t edge = name.slot == 0 ? i : name.slot == 1 ? i + i / kEdges : random();
      tuples[i][name.slot] =
          value_of(kind_of(name.text), name.format,
                   i < std::size_t{kEdges} * kEdges ? edge % kEdges : kEdges, random);
    }
  }
  return tuples;
}

// The kernel has no branch or guard, and its accesses differ only in their offsets.
std::vector<Results> Form::simulated() const {
  using Lanes = std::vector<Bits>;
  const Program program = read_ptx({Language::Ptx, "form.ptx", ptx()}, "");
  const std::vector<Sources> sources = tuples();
  std::vector<Lanes> registers(program.registers.size());
  std::vector<Results> results(kTuples);
  const auto lanes_of = [&](Operand operand) {
    return operand.kind == Operand::Kind::InRegister ? registers[operand.value]
                                                     : Lanes(kTuples, operand.value);
  };
  for (const Instruction& at : program.code) {
    const Operation operation = at.operation;
    Lanes out(kTuples);
    if (is_pure(operation.opcode)) {
      lane_function(operation)(operation, out.data(), lanes_of(at.sources[0]).data(),
                               lanes_of(at.sources[1]).data(), lanes_of(at.sources[2]).data(),
                               lanes_of(at.sources[3]).data(), kTuples);
    } else if (at.space == Space::Global && operation.opcode == Opcode::Load) {
      for (int i = 0; i < kTuples; ++i)
        out[i] = sources[i][at.offset / 8] & mask_of(operation.type);
    } else if (operation.opcode == Opcode::Store) {
      const Lanes stored = lanes_of(at.sources[1]);
      for (int i = 0; i < kTuples; ++i)
        results[i][at.offset / 8] = stored[i] & mask_of(operation.type);
    }
    if (at.results[0] != kNoRegister) registers[at.results[0]] = std::move(out);
  }
  return results;
}

bool Form::is_approximate() const {
  return text_.find(".approx") != std::string::npos || text_.find(".full") != std::string::npos;
}

// The digest says whether an exact form agrees, and a few samples may show how it does not.
std::vector<int> Form::sampled_tuples() const {
  if (!is_approximate()) return {2, 109, 700, 1500, 2000};
  std::vector<int> sampled(96);
  for (int i = 0; i < std::ssize(sampled); ++i) sampled[i] = i < kEdges ? i : (i - kEdges + 1) * 31;
  return sampled;
}

Bits Form::comparable(const Results& results, int slot) const {
  const ptx::Format format = result_formats_[slot];
  if (!is_float(format.type)) return results[slot];
  Bits alike = 0;
  for (int lane = 0; lane < format.lanes; ++lane) {
    const Bits part = results[slot] >> 16 * lane & mask_of(format.type);
    alike |= (is_nan(format.type, part) ? canonical_nan(format.type) : part) << 16 * lane;
  }
  return alike;
}

// Within the loosest bound that PTX states for the type's approximations: 2^-20 for f32 and for
// the f64 forms that read only the upper word, 2^-11 for tanh, and two last places for 16 bits.
bool Form::is_close(Bits got, Bits recorded) const {
  const auto [type, lanes, untyped] = result_formats_[0];
  const bool absolute =
      text_.starts_with("sin") || text_.starts_with("cos") || text_.starts_with("lg2");
  const int good_bits = size_of(type) == 2          ? precision_of(type) - 2
                        : text_.starts_with("tanh") ? 11
                                                    : 19;
  for (int lane = 0; lane < lanes; ++lane) {
    const Bits x = got >> 16 * lane & mask_of(type);
    const Bits y = recorded >> 16 * lane & mask_of(type);
    if (x == y) continue;
    const double wanted = to_double(type, y);
    const double bound = std::ldexp(std::max(std::abs(wanted), absolute ? 1.0 : 0.0), -good_bits) +
                         2 * to_double(type, 1);
    if (!std::isfinite(wanted) || !(std::abs(to_double(type, x) - wanted) <= bound)) return false;
  }
  return true;
}

bool Form::agree(const Results& simulated, const Results& measured) const {
  if (is_approximate()) return is_close(comparable(simulated, 0), comparable(measured, 0));
  return comparable(simulated, 0) == comparable(measured, 0) &&
         comparable(simulated, 1) == comparable(measured, 1);
}

Recording Form::recording_of(const std::vector<Results>& results) const {
  Recording recording;
  for (const int tuple : sampled_tuples())
    recording.samples.push_back(comparable(results[tuple], 0));
  if (is_approximate()) return recording;
  for (const Results& tuple : results) {
    for (int slot = 0; slot < 2; ++slot) {
      recording.digest =
          (std::rotl(recording.digest, 29) + comparable(tuple, slot) + 1) * 0x9e3779b97f4a7c15;
    }
  }
  return recording;
}

std::string Form::disagreement(const std::vector<Results>& results,
                               const Recording& recording) const {
  const Recording own = recording_of(results);
  if (own.samples.size() != recording.samples.size())
    return "the recording has another number of samples";
  for (std::size_t i = 0; i < own.samples.size(); ++i) {
    const Bits got = own.samples[i];
    if (is_approximate() ? is_close(got, recording.samples[i]) : got == recording.samples[i])
      continue;
    const Sources sources = tuples()[sampled_tuples()[i]];
    return fmt::format("for {:#x}, {:#x}, {:#x} and {:#x} the GPU gave {:#x}, not {:#x}",
                       sources[0], sources[1], sources[2], sources[3], recording.samples[i], got);
  }
  return own.digest == recording.digest ? "" : "the digest of all results differs";
}

}  // namespace redfuzz::vectors
