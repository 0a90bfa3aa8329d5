// CUB's block and warp collectives, and cooperative groups. The headers take far longer to compile
// than a kernel does, so a batch is one NVRTC module, cut into one PTX file a kernel afterwards.
#include <fcntl.h>
#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cstdlib>

#include "model/error.hpp"
#include "model/text.hpp"
#include "model/validity.hpp"
#include "process/descriptor.hpp"
#include "process/scratch_folder.hpp"
#include "serve.hpp"
#include "toolchain/nvrtc.hpp"

namespace redfuzz::adapter {
namespace {

constexpr int kFirstWithAtomics = 300100;

// In fmt's syntax: it takes the collectives that only some releases have.
constexpr const char* kDeclaration = R"({{
  "batch": 32, "timeout": 600,
  "supports": {{
    "op": ["sum", "max", "min", "prod", "and", "or", "xor", "argmax", "argmin", "affine"],
    "type": "any", "scan": "any", "block": "any", "reduce": ["xyz"],
    "target": ["sm_90", "sm_75"]}},
  "knobs": {{
    "collective": ["block-warps", "block-raking", "block-raking-variant", "warp", "tile"{}],
    "width": [1, 2, 3, 4, 5, 7, 8, 12, 16, 17, 24, 31, 32],
    "items": [1, 2, 3, 4, 7, 11],
    "functor": ["library", "lambda"],
    "ragged": ["padded", "valid-items"]}},
  "excludes": [
    {{"op": ["affine"], "scan": ["none"], "knob.collective": ["block-raking-variant"]}},
    {{"op": ["affine"], "knob.collective": ["tile"]}},
    {{"op": ["argmax", "argmin"], "scan": ["inclusive", "exclusive"]}},
    {{"knob.collective": ["block-atomics"], "op": ["argmax", "argmin", "affine"]}},
    {{"knob.collective": ["block-atomics"], "scan": ["inclusive", "exclusive"]}},
    {{"knob.collective": ["block-atomics"], "type": ["i8", "u8", "i16", "u16", "f16", "bf16"]}}]}})";

constexpr std::string_view kHeaders = R"(#include <cuda_fp16.h>
#include <cuda_bf16.h>
#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>
#include <cooperative_groups/scan.h>
#include <cub/block/block_reduce.cuh>
#include <cub/block/block_scan.cuh>
#include <cub/warp/warp_reduce.cuh>
#include <cub/warp/warp_scan.cuh>
namespace cg = cooperative_groups;

)";

// Each group of `size` threads takes a row; groups start `span` threads apart.
struct Geometry {
  enum class Scope : std::uint8_t { Block, Warp, Tile };

  Scope scope = Scope::Block;
  Dim3 block;
  int size = 1;
  int span = 1;
  int items = 1;

  int groups() const { return static_cast<int>(block.count()) / span; }
};
using Scope = Geometry::Scope;

Geometry geometry_of(const Request& request) {
  const std::string& collective = request.knobs.at("collective");
  const int threads = static_cast<int>(request.block.count());
  if (collective.starts_with("block")) {
    return {Scope::Block, request.block, threads, threads, request.number("items")};
  }
  const auto width = static_cast<unsigned>(request.number("width"));
  const Scope scope = collective == "tile" ? Scope::Tile : Scope::Warp;
  const int size = static_cast<int>(scope == Scope::Tile ? std::bit_ceil(width) : width);
  // A logical warp of any other size has a hardware warp to itself.
  const int span = std::has_single_bit(static_cast<unsigned>(size)) ? size : 32;
  return {scope, {static_cast<int>(divide_up(threads, span)) * span}, size, span};
}

std::string_view c_type(Type type) {
  return name_list("signed char", "unsigned char", "short", "unsigned short", "int", "unsigned",
                   "long long", "unsigned long long", "__half", "__nv_bfloat16", "float",
                   "double")[static_cast<std::size_t>(type)];
}

