// Shows each value that comes from the input, or is undefined, as a warp computes or stores it.
#include <fmt/core.h>

#include <algorithm>

#include "emit/ptx.hpp"
#include "generators/inputs.hpp"
#include "ir/sites.hpp"
#include "judge/simulated.hpp"
#include "sim/lanes.hpp"
#include "sim/simulate.hpp"

namespace redfuzz {
namespace {

constexpr int kMostTracedSteps = 2000;
constexpr int kShortestFoldedRun = 5;

class Tracer {
 public:
  explicit Tracer(const Workload& workload) : workload_(workload) {}

  void add(const TraceEvent& event) {
    const Terms& terms = *event.all_terms;
    bool shows_data = false;
    for (const int lane : sim::EachLane(event.lanes)) {
      const Term& term = terms[event.terms[lane]];
      shows_data |= (term.traits & Term::OnInput) != 0 || term.poison != 0;
    }
    if (!shows_data || ++steps_ > kMostTracedSteps) return;

    const std::string heading = fmt::format(
        "{}block {}, warp {}:\n",
        workload_.launches.size() > 1 ? fmt::format("launch {}, ", event.site.launch + 1) : "",
        event.block, event.warp);
    if (heading != heading_) text_ += heading_ = heading;
    const Instruction& instruction = instruction_at(workload_, event.site);
    text_ += fmt::format("  {}: {}\n     {}\n", place_of(workload_, event.site),
                         format_instruction(workload_.programs[event.site.launch], instruction),
                         lanes_of(event, instruction));
  }

  std::string finish(const Run& run) && {
    if (steps_ > kMostTracedSteps)
      text_ += fmt::format("... and {} more steps\n", steps_ - kMostTracedSteps);
    if (run.finding) text_ += run.finding->explanation + "\n";
    return "Lanes in order; `7*12` is twelve lanes of 7, `?` is undefined, `-` is idle.\n" + text_;
  }

 private:
  // Moves and shuffles have no type of their own, so the term says what their bits are.
  Type type_of(const Terms& terms, TermId id, Type fallback) const {
    while (terms[id].kind == Term::Kind::Apply && terms[id].operation.opcode == Opcode::Select) {
      const auto [a, b, condition, unused] = terms[id].args;
      id = terms[a].kind == Term::Kind::Constant ? b : a;
    }
    const Term& term = terms[id];
    if (term.kind == Term::Kind::Input) return workload_.contract.buffers[term.args[0]].type;
    return term.kind == Term::Kind::Apply ? term.operation.result_type() : fallback;
  }

  std::string lanes_of(const TraceEvent& event, const Instruction& instruction) const {
    const Terms& terms = *event.all_terms;
    Type type = instruction.operation.result_type();
    for (const int lane : sim::EachLane(event.lanes)) {
      if (terms[event.terms[lane]].traits & Term::OnInput)
        type = type_of(terms, event.terms[lane], type);
    }
    const auto word_for = [&](int lane) -> std::string {
      if (!sim::has_lane(event.lanes, lane)) return "-";
      if (terms[event.terms[lane]].poison & low_bits(size_of(type))) return "?";
      return format_value(type, event.values[lane] & mask_of(type));
    };
    std::string line;
    for (int lane = 0, width = wave_width(workload_.target); lane < width;) {
      const std::string word = word_for(lane);
      int run = 1;
      while (lane + run < width && word_for(lane + run) == word) ++run;
      if (run < kShortestFoldedRun) run = 1;
      line += run > 1 ? fmt::format(" {}*{}", word, run) : " " + word;
      lane += run;
    }
    return line;
  }

  const Workload& workload_;
  std::string text_, heading_;
  int steps_ = 0;
};

}  // namespace

std::string trace_on_simulator(const Workload& workload, const Input& input) {
  Tracer tracer(workload);
  const Run run = simulate(workload, InputMaker(workload.contract).make(input),
                           {.observer = [&](const TraceEvent& event) { tracer.add(event); }});
  return std::move(tracer).finish(run);
}

}  // namespace redfuzz
