// MLIR's gpu.all_reduce and gpu.subgroup_reduce, through mlir-opt.
#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <cstdlib>

#include "model/error.hpp"
#include "model/text.hpp"
#include "model/validity.hpp"
#include "process/process.hpp"
#include "serve.hpp"

namespace redfuzz::adapter {
namespace {

// What the test pass that expands subgroup_reduce to shuffles takes a subgroup to be.
constexpr int kShuffleLanes = 32;

constexpr const char* kDeclaration = R"({
  "batch": 16,
  "supports": {
    "op": ["sum", "max", "min", "prod", "and", "or", "xor"],
    "type": "any", "block": "any", "target": "any", "reduce": ["xyz"],
    "context": ["alone", "back-to-back", "loop"]},
  "contract": {"nan": "any", "result": "any"},
  "knobs": {
    "form": ["all-reduce", "all-reduce-region", "subgroup-shuffles", "subgroup-native"],
    "cluster_size": [1, 2, 4, 8, 16, 32, 64],
    "cluster_stride": [1, 2, 4, 8],
    "vector_size": [1, 2, 3, 4]},
  "excludes": [
    {"knob.form": ["subgroup-shuffles"],
     "target": ["gfx90a", "gfx942", "gfx1030-w64", "gfx1100-w64", "gfx1200-w64"]},
    {"knob.form": ["subgroup-shuffles", "subgroup-native"], "type": ["i64", "u64", "f64"]},
    {"knob.form": ["all-reduce", "all-reduce-region"],
     "type": ["i8", "u8", "i16", "u16", "f16", "bf16"],
     "target": ["sm_75", "sm_80", "sm_86", "sm_89", "sm_90"]}]})";

constexpr std::string_view kSeparator = "// -----\n";
constexpr std::chrono::hours kNoLimit{1};  // redfuzz itself decides what a hang is

// Which threads reduce together: `size` of them, `stride` apart.
struct Geometry {
  Dim3 block;
  int size = 1;
  int stride = 1;
  int vector = 1;  // rows in one operation
  int turns = 1;
  bool subgroup = false;
  bool native = false;  // redux.sync or DPP, where MLIR can use them
  bool clustered = false;

  int groups() const { return static_cast<int>(block.count()) / size; }
};

Geometry geometry_of(const Request& request) {
  const std::string& form = request.knobs.at("form");
  Geometry shape{request.block, static_cast<int>(request.block.count())};
  shape.turns = request.context == Context::Alone ? 1 : request.context == Context::Loop ? 3 : 2;
  if (!form.starts_with("subgroup")) return shape;

  const int wave = wave_width(request.target);
  shape.subgroup = true;
  shape.native = form == "subgroup-native";
  shape.block = {static_cast<int>(divide_up(shape.size, wave)) * wave};
  shape.size = std::min(request.number("cluster_size"), wave);
  if (size_of(request.type) < 4) shape.vector = request.number("vector_size");  // MLIR packs these
  if (shape.native && !is_amd(request.target)) {  // redux.sync takes a scalar from a whole warp
    shape.size = wave;
    shape.vector = 1;
  }
  if (shape.size > kShuffleLanes) shape.vector = 1;  // DPP takes only dense clusters of scalars
  shape.stride = std::clamp(kShuffleLanes / shape.size, 1, request.number("cluster_stride"));
  shape.clustered = shape.size < wave || is_amd(request.target);
  return shape;
}

// gpu's name for the operator, and arith's.
std::pair<std::string, std::string> operator_names(const Request& request) {
  const bool real = is_float(request.type);
  if (request.op != Op::Min && request.op != Op::Max) {
    const std::string name(request.op == Op::Sum    ? "add"
                           : request.op == Op::Prod ? "mul"
                                                    : name_of(request.op));
    return {name, name + (real ? "f" : "i")};
  }
  const char* real_suffix = request.nan == NanRule::Propagate ? "imumf" : "numf";
  const char* integer_suffix = is_signed(request.type) ? "si" : "ui";
  const std::string name = std::string(name_of(request.op)) + (real ? real_suffix : integer_suffix);
  return {name, name};
}

