#include "campaign/root_cause.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <vector>

#include "campaign/describe.hpp"
#include "judge/judge.hpp"
#include "lower/lower.hpp"
#include "model/text.hpp"
#include "report/escape.hpp"

namespace redfuzz {
namespace {

struct Twin {
  Reduction reduction;
  std::string_view need;
};

// What combines a block's threads, also under "auto" or a strategy that joins blocks.
std::string_view strategy_within_block(const Reduction& reduction) {
  static const std::vector<std::string_view> names = strategy_names();
  const std::vector<std::string_view> words = plan_decisions(reduction);
  return words[words.size() > 1 && std::ranges::count(names, words[1]) > 0 ? 1 : 0];
}

// One block, one row a group and one element a thread.
Reduction bare_sum(const Reduction& own, unsigned axes, Receiver result) {
  Reduction bare =
      unchecked_reduction_from({{"block", format_dim3(own.block)},
                                {"reduce", field_named("reduce").format({.reduce = axes})}});
  bare.type = bare.accumulator = own.accumulator;
  bare.scan = own.scan;
  bare.result = result;
  bare.strategy = strategy_within_block(own);
  if (axes != own.reduce && bare.strategy != own.strategy) bare.strategy = "auto";
  bare.target = own.target;
  bare.dynamic_block = own.dynamic_block;
  return bare;
}

// The plainest first.
std::vector<Twin> twins_of(const Reduction& own) {
  std::vector<Twin> twins;
  for (const Receiver result : {Receiver::Leader, Receiver::All}) {
    for (const unsigned axes : {own.reduce, 1U, 2U, 4U}) {
      // A chain reduces one axis at a time.
      if (axes != own.reduce && (own.context != Context::Chained || (axes & own.reduce) == 0))
        continue;
      Twin twin{bare_sum(own, axes, result), result == Receiver::All ? "all-threads" : ""};
      if (twins.empty() || twin.reduction != twins.back().reduction)
        twins.push_back(std::move(twin));
    }
  }
  Reduction single = own;
  single.paired_op.reset();
  single.type = own.accumulator;
  Reduction summed = single;
  summed.op = Op::Sum;
  summed.initial.reset();
  summed.nan = NanRule::Untried;
  summed.tie = TieRule::First;
  twins.push_back({std::move(summed), "layout"});
  twins.push_back({std::move(single), "operator"});
  return twins;
}

// Many faults lose elements or race in shared memory, so there the need is what tells them apart.
// For other causes it would mostly split one fault.
std::string_view detail_of(const Case& failed, const Finding& finding, std::string_view need) {
  if (finding.cause == "lacks") return need;
  if (finding.kind != FindingKind::Race || !finding.cause.starts_with("shared")) return "";
  // Another operator can mean another layout of the scratch.
  if (!need.empty()) return need == "operator" ? "layout" : need;
  if (failed.reduction->scan != Scan::None) return "scan";
  const int width = wave_width(failed.reduction->target);
  return finding.marks[0].thread / width == finding.marks[1].thread / width ? "" : "across-warps";
}

std::string signature_of(const Case& failed, const Finding& finding, std::string_view detail) {
  std::string signature = fmt::format("{}:{}", owner_of(failed), name_of(finding.kind));
  if (!finding.cause.empty()) signature += ":" + finding.cause;
  if (!detail.empty()) signature.append(":").append(detail);
  return printable(signature);
}

std::string lowering_signature(const Case& failed, const Finding& finding, std::string_view need) {
  return signature_of(failed, finding, detail_of(failed, finding, need));
}

}  // namespace

RootCause root_cause_of(const Case& failed, const Finding& finding) {
  if (failed.kernel || !is_lowering(failed.subject) || finding.on_gpu) {
    return {signature_of(failed, finding, "")};
  }
  static Judge simulator({.on = Executors::Sim});
  for (const auto& [reduction, need] : twins_of(*failed.reduction)) {
    if (reduction == *failed.reduction) return {lowering_signature(failed, finding, need)};
    if (why_impossible(reduction)) continue;
    const Case twin{.reduction = reduction, .subject = failed.subject, .fault = failed.fault};
    if (const auto shown = simulator.judge({&twin, 1}).front().verdict.finding) {
      return {lowering_signature(twin, *shown, need), twin, *shown};
    }
  }
  return {lowering_signature(failed, finding, "operator")};
}

}  // namespace redfuzz
