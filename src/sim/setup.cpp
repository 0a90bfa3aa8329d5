#include <fmt/core.h>

#include <algorithm>
#include <new>

#include "model/error.hpp"
#include "sim/addresses.hpp"
#include "sim/machine.hpp"

namespace redfuzz {
namespace sim {
namespace {

// The budget for terms, recorded accesses and a block's steps grows with the buffers, so that an
// endless loop is refused at once and a large job is not.
constexpr std::int64_t kBaseWork = 1 << 22;
constexpr std::int64_t kWorkPerElement = 48;
constexpr std::int64_t kUsualTerms = 1 << 16;  // room that is not used costs nothing
constexpr std::size_t kMostSharedVariables = (1 << (kRankShift - kNarrowWindow.bits)) - 1;
constexpr std::size_t kMostLocalVariables = (1 << (32 - kNarrowWindow.bits)) - 1;
constexpr std::size_t kMostRegisterBytes = std::size_t{1} << 29;

std::int64_t elements_in(const Contract& contract) {
  std::int64_t elements = 0;
  for (const Buffer& buffer : contract.buffers) elements += buffer.storage_elements();
  return elements;
}

std::int64_t work_limit_for(const Workload& workload) {
  // The built-in lowering's loops end, and an f64 softmax takes hundreds of terms an element.
  const int leeway = workload.trusted ? 16 : 1;
  return leeway * (kBaseWork + kWorkPerElement * elements_in(workload.contract));
}

void check_geometry(const Launch& launch) {
  const auto [x, y, z] = launch.block;
  if (std::min({x, y, z}) < 1 || std::max(x, y) > kMaxBlockThreads || z > kMaxBlockThreads ||
      launch.block.count() > kMaxBlockThreads) {
    throw UserError(
        fmt::format("a block of {}x{}x{} is not 1 to {} threads", x, y, z, kMaxBlockThreads));
  }
  const Dim3 grid = launch.grid;
  if (std::min({grid.x, grid.y, grid.z}) < 0 ||
      1.0 * grid.x * grid.y * grid.z > kMostSimulatedBlocks ||
      grid.count() * launch.block.count() > kMostSimulatedThreads) {
    throw UserError(fmt::format("a grid of {}x{}x{} is past the limit of {} blocks and {} threads",
                                grid.x, grid.y, grid.z, kMostSimulatedBlocks,
                                kMostSimulatedThreads));
  }
  if (launch.cluster < 1 || launch.cluster > 15 || grid.x % launch.cluster != 0) {
    throw UserError(
        fmt::format("a cluster of {} blocks must be 1 to 15 and divide the grid's x of {}",
                    launch.cluster, grid.x));
  }
}

}  // namespace

Machine::Machine(const Workload& workload, const Memory& input, const SimOptions& options,
                 Inputs inputs)
    : workload_(workload),
      options_(options),
      width_(wave_width(workload.target)),
      lockstep_(is_amd(workload.target)),
      work_limit_(work_limit_for(workload)),
      pool_(kUsualTerms + 3 * elements_in(workload.contract), work_limit_),
      ordering_(width_, work_limit_),
      narrator_(workload) {
  allocate_buffers(input, inputs);
}

Allocation Machine::new_allocation(Narrator::Name name, Space space, std::int64_t size) {
  Allocation allocation;
  allocation.name = narrator_.add_name(name);
  allocation.serial = ++serials_;
  allocation.space = space;
  allocation.size = size;
  return allocation;
}

void Machine::allocate_buffers(const Memory& input, Inputs inputs) {
  for (const Buffer& buffer : workload_.contract.buffers) {
    const int index = static_cast<int>(globals_.size());
    Allocation& allocation = globals_.emplace_back(
        new_allocation({.buffer = &buffer}, Space::Global, buffer.storage_bytes()));
    if (buffer.role == Role::Undefined) continue;
    const int size = size_of(buffer.type);
    allocation.bytes = input[index];
    const TermId first =
        buffer.role == Role::Input ? pool_.inputs(index, buffer.storage_elements(), size) : kNoTerm;
    if (first != kNoTerm && inputs == Inputs::ReadOnly &&
        buffer.storage_elements() == buffer.elements()) {
      allocation.first_input = first;
      allocation.granule_shift = std::countr_zero(static_cast<unsigned>(size));
      continue;
    }
    allocation.fit_granule(size);
    for (std::int64_t element = 0, count = buffer.elements(); element < count; ++element) {
      const std::int64_t at = buffer.storage_index(element);
      allocation.cells[at] = {.term = first == kNoTerm ? kNoTerm : static_cast<TermId>(first + at),
                              .defined = true};
    }
  }
}

Bytes Machine::argument_for(const Variable& parameter, std::size_t index) const {
  const Argument& argument = launch_->arguments[index];
  const bool scalar = argument.kind == Argument::Kind::Scalar;
  const Type type = scalar ? argument.type : Type::U64;
  // Null also serves for a parameter that holds nothing, such as an empty functor.
  if (argument.kind != Argument::Kind::Null && parameter.size != size_of(type)) {
    throw UserError(
        fmt::format("argument {} is {} ({} bytes), but parameter {} of {} takes {} bytes",
                    index + 1, scalar ? name_of(type) : "a pointer", size_of(type), parameter.name,
                    program_->name, parameter.size));
  }
  Bytes value(parameter.size);
  if (scalar) store_element(value, type, 0, argument.value);
  if (argument.kind == Argument::Kind::Buffer) {
    store_element(value, type, 0, kGlobalWindow.address_of(argument.buffer));
  }
  return value;
}

std::vector<BoundVariable> Machine::bind_variables() {
  const auto parameters = std::ranges::count(program_->variables, Space::Param, &Variable::space);
  if (parameters != std::ssize(launch_->arguments)) {
    throw UserError(fmt::format("{} takes {} parameters, but {} arguments are given",
                                program_->name, parameters, launch_->arguments.size()));
  }
  shared_layout_.clear();
  local_layout_.clear();
  globals_.reserve(globals_.size() + program_->variables.size());
  std::vector<BoundVariable> bound;
  std::size_t next_argument = 0;
  Bits dynamic_address = 0;
  for (const Variable& variable : program_->variables) {
    const std::int64_t size = variable.dynamic ? launch_->shared_bytes : variable.size;
    if (variable.dynamic && dynamic_address != 0) {
      bound.push_back({dynamic_address});
    } else if (variable.space == Space::Shared || variable.space == Space::Local) {
      auto& layout = variable.space == Space::Shared ? shared_layout_ : local_layout_;
      if (size > kMostNarrowBytes) {
        throw UserError(fmt::format("{} has {} bytes, past the limit of {}", variable.name, size,
                                    kMostNarrowBytes));
      }
      bound.push_back({kNarrowWindow.address_of(std::ssize(layout))});
      layout.push_back(new_allocation({.variable = &variable}, variable.space, size));
      if (!variable.initial.empty()) {
        layout.back().bytes = variable.initial;
        layout.back().bytes.resize(size);
        layout.back().starts_defined = true;
      }
      if (variable.dynamic) dynamic_address = bound.back().address;
    } else {
      // A module's variables keep their values from one launch to the next.
      const auto earlier = module_variables_.find(variable.name);
      if (variable.space != Space::Param && earlier != module_variables_.end()) {
        bound.push_back({earlier->second});
        continue;
      }
      bound.push_back({kGlobalWindow.address_of(std::ssize(globals_))});
      Allocation& allocation =
          globals_.emplace_back(new_allocation({.variable = &variable}, Space::Global, size));
      if (variable.space == Space::Param) {
        allocation.bytes = argument_for(variable, next_argument++);
        bound.back().parameter = &allocation.bytes;
      } else {
        if (size > work_limit_)
          throw UserError(fmt::format("{} is too large: {} bytes", variable.name, size));
        allocation.bytes = variable.initial;
        module_variables_[variable.name] = bound.back().address;
      }
      allocation.bytes.resize(size);
      allocation.starts_defined = true;
    }
  }
  if (shared_layout_.size() > kMostSharedVariables || local_layout_.size() > kMostLocalVariables) {
    throw CannotCheck(fmt::format("{} has more than {} shared or {} local variables",
                                  program_->name, kMostSharedVariables, kMostLocalVariables));
  }
  return bound;
}

void Machine::begin_launch(int index) {
  launch_ = &workload_.launches[index];
  program_ = &workload_.programs[index];
  site_.launch = index;
  check_geometry(*launch_);
  decoded_ = decode(*program_, bind_variables());
  meeting_points_.clear();
  ordering_.begin_launch(launch_->cluster);

  const std::size_t lanes = (launch_->block.count() + width_ - 1) / width_ * width_;
  if (lanes * decoded_.registers * launch_->cluster * (sizeof(Bits) + sizeof(TermId)) >
      kMostRegisterBytes) {
    throw CannotCheck(fmt::format("{} has too many registers to simulate: {}", program_->name,
                                  decoded_.registers));
  }
  constants_.reset(decoded_.constants.size(), width_, {});
  temporaries_.reset(decoded_.temporaries, width_, {});
  banks_[Slot::Constants] = constants_.from(0, width_);
  banks_[Slot::Temporaries] = temporaries_.from(0, width_);
  for (std::size_t i = 0; i < decoded_.constants.size(); ++i) {
    std::fill_n(constants_.from(i, width_).bits, width_, decoded_.constants[i]);
  }
  for (auto& indices : thread_indices_) indices.resize(lanes);
  Dim3 at{0, 0, 0};
  for (std::size_t thread = 0; thread < lanes; ++thread) {
    for (int axis = 0; axis < 3; ++axis) thread_indices_[axis][thread] = at[axis];
    for (int axis = 0; ++at[axis] == launch_->block[axis] && axis < 2; ++axis) at[axis] = 0;
  }
}

void Machine::start_block(Block& block, std::int64_t number) {
  const int threads = static_cast<int>(launch_->block.count());
  const int warps = (threads + width_ - 1) / width_;
  block.number = number;
  block.index = launch_->grid.index_of(number);
  block.live_warps = low_bits(warps);
  block.steps = block.phases_waited = block.phases_needed = 0;
  block.barriers = {};
  block.open_barriers = 0;
  block.clocks = {.warps = std::vector<WarpClocks>(warps)};
  block.registers.reset(std::size_t{decoded_.registers} * warps, width_,
                        {~LaneMask{0}, ~LaneMask{0}});
  block.shared = shared_layout_;
  for (Allocation& allocation : block.shared) allocation.serial = ++serials_;
  block.local = local_layout_;
  for (Allocation& allocation : block.local)
    allocation.size = local_stride(allocation.size) * threads;
  block.warps.resize(warps);
  for (int index = 0; index < warps; ++index) {
    Warp& warp = block.warps[index];
    warp.index = index;
    warp.live = warp.present = low_bits(std::min(width_, threads - index * width_));
    warp.paths.assign(1, {.lanes = warp.live});
    warp.registers = block.registers.from(std::size_t{decoded_.registers} * index, width_);
    warp.arrived = warp.read_since_barrier = false;
    warp.exchanges.clear();
    warp.polled = 0;
    warp.polled_before = {};
    warp.cluster_phases.clear();
  }
}

// A `promised` buffer is an expectation's output, so it must also have been written.
std::vector<TermId> Machine::output_terms(int buffer, bool promised) {
  const Buffer& declared = workload_.contract.buffers[buffer];
  Allocation& allocation = globals_[buffer];
  const int size = size_of(declared.type);
  if (allocation.first_input == kNoTerm) allocation.fit_granule(size);
  std::vector<TermId> terms(declared.elements());
  for (std::int64_t element = 0; element < std::ssize(terms); ++element) {
    const std::int64_t offset = declared.storage_index(element) * size;
    const bool written = allocation.first_input != kNoTerm ||
                         std::all_of(allocation.cells_at(offset),
                                     allocation.cells_at(offset) + allocation.cells_in(size),
                                     [](const Cell& cell) { return cell.defined; });
    const Value value = allocation.read(pool_, offset, size, {PoisonOrigin::Cause::Memory});
    terms[element] = pool_.or_constant(value.term, value.bits);
    if (pool_[terms[element]].poison == 0 || run_.finding || !(written || promised)) continue;
    const std::string name = element_name(declared, element);
    Finding finding{.kind = FindingKind::Poison,
                    .cause = "unwritten",
                    .explanation = fmt::format("{} is never written.", name)};
    if (written) {
      finding.explanation = fmt::format("{} holds an undefined value.", name);
      narrator_.add_poison_origin(finding, pool_, terms[element]);
    }
    report(std::move(finding));
  }
  return terms;
}

void Machine::collect_outputs() {
  const Contract& contract = workload_.contract;
  run_.memory.resize(contract.buffers.size());
  run_.outputs.resize(contract.buffers.size());
  for (int buffer = 0; buffer < std::ssize(contract.buffers); ++buffer) {
    const bool promised =
        std::ranges::count(contract.expectations, buffer, &Expectation::output) > 0;
    // With nothing expected, any buffer may be an output.
    if (!promised && !contract.expectations.empty()) continue;
    run_.outputs[buffer] = output_terms(buffer, promised);
    run_.memory[buffer] = std::move(globals_[buffer].bytes);
  }
}

Run Machine::run() && {
  try {
    for (int index = 0; index < std::ssize(workload_.launches); ++index) {
      begin_launch(index);
      run_launch();
    }
    // After a fault the data is not to be trusted, and neither are loops and addresses that use it.
    run_.safe_to_launch = !run_.finding || !(spun_ || data_steers_unsafely_);
    collect_outputs();
  } catch (const Halt&) {
    run_.safe_to_launch = run_.finding->kind == FindingKind::Trap;
  } catch (const CannotCheck&) {
    if (!run_.finding) throw;
  }
  run_.terms = pool_.release();
  return std::move(run_);
}

}  // namespace sim

Run simulate(const Workload& workload, const Memory& input, const SimOptions& options) {
  using Inputs = sim::Machine::Inputs;
  try {
    // Few kernels write to their input, and recording its readers is a large share of a run.
    if (!workload.contract.expectations.empty() && !options.observer) {
      try {
        return sim::Machine(workload, input, options, Inputs::ReadOnly).run();
      } catch (const sim::InputWritten&) {  // NOLINT(bugprone-empty-catch): run again, below
      }
    }
    return sim::Machine(workload, input, options, Inputs::Writable).run();
  } catch (const std::bad_alloc&) {
    throw CannotCheck("the simulator ran out of memory");
  }
}

}  // namespace redfuzz