// From %mine0, %mine1... to %all0, %all1...
std::string collective(const Request& request, const Geometry& shape, std::string_view type) {
  const auto [name, arith] = operator_names(request);
  if (request.knobs.at("form") == "all-reduce-region") {
    return fmt::format(R"(      %all0 = gpu.all_reduce %mine0 uniform {{
      ^bb0(%a: {0}, %b: {0}):
        %c = arith.{1} %a, %b : {0}
        gpu.yield %c : {0}
      }} : ({0}) -> {0}
)",
                       type, arith);
  }
  if (!shape.subgroup) {
    return fmt::format("      %all0 = gpu.all_reduce {1} %mine0 uniform {{}} : ({0}) -> {0}\n",
                       type, name);
  }
  const std::string cluster =
      shape.clustered ? fmt::format(" cluster(size = {}, stride = {})", shape.size, shape.stride)
                      : "";
  const auto reduce = [&](const char* result, const char* operand, std::string_view of) {
    return fmt::format("      {} = gpu.subgroup_reduce {} {} uniform{} : ({}) -> {}\n", result,
                       name, operand, cluster, of, of);
  };
  if (shape.vector == 1) return reduce("%all0", "%mine0", type);

  const std::string vector = fmt::format("vector<{}x{}>", shape.vector, type);
  std::string text = "      %mine = vector.from_elements %mine0";
  for (int i = 1; i < shape.vector; ++i) text += fmt::format(", %mine{}", i);
  text += fmt::format(" : {}\n{}", vector, reduce("%all", "%mine", vector));
  for (int i = 0; i < shape.vector; ++i) {
    text +=
        fmt::format("      %all{0} = vector.extract %all[{0}] : {1} from {2}\n", i, type, vector);
  }
  return text;
}

std::string program_of(const Request& request, const Geometry& shape, int copies) {
  const bool real = is_float(request.type);
  const std::string type(name_of(real ? request.type : signed_of_size(size_of(request.type))));
  const std::string in = fmt::format("memref<{}x{}x{}>", request.rows, request.extent, type);
  const std::string out = fmt::format("memref<{}x{}x{}>", request.rows, copies, type);

  std::string loads;
  std::string stores;
  for (int i = 0; i < shape.vector; ++i) {
    loads += fmt::format(
        R"(      %row{0} = affine.apply affine_map<(g, t) -> ((g * {1} + t) * {2} + {0})>(%group, %turn)
      %real{0} = arith.cmpi ult, %row{0}, %rows : index
      %end{0} = arith.select %real{0}, %extent, %c0 : index
      %mine{0} = scf.for %k = %lane to %end{0} step %size iter_args(%a = %identity) -> {3} {{
        %b = memref.load %in[%row{0}, %k] : {4}
        %c = arith.{5} %a, %b : {3}
        scf.yield %c : {3}
      }}
)",
        i, shape.turns, shape.vector, type, in, operator_names(request).second);
    stores += fmt::format(R"(      %stores{0} = arith.andi %real{0}, %receives : i1
      scf.if %stores{0} {{
        memref.store %all{0}, %out[%row{0}, %lane] : {1}
      }}
)",
                          i, out);
  }
  const std::string body = loads + collective(request, shape, type) + stores;
  std::string turns;
  if (request.context == Context::Loop) {
    turns = fmt::format("    affine.for %turn = 0 to {} {{\n{}    }}\n", shape.turns, body);
  } else {
    for (int turn = 0; turn < shape.turns; ++turn) {
      turns += fmt::format(
          "    scf.execute_region {{\n      %turn = arith.constant {} : index\n{}"
          "      scf.yield\n    }}\n",
          turn, body);
    }
  }

  // Without it, asking for the block's size on AMD needs ROCm's device libraries.
  const std::string known_size =
      fmt::format(" attributes {{known_block_size = array<i32: {}, {}, {}>}}", shape.block.x,
                  shape.block.y, shape.block.z);
  return fmt::format(
      R"(gpu.module @reduction {{
  gpu.func @kernel(%in: {in}, %out: {out}) kernel{attributes} {{
    %c0 = arith.constant 0 : index
    %rows = arith.constant {rows} : index
    %extent = arith.constant {extent} : index
    %size = arith.constant {size} : index
    %copies = arith.constant {copies} : index
    %identity = arith.constant {identity} : {type}
    %x = gpu.thread_id x
    %y = gpu.thread_id y
    %z = gpu.thread_id z
    %block = gpu.block_id x
    %thread = affine.apply affine_map<(x, y, z) -> (x + (y + z * {y}) * {x})>(%x, %y, %z)
    %lane = affine.apply affine_map<(t) -> (t floordiv {stride} mod {size})>(%thread)
    %group = affine.apply affine_map<(b, t) -> (b * {groups} + t floordiv {span} * {stride} + t mod {stride})>(%block, %thread)
    %receives = arith.cmpi ult, %lane, %copies : index
{turns}    gpu.return
  }}
}}
)",
      fmt::arg("attributes", is_amd(request.target) ? known_size : ""), fmt::arg("in", in),
      fmt::arg("out", out), fmt::arg("rows", request.rows), fmt::arg("extent", request.extent),
      fmt::arg("size", shape.size), fmt::arg("copies", copies),
      fmt::arg("identity", real ? fmt::format("0x{:X}", request.identity)
                                : std::to_string(sign_extend(request.type, request.identity))),
      fmt::arg("type", type), fmt::arg("x", shape.block.x), fmt::arg("y", shape.block.y),
      fmt::arg("stride", shape.stride), fmt::arg("groups", shape.groups()),
      fmt::arg("span", shape.size * shape.stride), fmt::arg("turns", turns));
}

