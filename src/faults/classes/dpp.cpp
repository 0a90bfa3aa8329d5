// Faults of several classes in AMD's DPP reductions.
#include "faults/editor.hpp"

namespace redfuzz {
namespace {

// Each lane keeps its own value in place of the one that the move would bring it.
void drop_final_move(KernelEditor& kernel, Opcode move) {
  kernel.each("dpp total", move, [&](std::size_t at) {
    Statement& statement = kernel.body[at];
    statement = {.kind = Statement::Kind::Let,
                 .results = statement.results,
                 .operands = {statement.operands[0], kAbsent, kAbsent, kAbsent, kAbsent},
                 .step = statement.step};
  });
}

// MLIR ran the steps for a whole wave, however few lanes there were.
void take_short_wave_for_whole(Plan& plan) {
  for (Stage& stage : plan.stages) {
    if (is_cdna(plan.target) && stage.strategy->name == "dpp-wave" &&
        stage.binding.spread == Spread::InWarp && stage.binding.size > 1) {
      stage.binding.size = plan.warp;
    }
  }
}

void return_scan_tail(const Plan& /*plan*/, KernelEditor& kernel) {
  constexpr int kUpperRows = 0xC;
  kernel.each("dpp across rows", Opcode::Dpp, [&](std::size_t at) {
    Statement& broadcast = kernel.body[at];
    if (!broadcast.operation.has(BoundControl)) return;  // only row_bcast:31 has it
    broadcast.operation.flags = 0;
    broadcast.operands[3] = kernel.b.typed(kUpperRows).id();
  });
  drop_final_move(kernel, Opcode::ReadLane);
}

void leave_cluster_total_in_odd_rows(const Plan& /*plan*/, KernelEditor& kernel) {
  drop_final_move(kernel, Opcode::Swizzle);
}

void fill_with_zero(const Plan& /*plan*/, KernelEditor& kernel) {
  kernel.each("dpp rows", Opcode::Dpp,
              [&](std::size_t at) { kernel.body[at].operation.flags = BoundControl; });
}

}  // namespace

extern const std::initializer_list<Fault> kDppFaults{
    {.name = "dpp-scan-tail",
     .fault_class = FaultClass::Bcast,
     .summary =
         "On AMD, each lane returns what the DPP steps left it; only the last has the total.",
     .report = "LLVM #141825",
     .edit_plan = take_short_wave_for_whole,
     .edit_kernel = return_scan_tail,
     .target = Target::Gfx942},
    {.name = "dpp-cluster-32",
     .fault_class = FaultClass::Bcast,
     .summary = "On CDNA, the total of a cluster of 32 never reaches its first 16 lanes.",
     .report = "LLVM #165764",
     .edit_kernel = leave_cluster_total_in_odd_rows,
     .target = Target::Gfx942},
    {.name = "dpp-zero-fill",
     .fault_class = FaultClass::Ident,
     .summary = "On AMD, a row shift brings in zero rather than the identity, which spoils a max.",
     .edit_kernel = fill_with_zero,
     .target = Target::Gfx942},
};

}  // namespace redfuzz
