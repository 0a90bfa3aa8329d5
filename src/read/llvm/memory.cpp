// Addresses, loads, stores, atomics and fences.
#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "read/llvm/translator.hpp"

namespace redfuzz::llvm_ir {
namespace {

constexpr std::int64_t kWidestAccess = 16;

Order order_of(LLVMAtomicOrdering ordering, LLVMOpcode opcode) {
  switch (ordering) {
    case LLVMAtomicOrderingNotAtomic: return Order::Weak;
    case LLVMAtomicOrderingUnordered:
    case LLVMAtomicOrderingMonotonic: return Order::Relaxed;
    case LLVMAtomicOrderingAcquire: return Order::Acquire;
    case LLVMAtomicOrderingRelease: return Order::Release;
    default:
      return opcode == LLVMLoad    ? Order::Acquire
             : opcode == LLVMStore ? Order::Release
                                   : Order::AcquireRelease;
  }
}

// What a scalar is in memory: itself, or for an odd width, bytes.
std::vector<Scalar> stored_as(Scalar scalar) {
  if (scalar.fills_register()) return {scalar};
  return std::vector<Scalar>((scalar.bits + 7) / 8, Scalar::of(Type::U8));
}

Scalar padded(Scalar scalar) {
  return scalar.fills_register() ? scalar : Scalar::integer((scalar.bits + 7) / 8 * 8);
}

// LLVM packs such vectors bit by bit.
bool is_vector_of_odd_integers(LLVMTypeRef type, const std::vector<Scalar>& scalars) {
  return LLVMGetTypeKind(type) == LLVMVectorTypeKind && scalars.size() > 1 &&
         !scalars[0].fills_register();
}

struct Update {
  Combine combine = Combine::Add;
  bool is_signed = false;
  bool negates = false;
};

std::optional<Update> update_of(LLVMAtomicRMWBinOp kind) {
  switch (kind) {
    case LLVMAtomicRMWBinOpXchg: return Update{Combine::Exchange};
    case LLVMAtomicRMWBinOpAdd:
    case LLVMAtomicRMWBinOpFAdd: return Update{Combine::Add};
    case LLVMAtomicRMWBinOpSub:
    case LLVMAtomicRMWBinOpFSub: return Update{.is_signed = true, .negates = true};
    case LLVMAtomicRMWBinOpAnd: return Update{Combine::And};
    case LLVMAtomicRMWBinOpOr: return Update{Combine::Or};
    case LLVMAtomicRMWBinOpXor: return Update{Combine::Xor};
    case LLVMAtomicRMWBinOpMax: return Update{.combine = Combine::Max, .is_signed = true};
    case LLVMAtomicRMWBinOpMin: return Update{.combine = Combine::Min, .is_signed = true};
    case LLVMAtomicRMWBinOpUMax:
    case LLVMAtomicRMWBinOpFMax: return Update{Combine::Max};
    case LLVMAtomicRMWBinOpUMin:
    case LLVMAtomicRMWBinOpFMin: return Update{Combine::Min};
    case LLVMAtomicRMWBinOpUIncWrap: return Update{Combine::Inc};
    case LLVMAtomicRMWBinOpUDecWrap: return Update{Combine::Dec};
    default: return std::nullopt;
  }
}

}  // namespace

Space Translator::space_of(unsigned address_space) const {
  switch (address_space) {
    case Flat:
    case ReadOnly: return Space::Generic;
    case Global: return Space::Global;
    case Lds: return Space::Shared;
    case Private: return Space::Local;
    default: unsupported(fmt::format("access to address space {}", address_space));
  }
}

Translator::Access Translator::access_through(LLVMValueRef pointer, std::size_t element) {
  const Value value = value_of(pointer);
  if (address_space_of(pointer) == FatPointer && value.size() == 3) {
    return access_in_buffer(value, value[2], constant(0));
  }
  return {space_of(address_space_of(pointer)), value[element]};
}

// The hardware drops a store past a buffer's end and loads zero there, which compilers use as a
// mask. The scalar offset takes no part in that test.
Translator::Access Translator::access_in_buffer(const Value& resource, Operand offset,
                                                Operand unchecked_offset) {
  const Operand checked = out_.convert(Type::U64, Type::U32, offset);
  Operand address = out_.apply(Opcode::Add, Type::U64, resource[0], checked);
  if (unchecked_offset != constant(0)) {
    address = out_.apply(Opcode::Add, Type::U64, address,
                         out_.convert(Type::U64, Type::U32, unchecked_offset));
  }
  return {.space = Space::Global,
          .address = address,
          .room = out_.apply(Opcode::Sub, Type::I64, resource[1], checked)};
}

// Triton 3.2 declares 16 for accesses of any size. More than an access's own size does no harm.
std::int64_t Translator::needed_alignment(std::int64_t declared, LLVMValueRef data) {
  shape_of(LLVMTypeOf(data));
  const Bits size = LLVMStoreSizeOfType(module_.layout(), LLVMTypeOf(data));
  return std::min(declared, static_cast<std::int64_t>(std::bit_ceil(size)));
}

Translator::Access Translator::access_of(LLVMValueRef instruction, int pointer_operand) {
  const LLVMOpcode opcode = LLVMGetInstructionOpcode(instruction);
  Access access = access_through(LLVMGetOperand(instruction, pointer_operand));
  auto* data = opcode == LLVMLoad ? instruction : LLVMGetOperand(instruction, 1 - pointer_operand);
  access.alignment = needed_alignment(LLVMGetAlignment(instruction), data);
  access.order = order_of(opcode == LLVMAtomicCmpXchg ? LLVMGetCmpXchgSuccessOrdering(instruction)
                                                      : LLVMGetOrdering(instruction),
                          opcode);
  if (access.order != Order::Weak) {
    access.scope = scope_of(instruction);
  } else if (LLVMGetVolatile(instruction) != 0) {
    access.order = Order::Volatile;
  }
  return access;
}

Scope Translator::scope_of(LLVMValueRef instruction) const {
  constexpr std::array<std::pair<std::string_view, Scope>, 5> kScopes{{
      {"singlethread", Scope::Warp},
      {"wavefront", Scope::Warp},
      {"workgroup", Scope::Block},
      {"cluster", Scope::Cluster},
      {"agent", Scope::Device},
  }};
  const auto is_named = [&](const std::string& name) {
    return LLVMGetSyncScopeID(module_.context(), name.data(), name.size()) ==
           LLVMGetAtomicSyncScopeID(instruction);
  };
  for (const auto& [name, scope] : kScopes) {
    if (is_named(std::string(name)) || is_named(std::string(name) + "-one-as")) return scope;
  }
  if (!is_named("") && !is_named("one-as")) unsupported("synchronisation scope");
  return Scope::System;
}

Instruction& Translator::emit_access(Operation operation, const Access& access, std::int64_t offset,
                                     std::initializer_list<Operand> sources, Operand* result) {
  const Type type = operation.type;
  Operand condition = access.mask;
  if (access.room.present()) {
    const Operand end = constant(offset + size_of(type), Type::I64);
    const Operand inside = out_.compare(Relation::Ge, Type::I64, access.room, end);
    condition =
        condition.present() ? out_.apply(Opcode::And, Type::Pred, condition, inside) : inside;
  }
  if (result != nullptr) {
    *result = condition.present() ? out_.copy(type, constant(0)) : out_.fresh(type);
  }
  Instruction& instruction = out_.emit(operation, {access.address});
  std::copy(sources.begin(), sources.end(), instruction.sources.begin() + 1);
  if (result != nullptr) instruction.results[0] = static_cast<Register>(result->value);
  Writer::guard(instruction, condition);
  instruction.space = access.space;
  instruction.order = access.order;
  instruction.scope = access.scope;
  instruction.offset = static_cast<std::int32_t>(offset);
  const auto known = static_cast<std::uint64_t>(access.alignment | offset | kWidestAccess);
  instruction.alignment = 1 << std::countr_zero(known);
  return instruction;
}

Value Translator::load(LLVMTypeRef type, const Access& access) {
  const Shape& shape = shape_of(type);
  if (is_vector_of_odd_integers(type, shape.scalars)) unsupported("load of a packed vector");
  Value result;
  for (std::size_t i = 0; i < shape.scalars.size(); ++i) {
    const Scalar scalar = shape.scalars[i];
    const std::vector<Scalar> kinds = stored_as(scalar);
    Value parts(kinds.size());
    for (int part = 0; part < std::ssize(parts); ++part) {
      emit_access({Opcode::Load, kinds[part].type}, access, shape.offsets[i] + part, {},
                  &parts[part]);
    }
    result.push_back(
        out_.resize(scalar, padded(scalar), out_.repack({padded(scalar)}, kinds, parts)[0]));
  }
  return result;
}

void Translator::store(LLVMTypeRef type, const Value& value, const Access& access) {
  const Shape& shape = shape_of(type);
  if (is_vector_of_odd_integers(type, shape.scalars)) unsupported("store of a packed vector");
  for (std::size_t i = 0; i < shape.scalars.size(); ++i) {
    const Scalar scalar = shape.scalars[i];
    const std::vector<Scalar> kinds = stored_as(scalar);
    const Value parts =
        out_.repack(kinds, {padded(scalar)}, {out_.resize(padded(scalar), scalar, value[i])});
    for (int part = 0; part < std::ssize(parts); ++part) {
      emit_access({Opcode::Store, kinds[part].type}, access, shape.offsets[i] + part, {parts[part]},
                  nullptr);
    }
  }
}

Value Translator::update(LLVMAtomicRMWBinOp kind, LLVMValueRef value, const Access& access,
                         bool is_used) {
  const std::optional<Update> how = update_of(kind);
  if (!how) unsupported("atomic operation");
  const Type type = element_of(value).arithmetic(how->is_signed);
  // A float add is one instruction, which may flush subnormals, or a loop that does not.
  const std::uint8_t flags = is_float(type) && how->combine == Combine::Add ? Inexact : 0;
  Value result = value_of(value);
  for (int i = 0; i < std::ssize(result); ++i) {
    const Operand given = how->negates ? out_.apply(Opcode::Neg, type, result[i]) : result[i];
    emit_access({.opcode = Opcode::Atomic, .type = type, .flags = flags}, access, i * size_of(type),
                {given}, is_used ? &result[i] : nullptr)
        .combine = how->combine;
  }
  return result;
}

Operand Translator::compare_exchange(LLVMValueRef expected, LLVMValueRef value,
                                     const Access& access) {
  Operand old;
  emit_access({Opcode::Atomic, element_of(value).type}, access, 0,
              {value_of(expected)[0], value_of(value)[0]}, &old)
      .combine = Combine::Cas;
  return old;
}

// A wave's own accesses reach memory in order; only the compiler can reorder them, and it does not
// across a fence. So any fence also orders the lanes that run it.
void Translator::fence(LLVMValueRef instruction) {
  out_.emit({Opcode::WarpBarrier});
  const Scope scope = scope_of(instruction);
  if (scope == Scope::Warp) return;
  Instruction& emitted = out_.emit({Opcode::Fence});
  emitted.scope = scope;
  emitted.order = order_of(LLVMGetOrdering(instruction), LLVMFence);
  if (emitted.order != Order::Release) out_.emit({Opcode::WarpBarrier});
}

Value Translator::allocate(LLVMValueRef instruction) {
  const Operand count = operand(instruction, 0)[0];
  if (count.kind != Operand::Kind::Immediate) unsupported("allocation of a variable size");
  const auto size = LLVMABISizeOfType(module_.layout(), LLVMGetAllocatedType(instruction));
  const std::string_view name = name_of_value(instruction);
  const Operand address =
      add_variable({.name = name.empty() ? "local" : std::string(name),
                    .space = Space::Local,
                    .size = static_cast<std::int64_t>(std::min<Bits>(size, 1U << 31) *
                                                      std::min<Bits>(count.value, 1U << 31)),
                    .alignment = static_cast<int>(std::min(LLVMGetAlignment(instruction), 256U))});
  return {address_space_of(instruction) == Private ? address
                                                   : out_.to_generic(Space::Local, address)};
}

Value Translator::element_pointer(LLVMValueRef user) {
  const Value base = operand(user, 0);
  const std::vector<Scalar>& scalars = scalars_of(user);
  const bool is_fat = address_space_of(user) == FatPointer && scalars.size() == 3;
  const Scalar scalar = is_fat ? scalars.back() : element_of(user);
  Value result;
  for (std::size_t element = 0; element < scalars.size(); ++element) {
    Operand address = broadcast(base, element);
    Bits offset = 0;
    auto* type = LLVMGetGEPSourceElementType(user);
    for (int i = 1; i < LLVMGetNumOperands(user) && (!is_fat || element == 2); ++i) {
      auto* given = LLVMGetOperand(user, i);
      const Operand index =
          out_.resize(scalar, element_of(given), broadcast(value_of(given), element), true);
      if (i > 1 && LLVMGetTypeKind(type) == LLVMStructTypeKind) {
        offset += LLVMOffsetOfElement(module_.layout(), type, index.value);
        type = LLVMStructGetTypeAtIndex(type, index.value);
        continue;
      }
      if (i > 1) type = LLVMGetElementType(type);
      const Bits stride = LLVMABISizeOfType(module_.layout(), type);
      if (index.kind == Operand::Kind::Immediate) {
        offset += index.value * stride;
      } else {
        const Operand step = Operand::immediate(stride & mask_of(scalar.type));
        address =
            out_.apply(Opcode::Add, scalar.type, address,
                       stride == 1 ? index : out_.apply(Opcode::Mul, scalar.type, index, step));
      }
    }
    const Operand rest = Operand::immediate(offset & mask_of(scalar.type));
    result.push_back(offset == 0 ? address : out_.apply(Opcode::Add, scalar.type, address, rest));
  }
  return result;
}

Value Translator::cast_space(LLVMValueRef user) {
  const unsigned to = address_space_of(user);
  const unsigned from = address_space_of(LLVMGetOperand(user, 0));
  Value result = operand(user, 0);
  if (from == Resource && to == FatPointer && result.size() == 2) {
    result.push_back(constant(0));
    return result;
  }
  const Space source = space_of(from);
  const Space destination = space_of(to);
  for (Operand& address : result) {
    if (source == Space::Shared || source == Space::Local) {
      address = out_.to_generic(source, address);
    }
    if (destination == Space::Shared || destination == Space::Local) {
      Instruction& instruction = out_.emit({Opcode::FromGeneric, Type::U32}, {address});
      instruction.space = destination;
      address = out_.give_result(instruction, Type::U32);
    }
  }
  return result;
}

}  // namespace redfuzz::llvm_ir
