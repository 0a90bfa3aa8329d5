// Faults that leave blocks unordered.
#include "faults/editor.hpp"

namespace redfuzz {
namespace {

void drop_acquire_fence(const Plan& /*plan*/, KernelEditor& kernel) {
  kernel.erase("acquire", Opcode::Fence);
}

void narrow_release_fence(const Plan& /*plan*/, KernelEditor& kernel) {
  kernel.each("release", Opcode::Fence,
              [&](std::size_t at) { kernel.body[at].scope = Scope::Block; });
}

void leave_cluster_early(const Plan& /*plan*/, KernelEditor& kernel) {
  kernel.erase("cluster exit", Opcode::ClusterArrive);
  kernel.erase("cluster exit", Opcode::ClusterWait);
}

}  // namespace

extern const std::initializer_list<Fault> kGridFaults{
    {.name = "last-block-without-acquire",
     .fault_class = FaultClass::Grid,
     .summary = "The last block reads the others' partial results with no acquire fence.",
     .report = "PyTorch #128455",
     .edit_kernel = drop_acquire_fence},
    {.name = "release-at-block-scope",
     .fault_class = FaultClass::Grid,
     .summary = "The fence that publishes a partial result reaches only its own block.",
     .edit_kernel = narrow_release_fence},
    {.name = "cluster-exits-early",
     .fault_class = FaultClass::Grid,
     .summary = "A block may exit while another of its cluster reads its shared memory.",
     .edit_kernel = leave_cluster_early},
};

}  // namespace redfuzz
