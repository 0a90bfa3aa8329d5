#include "lower/worksite.hpp"

#include <algorithm>

namespace redfuzz {

Worksite::Worksite(Kernel& kernel, const Plan& plan, Contract& contract)
    : b(kernel), plan(plan), contract(contract), op(b, plan) {
  b.step("indexing");
  for (int axis = 0; axis < 3; ++axis) {
    const auto along = [&](Special x) { return static_cast<Special>(static_cast<int>(x) + axis); };
    const int extent = plan.dynamic ? kMaxBlockThreads : plan.block[axis];
    coordinates_[axis] = b.special(along(Special::ThreadX), extent - 1);
    extents_[axis] = plan.dynamic ? b.special(along(Special::BlockDimX), extent) : b.typed(extent);
  }
  const auto [x, y, z] = coordinates_;
  threads = b.let("threads", extents_[0] * extents_[1] * extents_[2]);
  thread = b.let("thread", (z * extents_[1] + y) * extents_[0] + x);
  warp = b.let("warp", thread / plan.warp);
  lane = b.let("lane", thread % plan.warp);
  const Value all_lanes = b.constant(Type::U32, UINT32_MAX);
  const Value absent = maximum(warp * plan.warp + plan.warp, threads) - threads;
  const bool whole_warps = (threads % plan.warp).constant() == 0;
  warp_mask = b.let("warp_mask", whole_warps ? all_lanes : all_lanes >> absent);
  team = team_of(plan.binding);
  read_sizes();
  for (int index = 0; index <= std::ssize(plan.parts); ++index) buffer(index);
}

void Worksite::read_sizes() {
  const auto read_axes = [&](const std::vector<Axis>& axes, std::array<Sizes::Axis, 4>& values) {
    for (std::size_t i = 0; i < axes.size(); ++i) {
      // The outermost extent is never needed.
      values[i] = {i == 0 ? Value() : size("extent", axes[i].extent),
                   size("input_stride", axes[i].input_stride),
                   plan.elementwise ? size("output_stride", axes[i].output_stride) : 0};
    }
  };
  read_axes(plan.layout.kept, sizes.kept);
  read_axes(plan.layout.reduced, sizes.reduced);
  sizes.offset = size("offset", plan.layout.offset);
  sizes.rows = size("rows", plan.layout.rows);
  sizes.longest = size("longest", plan.layout.longest);
  sizes.part_length = size("part_length", plan.dealing.part_length);
  sizes.loads = size("loads", plan.dealing.loads);
}

Value Worksite::size(const char* name, int number) {
  return plan.dynamic ? b.scalar(name, number) : b.typed(number);
}

Team Worksite::team_of(const Binding& binding) {
  Team made{b.typed(1), b.typed(binding.stride), b.typed(1), b.typed(0), b.typed(0)};
  for (int axis = 3; axis-- > 0;) {
    const bool reduced = (binding.axes >> axis & 1) != 0;
    Value& index = reduced ? made.member : made.group;
    Value& count = reduced ? made.size : made.groups;
    index = index * extents_[axis] + coordinates_[axis];
    count = count * extents_[axis];
    if (plan.dynamic) made.stride = reduced ? b.typed(1) : made.stride * extents_[axis];
  }
  made.size = b.let("members", made.size);
  made.stride = b.let("spacing", made.stride);
  made.groups = b.let("groups", made.groups);
  made.group = b.let("group", made.group);
  made.member = b.let("member", made.member);
  made.slot = binding.contiguous ? thread : b.let("slot", made.group * made.size + made.member);
  return made;
}

void Worksite::barrier() { b.barrier(plan.barrier_threads); }

void Worksite::sync(const Stage& stage, Value members) {
  if (!plan.dynamic && *members.constant() <= static_cast<Bits>(stage.binding.together)) {
    b.warp_barrier(warp_mask);
  } else {
    barrier();
  }
}

Arrays Worksite::scratch(int slots) {
  if (!scratch_) {
    scratch_.emplace();
    for (int i = 0; i < op.identity().size(); ++i) {
      (*scratch_)[i] = b.add_array({op.name("scratch", i), op.identity()[i].type()});
    }
  }
  for (int i = 0; i < op.identity().size(); ++i) {
    int& elements = b.kernel().arrays[(*scratch_)[i]].elements;
    elements = plan.dynamic ? kMaxBlockThreads : std::max(elements, slots);
  }
  scratch_in_use_ = true;
  return *scratch_;
}

Arrays Worksite::scratch() { return scratch(static_cast<int>(plan.block.count())); }

void Worksite::release_scratch() {
  if (!scratch_in_use_) return;
  b.step("scratch reuse");
  barrier();
  scratch_in_use_ = false;
}

ArrayId Worksite::parameter(Name name, int index) {
  const std::vector<Array>& arrays = b.kernel().arrays;
  const auto known = std::ranges::find_if(arrays, [&](const Array& array) {
    return array.space == Space::Global && array.buffer == index;
  });
  if (known != arrays.end()) return static_cast<ArrayId>(known - arrays.begin());
  return b.add_array({name, contract.buffers[index].type, Space::Global, 0, index});
}

ArrayId Worksite::buffer(int index) {
  return parameter(std::array{"in", "out", "out2"}[index], index);
}

ArrayId Worksite::extra_buffer(Name name, Type type, int elements, std::vector<Bits> fill) {
  std::string text = name.role;
  if (name.part != nullptr) text.append("_").append(name.part);
  const auto index =
      std::ranges::find(contract.buffers, text, &Buffer::name) - contract.buffers.begin();
  if (index == std::ssize(contract.buffers)) {
    const Role role = fill.empty() ? Role::Undefined : Role::Filled;
    contract.buffers.push_back({std::move(text), type, {elements}, role, std::move(fill)});
  }
  return parameter(name, static_cast<int>(index));
}

State Worksite::load(const char* role, const Arrays& arrays, Value index) {
  State state;
  for (int i = 0; i < op.identity().size(); ++i) {
    state.push_back(b.load(op.name(role, i), arrays[i], index));
  }
  return state;
}

void Worksite::store(const Arrays& arrays, Value index, const State& state) {
  for (int i = 0; i < state.size(); ++i) b.store(arrays[i], index, state[i]);
}

State Worksite::shuffle(const char* role, ShuffleMode mode, const State& state, Value lane,
                        Value mask) {
  State moved;
  for (int i = 0; i < state.size(); ++i) {
    moved.push_back(b.shuffle(op.name(role, i), mode, state[i], lane, plan.warp, mask));
  }
  return moved;
}

}  // namespace redfuzz
