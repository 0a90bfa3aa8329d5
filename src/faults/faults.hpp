// A planted fault models a known bug as an edit of the lowering's plan, or of the kernel it built.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string_view>

#include "ir/workload.hpp"
#include "model/reduction.hpp"

namespace redfuzz {

class KernelEditor;
struct Lowered;
struct Plan;

enum class FaultClass : std::uint8_t {
  Lane,
  Tree,
  Map,
  Mult,
  Wave,
  Bcast,
  Mask,
  Wsync,
  Smem,
  Bar,
  Grid,
  Undef,
  Ident,
  Special,
  Order,
  Width,
};
constexpr auto enum_names(FaultClass /*tag*/) {
  return name_list("LANE", "TREE", "MAP", "MULT", "WAVE", "BCAST", "MASK", "WSYNC", "SMEM", "BAR",
                   "GRID", "UNDEF", "IDENT", "SPECIAL", "ORDER", "WIDTH");
}

struct Fault {
  std::string_view name;
  FaultClass fault_class = FaultClass::Lane;
  std::string_view summary;
  std::string_view report;  // "TVM #10210", or empty
  // One or both. An edit that changes nothing means that the fault does not apply to the case.
  void (*edit_plan)(Plan& plan) = nullptr;
  void (*edit_kernel)(const Plan& plan, KernelEditor& kernel) = nullptr;
  // The default target, for a fault that cannot occur on NVIDIA's.
  std::optional<Target> target;
};

std::span<const Fault> all_faults();
// Throws UserError, which offers the nearest name.
const Fault& fault_named(std::string_view name);

// An empty `fault` plants none. These throw UserError as lower() and fault_named() do.
Lowered build_with_fault(const Reduction& reduction, std::string_view fault);
Workload lower_with_fault(const Reduction& reduction, std::string_view fault);
// False if the fault finds nothing to edit in this case, whose kernels are then the correct ones.
bool fault_applies(const Reduction& reduction, std::string_view fault);

}  // namespace redfuzz
