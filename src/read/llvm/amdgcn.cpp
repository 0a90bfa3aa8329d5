// The amdgcn intrinsics for coordinates, barriers, dot products and buffers.
#include <algorithm>
#include <array>

#include "read/llvm/library.hpp"
#include "read/llvm/translator.hpp"

namespace redfuzz::llvm_ir {
namespace {

Special along(Special x, int axis) { return static_cast<Special>(static_cast<int>(x) + axis); }

bool only_schedules(std::string_view name) {
  constexpr std::array kPrefixes{"s.wait",         "s.sleep",  "s.nop",      "s.setprio",
                                 "sched.",         "iglp.opt", "s.prefetch", "s.ttracedata",
                                 "buffer.wbinvl1", "s.dcache."};
  return std::any_of(kPrefixes.begin(), kPrefixes.end(),
                     [&](const char* prefix) { return name.starts_with(prefix); });
}

bool is_call_of(LLVMValueRef instruction, std::string_view symbol) {
  return LLVMIsACallInst(instruction) != nullptr &&
         name_of_value(LLVMGetCalledValue(instruction)) == symbol;
}

bool is_pure_call(LLVMValueRef call) {
  const std::string_view name = base_name(name_of_value(LLVMGetCalledValue(call)));
  constexpr std::string_view kPrefix = "llvm.amdgcn.";
  return find_element_function(name) != nullptr ||
         (name.starts_with(kPrefix) && only_schedules(name.substr(kPrefix.size())));
}

bool is_block_barrier(LLVMValueRef call) {
  return LLVMConstIntGetSExtValue(LLVMGetOperand(call, 0)) == -1;
}

// Whether nothing between a signal and its wait could tell the pair from one barrier.
bool is_waited_for_at_once(LLVMValueRef signal) {
  for (auto* at = LLVMGetNextInstruction(signal); at != nullptr; at = LLVMGetNextInstruction(at)) {
    if (is_call_of(at, "llvm.amdgcn.s.barrier.wait")) return true;
    const LLVMOpcode opcode = LLVMGetInstructionOpcode(at);
    if (opcode == LLVMLoad || opcode == LLVMStore || (opcode == LLVMCall && !is_pure_call(at)) ||
        opcode == LLVMAtomicRMW || opcode == LLVMAtomicCmpXchg) {
      break;
    }
  }
  return false;
}

bool predates_code_object_5(const Module& module) {
  for (const std::string_view key : {"amdhsa_code_object_version", "amdgpu_code_object_version"}) {
    auto* flag = LLVMGetModuleFlag(module.get(), key.data(), key.size());
    const int version =
        flag == nullptr ? 0 : integer_in(LLVMMetadataAsValue(module.context(), flag));
    if (version != 0) return version < 500;
  }
  return false;
}

std::optional<LLVMAtomicRMWBinOp> buffer_update_named(std::string_view name) {
  constexpr std::array<std::pair<std::string_view, LLVMAtomicRMWBinOp>, 15> kNames{{
      {"swap", LLVMAtomicRMWBinOpXchg},
      {"add", LLVMAtomicRMWBinOpAdd},
      {"sub", LLVMAtomicRMWBinOpSub},
      {"and", LLVMAtomicRMWBinOpAnd},
      {"or", LLVMAtomicRMWBinOpOr},
      {"xor", LLVMAtomicRMWBinOpXor},
      {"smin", LLVMAtomicRMWBinOpMin},
      {"smax", LLVMAtomicRMWBinOpMax},
      {"umin", LLVMAtomicRMWBinOpUMin},
      {"umax", LLVMAtomicRMWBinOpUMax},
      {"inc", LLVMAtomicRMWBinOpUIncWrap},
      {"dec", LLVMAtomicRMWBinOpUDecWrap},
      {"fadd", LLVMAtomicRMWBinOpFAdd},
      {"fmin", LLVMAtomicRMWBinOpFMin},
      {"fmax", LLVMAtomicRMWBinOpFMax},
  }};
  for (const auto& [known, kind] : kNames) {
    if (known == name) return kind;
  }
  return std::nullopt;
}

}  // namespace

std::optional<Value> Translator::amdgcn_call(LLVMValueRef call, std::string_view name) {
  if (name.starts_with("workitem.id.")) {
    return Value{out_.special(along(Special::ThreadX, name.back() - 'x'))};
  }
  if (name.starts_with("workgroup.id.")) {
    return Value{out_.special(along(Special::BlockX, name.back() - 'x'))};
  }
  if (name == "addrspacecast.nonnull") return cast_space(call);
  if (name == "wave.id") return Value{out_.special(Special::Warp)};
  if (name == "wavefrontsize") return Value{constant(wave_width(target_))};
  if (name == "dispatch.ptr") return Value{launch_record(true)};
  if (name == "implicitarg.ptr") return Value{launch_record(false)};
  if (name == "is.shared" || name == "is.private") {
    const Operand address = operand(call, 0)[0];
    Instruction& instruction = out_.emit({Opcode::IsInSpace, Type::U64}, {address});
    instruction.space = name == "is.shared" ? Space::Shared : Space::Local;
    return Value{out_.give_result(instruction, Type::Pred)};
  }
  if (auto result = synchronise(call, name)) return result;
  if (auto result = dot_product(call, name)) return result;
  if (auto result = buffer_call(call, name)) return result;
  if (auto result = mask_call(call, name)) return result;
  return lane_call(call, name);
}

std::optional<Value> Translator::synchronise(LLVMValueRef call, std::string_view name) {
  if (name == "s.barrier" || (name == "s.barrier.wait" && is_block_barrier(call))) {
    out_.emit({Opcode::Barrier}, {constant(0)});
  } else if (name == "s.barrier.signal" && is_block_barrier(call)) {
    if (!is_waited_for_at_once(call)) unsupported("barrier that is split around other work");
  } else if (name == "wave.barrier") {
    out_.emit({Opcode::WarpBarrier});
  } else if (name == "endpgm") {
    out_.emit({Opcode::Exit});
  } else if (!only_schedules(name)) {
    return std::nullopt;
  }
  return Value{};
}

// fdot2, sdot4 and the like: (a, b, c, clamp) gives c plus the products of the parts of a and b.
std::optional<Value> Translator::dot_product(LLVMValueRef call, std::string_view name) {
  if (name.size() != 5 || name.substr(1, 3) != "dot") return std::nullopt;
  if (operand(call, 3)[0].value != 0) unsupported("clamped dot product");
  const bool is_signed = name[0] == 's';
  const int count = name[4] - '0';
  const std::vector<Scalar> parts(count, Scalar::integer(32 / count));
  const auto widened = [&](int argument) {
    Value value =
        out_.repack(parts, scalars_of(LLVMGetOperand(call, argument)), operand(call, argument));
    for (Operand& part : value) {
      part = name[0] == 'f' ? out_.convert(Type::F32, Type::F16, part)
                            : out_.resize(Scalar::of(Type::U32), parts[0], part, is_signed);
    }
    return value;
  };
  const Value a = widened(0);
  const Value b = widened(1);
  const Type type = element_of(call).type;
  const std::uint8_t flags = is_float(type) ? Inexact : 0;
  Operand sum = operand(call, 2)[0];
  for (int i = 0; i < count; ++i) {
    sum = out_.compute({.opcode = Opcode::MulAdd, .type = type, .flags = flags}, a[i], b[i], sum);
  }
  return Value{sum};
}

// The launch's sizes, in the layout of an HSA dispatch packet or of the kernel's hidden
// arguments. Each thread gets its own copy, in which the fields left out are undefined.
Operand Translator::launch_record(bool is_packet) {
  const Operand record = add_variable({.name = is_packet ? "dispatch packet" : "hidden arguments",
                                       .space = Space::Local,
                                       .size = is_packet ? 64 : 128,
                                       .alignment = 8});
  const auto put = [&](Type type, int offset, Operand value) {
    emit_access({Opcode::Store, type}, {Space::Local, record}, offset, {value}, nullptr);
  };
  if (!is_packet && predates_code_object_5(module_)) {
    for (int axis = 0; axis < 3; ++axis)
      put(Type::U64, 8 * axis, constant(0));  // the global offset
    return out_.to_generic(Space::Local, record);
  }
  for (int axis = 0; axis < 3; ++axis) {
    const Operand threads = out_.special(along(Special::BlockDimX, axis));
    const Operand blocks = out_.special(along(Special::GridDimX, axis));
    put(Type::U16, (is_packet ? 4 : 12) + 2 * axis, out_.convert(Type::U16, Type::U32, threads));
    if (is_packet) {
      put(Type::U32, 12 + 4 * axis, out_.apply(Opcode::Mul, Type::U32, blocks, threads));
    } else {
      put(Type::U32, 4 * axis, blocks);
      put(Type::U16, 18 + 2 * axis, constant(0));  // threads of a last, partial block
      put(Type::U64, 40 + 8 * axis, constant(0));  // OpenCL's global offset
    }
  }
  if (is_packet) {
    put(Type::U16, 10, constant(0));  // reserved, and read along with the z size
  } else {
    put(Type::U32, 120, out_.special(Special::DynamicSharedBytes));
  }
  return out_.to_generic(Space::Local, record);
}

// A stride turns on swizzling of the cache only; raw accesses are still tested by the byte.
Value Translator::make_resource(LLVMValueRef call) {
  constexpr Scalar kWord = Scalar::of(Type::U32);
  const Scalar size = element_of(LLVMGetOperand(call, 2));
  const Operand bytes = out_.resize(kWord, size, operand(call, 2)[0]);
  Value resource{operand(call, 0).at(0), out_.resize(Scalar::of(Type::U64), kWord, bytes)};
  if (address_space_of(call) == FatPointer) resource.push_back(constant(0));
  return resource;
}

// Raw buffer calls take their data, then a resource, an offset, a scalar offset and cache bits.
std::optional<Value> Translator::buffer_call(LLVMValueRef call, std::string_view name) {
  if (!name.starts_with("raw.ptr.buffer.") && !name.starts_with("raw.buffer.")) return std::nullopt;
  name.remove_prefix(name.find("buffer.") + 7);
  const auto kind =
      name.starts_with("atomic.") ? buffer_update_named(name.substr(7)) : std::nullopt;
  const bool swaps = name == "atomic.cmpswap";
  if (name != "load" && name != "store" && !swaps && !kind) return std::nullopt;

  const int at = name == "load" ? 0 : swaps ? 2 : 1;
  Value resource = operand(call, at);
  if (resource.size() == 4) {
    const Operand high = out_.apply(Opcode::And, Type::U32, resource[1], constant(0xFFFF));
    resource = {out_.apply(Opcode::Pack, Type::U64, resource[0], high),
                out_.convert(Type::U64, Type::U32, resource[2])};
  }
  const Operand offset = operand(call, at + 1)[0];
  Access access = access_in_buffer(resource, offset, operand(call, at + 2)[0]);
  auto* data = LLVMGetOperand(call, 0);
  if (swaps || kind) {
    access.order = Order::Relaxed;
    access.scope = Scope::Device;
    access.alignment = size_of(element_of(data).type);
    if (swaps) return Value{compare_exchange(LLVMGetOperand(call, 1), data, access)};
    return update(*kind, data, access, LLVMGetFirstUse(call) != nullptr);
  }
  if ((operand(call, at + 3)[0].value >> 31) != 0) access.order = Order::Volatile;
  if (name == "load") return load(LLVMTypeOf(call), access);
  store(LLVMTypeOf(data), value_of(data), access);
  return Value{};
}

}  // namespace redfuzz::llvm_ir