// The libraries know their own functors by type, and give some of them special instructions.
std::string functor(const Request& request, Scope scope) {
  struct Spelling {
    const char* cub;
    const char* cg;
    std::string expression;
  };
  const Spelling spelling = [&]() -> Spelling {
    switch (request.op) {
      case Op::Sum: return {"cuda::std::plus<>", "cg::plus<V>", "a + b"};
      case Op::Prod: return {"cuda::std::multiplies<>", nullptr, "a * b"};
      case Op::Min: return {"cuda::minimum<>", "cg::less<V>", "b < a ? b : a"};
      case Op::Max: return {"cuda::maximum<>", "cg::greater<V>", "a < b ? b : a"};
      case Op::And: return {"cuda::std::bit_and<>", "cg::bit_and<V>", "a & b"};
      case Op::Or: return {"cuda::std::bit_or<>", "cg::bit_or<V>", "a | b"};
      case Op::Xor: return {"cuda::std::bit_xor<>", "cg::bit_xor<V>", "a ^ b"};
      case Op::ArgMin: return {"cub::ArgMin", nullptr, "cub::ArgMin()(a, b)"};
      case Op::ArgMax: return {"cub::ArgMax", nullptr, "cub::ArgMax()(a, b)"};
      default:
        return {nullptr, nullptr,
                fmt::format("(a >> {0}) * (b >> {0}) << {0} | ((b >> {0}) * a + b) & {1}u",
                            4 * size_of(request.type), low_bits(4 * size_of(request.type)))};
    }
  }();
  const char* library = scope == Scope::Tile ? spelling.cg : spelling.cub;
  if (library != nullptr && request.knobs.at("functor") == "library") {
    return fmt::format("{}()", library);
  }
  return fmt::format("[](V a, V b) {{ return V({}); }}", spelling.expression);
}

std::string identity_of(const Request& request) {
  const std::string value =
      is_float(request.type)
          ? fmt::format("T(__uint_as_float({:#x}))",
                        from_double(Type::F32, to_double(request.type, request.identity)))
          : fmt::format("T({:#x}u)", request.identity);
  return is_arg(request.op) ? fmt::format("V(0x7fffffff, {})", value) : value;
}

std::string_view block_algorithm(const Request& request) {
  const std::string& collective = request.knobs.at("collective");
  const bool scans = request.scan != Scan::None;
  if (collective == "block-atomics") return "REDUCE_WARP_REDUCTIONS_NONDETERMINISTIC";
  if (collective == "block-warps") return scans ? "SCAN_WARP_SCANS" : "REDUCE_WARP_REDUCTIONS";
  if (collective == "block-raking") return scans ? "SCAN_RAKING" : "REDUCE_RAKING";
  return scans ? "SCAN_RAKING_MEMOIZE" : "REDUCE_RAKING_COMMUTATIVE_ONLY";
}

std::string declarations(const Request& request, const Geometry& shape) {
  if (shape.scope == Scope::Tile) {
    return fmt::format("auto tile = cg::tiled_partition<{}>(cg::this_thread_block());", shape.size);
  }
  const bool scans = request.scan != Scan::None;
  const char* job = scans ? "Scan" : "Reduce";
  std::string type = fmt::format("cub::Warp{}<V, {}>", job, shape.size);
  if (shape.scope == Scope::Block) {
    type = fmt::format("cub::Block{}<V, {}, cub::BLOCK_{}, {}, {}>", job, shape.block.x,
                       block_algorithm(request), shape.block.y, shape.block.z);
  }
  return fmt::format("using Collective = {};\n  __shared__ Collective::TempStorage scratch[{}];",
                     type, shape.groups());
}

// Whether the collective is told how many threads hold an element. The others then hold a decoy.
bool is_counted(const Request& request, const Geometry& shape) {
  return request.knobs.at("ragged") == "valid-items" && request.scan == Scan::None &&
         shape.scope != Scope::Tile && shape.items == 1;
}

// Sets `whole` from `x`, and for a scan replaces `x` with its prefixes, `carry` included.
std::string collective(const Request& request, const Geometry& shape) {
  constexpr const char* kAddCarry = "\n    for (V& each : x) each = op(carry, each);";
  if (shape.scope == Scope::Tile) {
    if (request.scan == Scan::None) return "whole = cg::reduce(tile, x[0], op);";
    // The exclusive scan gives the first thread a zero, whatever the operator.
    return fmt::format(
        "const V upto = cg::inclusive_scan(tile, x[0], op);\n"
        "    whole = tile.shfl(upto, {});\n    {}{}",
        shape.size - 1,
        request.scan == Scan::Inclusive
            ? "x[0] = upto;"
            : "x[0] = cg::exclusive_scan(tile, x[0], op);\n    if (lane == 0) x[0] = identity;",
        kAddCarry);
  }
  const char* x = shape.items > 1 ? "x" : "x[0]";
  if (request.scan == Scan::Inclusive) {
    return fmt::format("Collective(scratch[group]).InclusiveScan({0}, {0}, op, whole);{1}", x,
                       kAddCarry);
  }
  if (request.scan == Scan::Exclusive) {
    return fmt::format("Collective(scratch[group]).ExclusiveScan({0}, {0}, carry, op, whole);", x);
  }
  const bool counted = is_counted(request, shape);
  return fmt::format("whole = Collective(scratch[group]).Reduce({}, op{});", x,
                     counted ? fmt::format(", min(extent - start, {})", shape.size) : "");
}