bool uses_redux(const Request& request, const Geometry& shape) {
  const bool is_lowered = is_extreme(request.op) ? is_signed(request.type) : request.op != Op::Prod;
  return shape.native && !is_amd(request.target) && request.target >= Target::Sm80 &&
         is_integer(request.type) && size_of(request.type) == 4 && is_lowered;
}

// Lowering arith before gpu keeps minnumf and maxnumf from calling the vendors' device libraries.
std::string pipeline_of(const Request& request, const Geometry& shape) {
  const std::string_view chip = architecture_of(request.target);
  const bool amd = is_amd(request.target);
  const bool redux = uses_redux(request, shape);
  std::string expand = "test-gpu-rewrite,";
  if (shape.subgroup) {
    expand = redux ? ""
                   : fmt::format("test-gpu-subgroup-reduce-lowering{{expand-to-shuffles{}}},",
                                 amd && shape.native ? fmt::format(" target={}", chip) : "");
  }
  const std::string attach =
      amd ? fmt::format("rocdl-attach-target{{chip={} wave64={}}}", chip,
                        wave_width(request.target) == 64)
          : fmt::format("nvvm-attach-target{{chip={} features=+ptx80}}", chip);
  const std::string convert = amd ? fmt::format("convert-gpu-to-rocdl{{chipset={}", chip)
                                  : fmt::format("convert-gpu-to-nvvm{{has-redux={}", redux);
  return fmt::format(
      "builtin.module(lower-affine,convert-scf-to-cf,{}{},"
      "gpu.module(int-range-optimizations,canonicalize,convert-vector-to-llvm,"
      "convert-arith-to-llvm,{} use-bare-ptr-memref-call-conv}},reconcile-unrealized-casts),"
      "ensure-debug-info-scope-on-llvm-func{{emission-kind=DebugDirectivesOnly}},"
      "gpu-module-to-binary{{format={}}})",
      expand, attach, convert, amd ? "llvm" : "isa");
}

// From the folder REDFUZZ_MLIR_BIN, or else from PATH.
std::string tool(const std::string& name) {
  if (const char* folder = std::getenv("REDFUZZ_MLIR_BIN")) return folder + ("/" + name);
  return find_program(name + "-22").value_or(name);
}

// The string attribute in a gpu.binary.
std::string object_in(std::string_view module, std::string_view kind) {
  const std::size_t start = module.find(fmt::format("{} = \"", kind));
  if (start == std::string_view::npos) throw CannotCheck("mlir-opt printed no gpu.binary");
  std::string bytes;
  for (std::size_t at = module.find('"', start) + 1; module.at(at) != '"'; ++at) {
    const bool escaped = module[at] == '\\';
    at += escaped;
    if (!escaped || module.at(at) == '\\') {
      bytes += module[at];
    } else {
      bytes += static_cast<char>(std::stoi(std::string(module.substr(at++, 2)), nullptr, 16));
    }
  }
  return bytes;
}

std::string disassembled(std::string_view bitcode) {
  Completed run = run_to_completion({{tool("llvm-dis")}}, bitcode, kNoLimit);
  if (!run.exit.succeeded()) throw CannotCheck("llvm-dis failed: " + run.errors);
  return std::move(run.output);
}

void fail(Answer& answer, const Completed& run) {
  answer.kind = run.exit.signal == 0 ? Answer::Kind::Declined : Answer::Kind::Crash;
  answer.text = run.errors.substr(0, 4000);
  if (answer.text.starts_with("PLEASE") || answer.text.empty()) {
    answer.text.insert(0, "mlir-opt " + run.exit.describe() + '\n');
  }
}

// Makes the debug lines of a module that lay `offset` lines into the batch those of its own file.
std::string with_own_lines(std::string_view code, const Answer& answer, std::ptrdiff_t offset) {
  const std::string_view mark = answer.language == Language::Ptx ? ".loc\t1 " : "line: ";
  std::string text;
  for (std::size_t at = 0; (at = code.find(mark)) != std::string_view::npos;) {
    text += code.substr(0, at + mark.size());
    std::ptrdiff_t line = 0;
    code = {std::from_chars(&code[at + mark.size()], code.end(), line).ptr, code.end()};
    text += std::to_string(std::max<std::ptrdiff_t>(line - offset, 0));
  }
  text += code;
  for (std::size_t at = 0; (at = text.find("<stdin>", at)) != std::string::npos;) {
    text.replace(at, std::string_view("<stdin>").size(), answer.program_file);
  }
  return text;
}

// Starting mlir-opt takes longer than a kernel does. So one run takes the whole batch, as pieces of
// one file that each name their own pipeline.
void compile(std::span<Answer> answers, std::span<const std::string> pipelines) {
  std::string batch;
  std::vector<std::ptrdiff_t> offsets;
  for (std::size_t i = 0; i < answers.size(); ++i) {
    if (i > 0) batch += kSeparator;
    offsets.push_back(std::ranges::count(batch, '\n'));
    batch +=
        fmt::format("{}{{-# external_resources: {{mlir_reproducer: {{pipeline: \"{}\"}}}} #-}}\n",
                    answers[i].program, pipelines[i]);
  }
  const Completed run = run_to_completion(
      {{tool("mlir-opt"), "--mlir-disable-threading", "--split-input-file", "--run-reproducer"},
       {"LLVM_DISABLE_SYMBOLIZATION=1"}},
      batch, kNoLimit);
  if (!run.exit.succeeded()) {
    if (answers.size() == 1) return fail(answers[0], run);
    const std::size_t half = answers.size() / 2;
    compile(answers.first(half), pipelines.first(half));
    return compile(answers.subspan(half), pipelines.subspan(half));
  }

  std::string_view rest = run.output;
  for (std::size_t i = 0; i < answers.size(); ++i) {
    const std::string_view module = rest.substr(0, rest.find(kSeparator));
    rest.remove_prefix(std::min(rest.size(), module.size() + kSeparator.size()));
    const std::string code = answers[i].language == Language::Ptx
                                 ? object_in(module, "assembly")
                                 : disassembled(object_in(module, "offload"));
    answers[i].text = with_own_lines(code, answers[i], offsets[i]);
  }
}

std::vector<Answer> build(std::span<const Request> requests) {
  std::vector<Answer> answers;
  std::vector<std::string> pipelines;
  for (const Request& request : requests) {
    const Geometry shape = geometry_of(request);
    const int rows_a_block = shape.groups() * shape.turns * shape.vector;
    Answer answer{.language = is_amd(request.target) ? Language::LlvmIr : Language::Ptx,
                  .blocks = divide_up(request.rows, rows_a_block),
                  .block = shape.block,
                  .copies = request.result == Receiver::All ? shape.size : 1,
                  .program_file = "repro.mlir"};
    pipelines.push_back(pipeline_of(request, shape));
    answer.program = fmt::format(
        "// mlir-opt repro.mlir --pass-pipeline='{}'\n// Grid {}, block {}.\n{}", pipelines.back(),
        answer.blocks, format_dim3(shape.block), program_of(request, shape, answer.copies));
    answers.push_back(std::move(answer));
  }
  compile(answers, pipelines);
  return answers;
}

Introduction introduce() {
  const Completed run = run_to_completion({{tool("mlir-opt"), "--version"}}, "", kNoLimit);
  for (const std::string_view line : split(run.output, "\n")) {
    if (line.find("version") != std::string_view::npos) {
      return {fmt::format("MLIR of {}", trimmed(line)), kDeclaration};
    }
  }
  throw CannotCheck("mlir-opt gives no version: " + run.errors);
}

}  // namespace
}  // namespace redfuzz::adapter

int main() {
  using namespace redfuzz::adapter;
  return serve({introduce, build});
}