// What the documentation asks for before scratch is used again.
std::string barrier(const Geometry& shape) {
  if (shape.scope == Scope::Block) return "__syncthreads();";
  return fmt::format("__syncwarp({:#x}u << (thread - lane) % 32);", low_bits(shape.size));
}

std::string kernel_of(const Request& request, const Geometry& shape, std::string_view name) {
  const bool scans = request.scan != Scan::None;
  const bool pairs = is_arg(request.op);
  const char* store_each =
      "\n    for (int i = 0; i < items; ++i) {\n"
      "      if (first + i < extent) out[row * extent + first + i] = x[i];\n    }";
  const std::string store_one =
      fmt::format("\n  if (lane == 0) out[row] = carry{};", pairs ? ".key" : "");
  return fmt::format(
      R"(extern "C" __global__ void {name}(const {type}* in, {out_type}* out) {{
  using T = {type};
  using V = {value};
  constexpr int extent = {extent}, items = {items};
  {declarations}
  const auto op = {functor};
  const V identity = {identity};
  const int thread = threadIdx.x + blockDim.x * (threadIdx.y + blockDim.y * threadIdx.z);
  const int group = thread / {span}, lane = thread % {span}, row = blockIdx.x * {groups} + group;
  if (row >= {rows} || lane >= {size}) return;
  V carry = identity;
#pragma unroll 1
  for (int start = 0; start < extent; start += {size} * items) {{
    const int first = start + lane * items;
    V x[items], whole;
    for (int i = 0; i < items; ++i) {{
      x[i] = first + i < extent ? V({key}in[row * extent + first + i]) : {padding};
    }}
    {collective}{store_each}
    carry = op(carry, whole);
    {barrier}
  }}{store_one}
}}
)",
      fmt::arg("name", name), fmt::arg("type", c_type(request.type)),
      fmt::arg("out_type", pairs ? "int" : c_type(request.type)),
      fmt::arg("value", pairs ? "cub::KeyValuePair<int, T>" : "T"),
      fmt::arg("extent", request.extent), fmt::arg("items", shape.items),
      fmt::arg("declarations", declarations(request, shape)),
      fmt::arg("functor", functor(request, shape.scope)),
      fmt::arg("identity", identity_of(request)), fmt::arg("span", shape.span),
      fmt::arg("groups", shape.groups()), fmt::arg("rows", request.rows),
      fmt::arg("size", shape.size), fmt::arg("key", pairs ? "first + i, " : ""),
      fmt::arg("collective", collective(request, shape)),
      fmt::arg("store_each", scans ? store_each : ""), fmt::arg("barrier", barrier(shape)),
      fmt::arg("padding", !is_counted(request, shape) ? "identity"
                          : pairs                     ? "V(-1, in[0])"
                                                      : "in[0]"),
      fmt::arg("store_one", scans ? "" : store_one));
}

// The user's checkout or folder of headers, else the install script's, else nothing: the toolkit's.
std::string cccl_folder() {
  if (const char* chosen = std::getenv("REDFUZZ_CCCL")) return chosen;
  const char* installed = std::getenv("REDFUZZ_INSTALLED");
  return installed != nullptr ? fmt::format("{}/headers", installed) : "";
}

std::string to_ptx(const std::string& text, Target target, std::vector<std::string> options) {
  const std::string cccl = cccl_folder();
  options.insert(options.end(), {fmt::format("-arch={}", name_of(target)), "-lineinfo", "-w"});
  for (const char* folder : {"cub", "libcudacxx/include", "thrust", "."}) {
    if (!cccl.empty()) options.push_back(fmt::format("-I{}/{}", cccl, folder));
  }
  CompilerResult result = compile_with_nvrtc(text, std::move(options));
  if (!result.output) throw UserError(result.log);
  return std::move(*result.output);
}

// The headers take two seconds a compile without this. The file is large, so it is held open and
// loses its name at once: it then goes however this process ends.
std::string precompiled_headers(Target target) {
  static std::map<Target, Descriptor> files;
  if (!files.contains(target)) {
    const ScratchFolder folder;
    const std::string path = folder.path() + "/headers.pch";
    to_ptx(std::string(kHeaders), target, {"--create-pch=" + path});
    files[target] = Descriptor(open(path.c_str(), O_RDONLY));
  }
  return fmt::format("--use-pch=/proc/self/fd/{}", files[target].number());
}

// Each kernel alone with what the module declares. The names of inlined functions, which are most
// of a module, are dropped.
std::vector<std::string> split_module(std::string_view module, std::size_t count) {
  std::string before;
  std::string after;
  std::vector<std::string> kernels(count);
  std::string* kernel = nullptr;
  std::ptrdiff_t depth = 0;
  constexpr std::string_view kEntry = ".visible .entry kernel_";
  for (std::string_view line : split(module.substr(0, module.find(".section")), "\n")) {
    if (line.starts_with(kEntry)) {
      kernel = &kernels.at(std::stoul(std::string(line.substr(kEntry.size()))));
    }
    if (line.empty() || line.starts_with("//")) continue;
    if (line.starts_with(".loc")) line = line.substr(0, line.find(", function_name"));
    if (line.starts_with(".file") && line.ends_with("/repro.cu\"")) {  // NVRTC adds a folder
      after += fmt::format("{}\"repro.cu\"\n", line.substr(0, line.find('"')));
      continue;
    }
    std::string& into = line.starts_with(".file") ? after : kernel != nullptr ? *kernel : before;
    into.append(line) += '\n';
    depth += std::ranges::count(line, '{') - std::ranges::count(line, '}');
    if (depth == 0 && line == "}") kernel = nullptr;
  }
  for (std::string& text : kernels) text = fmt::format("{}{}{}", before, text, after);
  return kernels;
}

// Fills in the code of answers that share a target.
void compile(std::span<const Request> requests, std::span<Answer> answers,
             std::span<const std::size_t> chosen) {
  std::string text(kHeaders);
  for (std::size_t n = 0; n < chosen.size(); ++n) {
    const Request& request = requests[chosen[n]];
    text += fmt::format("#line {} \"repro.cu\"\n", std::ranges::count(kHeaders, '\n') + 2);
    text += kernel_of(request, geometry_of(request), fmt::format("kernel_{}", n));
  }
  const Target target = requests[chosen[0]].target;
  const std::vector options{precompiled_headers(target)};
  try {
    auto kernels = split_module(to_ptx(text, target, options), chosen.size());
    for (std::size_t n = 0; n < chosen.size(); ++n) answers[chosen[n]].text = std::move(kernels[n]);
  } catch (const UserError& error) {
    if (chosen.size() == 1) {
      answers[chosen[0]] = {Answer::Kind::Declined, error.what()};
      return;
    }
    compile(requests, answers, chosen.first(chosen.size() / 2));
    compile(requests, answers, chosen.subspan(chosen.size() / 2));
  }
}

std::vector<Answer> build(std::span<const Request> requests) {
  std::vector<Answer> answers;
  std::map<Target, std::vector<std::size_t>> by_target;
  for (const Request& request : requests) {
    const Geometry shape = geometry_of(request);
    const std::int64_t blocks = divide_up(request.rows, shape.groups());
    by_target[request.target].push_back(answers.size());
    answers.push_back(
        {.blocks = blocks,
         .block = shape.block,
         .program = fmt::format("{}// Grid {}, block {}.\n{}", kHeaders, blocks,
                                format_dim3(shape.block), kernel_of(request, shape, "kernel")),
         .program_file = "repro.cu"});
  }
  for (const auto& [target, chosen] : by_target) compile(requests, answers, chosen);
  return answers;
}

Introduction introduce() {
  const std::string ptx = to_ptx(
      "#include <cub/version.cuh>\n__device__ int version = CUB_VERSION;\n"
      "__global__ void keep(int* out) { *out = version; }",
      Target::Sm90, {});
  const int number = std::stoi(ptx.substr(ptx.find('=', ptx.find("version =")) + 1));
  return {fmt::format("CUB {}.{}.{}", number / 100000, number / 100 % 1000, number % 100),
          fmt::format(kDeclaration, number >= kFirstWithAtomics ? R"(, "block-atomics")" : "")};
}

}  // namespace
}  // namespace redfuzz::adapter

int main() {
  using namespace redfuzz::adapter;
  return serve({introduce, build});
}
