// From one LLVM kernel to the flat program. Vectors and aggregates become one register a scalar,
// and phis become moves on the edges that lead to them.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "read/llvm/module.hpp"
#include "read/llvm/writer.hpp"

namespace redfuzz::llvm_ir {

// AMDGPU's address spaces. A resource is held as its base and its size in bytes; a fat pointer is a
// resource and a 32-bit offset.
enum AddressSpace : unsigned {
  Flat = 0,
  Global = 1,
  Lds = 3,
  ReadOnly = 4,  // held as a flat address
  Private = 5,
  FatPointer = 7,
  Resource = 8,
};

class Translator {
 public:
  Translator(const Module& module, const std::string& file_name, Target target);
  Program translate(const std::string& symbol) &&;

 private:
  // The scalars of a type, and where each lies in memory.
  struct Shape {
    std::vector<Scalar> scalars;
    std::vector<std::int64_t> offsets;
  };
  // Where and how a value is loaded, stored or updated.
  struct Access {
    Space space = Space::Generic;
    Operand address;
    std::int64_t alignment = 1;
    Order order = Order::Weak;
    Scope scope = Scope::System;
    Operand room;  // of a buffer, as an i64: the bytes from the address to its end
    Operand mask;
  };

  // translator.cpp: the kernel, its blocks and their ends.
  [[noreturn]] void unsupported(std::string_view what) const;
  void check_wave_size(LLVMValueRef kernel) const;
  void read_parameters(LLVMValueRef kernel);
  void locate(LLVMValueRef instruction);
  void translate_block(LLVMBasicBlockRef block, LLVMBasicBlockRef next);
  void branch(LLVMValueRef instruction, LLVMBasicBlockRef next);
  void jump(LLVMBasicBlockRef to, Operand condition, bool negated);
  const Value& phi_registers(LLVMValueRef phi);
  Value translate_operation(LLVMValueRef user, LLVMOpcode opcode);

  // values.cpp: types, constants, variables and aggregates.
  const Shape& shape_of(LLVMTypeRef type);
  const std::vector<Scalar>& scalars_of(LLVMValueRef value);
  // That of each element. Refuses types whose elements take several registers.
  Scalar element_of(LLVMValueRef value);
  Value value_of(LLVMValueRef value);
  Value operand(LLVMValueRef user, int index) { return value_of(LLVMGetOperand(user, index)); }
  Value constant_value(LLVMValueRef value);
  Value zeros_like(LLVMValueRef value);
  Operand add_variable(Variable variable);
  Operand address_of_global(LLVMValueRef global);
  void write_initial(Bytes& bytes, LLVMValueRef value, std::int64_t offset);
  Value access_member(LLVMValueRef instruction, bool inserts);
  Value access_element(LLVMValueRef user, bool inserts);
  Value shuffle_vector(LLVMValueRef user);

  // arithmetic.cpp
  Value binary(LLVMValueRef user, LLVMOpcode opcode);
  Operand shift(Opcode opcode, Scalar scalar, bool is_signed, Operand value, Operand amount);
  Operand compare(Scalar scalar, unsigned predicate, Operand a, Operand b);
  Value comparison(LLVMValueRef instruction, unsigned predicate);
  Value select(LLVMValueRef instruction);
  Value cast(LLVMValueRef user, LLVMOpcode opcode);
  Value with_overflow(LLVMValueRef call, std::string_view name);

  // bfloat_rounding.cpp
  std::optional<Value> rounding_to_bfloat(LLVMValueRef select);

  // memory.cpp
  Space space_of(unsigned address_space) const;
  Access access_through(LLVMValueRef pointer, std::size_t element = 0);
  Access access_in_buffer(const Value& resource, Operand offset, Operand unchecked_offset);
  std::int64_t needed_alignment(std::int64_t declared, LLVMValueRef data);
  Access access_of(LLVMValueRef instruction, int pointer_operand);
  Scope scope_of(LLVMValueRef instruction) const;
  Instruction& emit_access(Operation operation, const Access& access, std::int64_t offset,
                           std::initializer_list<Operand> sources, Operand* result);
  Value load(LLVMTypeRef type, const Access& access);
  void store(LLVMTypeRef type, const Value& value, const Access& access);
  Value update(LLVMAtomicRMWBinOp kind, LLVMValueRef value, const Access& access, bool is_used);
  Operand compare_exchange(LLVMValueRef expected, LLVMValueRef value, const Access& access);
  void fence(LLVMValueRef instruction);
  Value allocate(LLVMValueRef instruction);
  Value element_pointer(LLVMValueRef user);
  Value cast_space(LLVMValueRef user);

  // speculation.cpp
  Operand need_for(LLVMValueRef load);
  Value value_ahead(LLVMValueRef value);

  // calls.cpp: generic intrinsics and library functions.
  Value call(LLVMValueRef instruction);
  std::optional<Value> vector_call(LLVMValueRef call, std::string_view name);
  std::optional<Value> element_call(LLVMValueRef call, std::string_view name);
  Value reduce_vector(LLVMValueRef call, std::string_view name);
  Value masked_access(LLVMValueRef call, std::string_view name);
  void fill_or_copy(LLVMValueRef call, std::string_view name);
  std::optional<Value> kernel_library_call(LLVMValueRef call, std::string_view name);

  // assembly.cpp
  Value inline_assembly(LLVMValueRef call);

  // amdgcn.cpp: `name` follows "llvm.amdgcn.".
  std::optional<Value> amdgcn_call(LLVMValueRef call, std::string_view name);
  std::optional<Value> synchronise(LLVMValueRef call, std::string_view name);
  std::optional<Value> dot_product(LLVMValueRef call, std::string_view name);
  Operand launch_record(bool is_packet);
  Value make_resource(LLVMValueRef call);
  std::optional<Value> buffer_call(LLVMValueRef call, std::string_view name);

  // lanes.cpp
  std::optional<Value> lane_call(LLVMValueRef call, std::string_view name);
  std::optional<Value> mask_call(LLVMValueRef call, std::string_view name);
  Value move_lanes(Operation operation, LLVMValueRef value, LLVMValueRef old,
                   const Value& controls);
  Operand is_own_bit_set(Operand mask, Type type);
  Operand permute_forward(Operand address, Operand value);
  Value reduce_wave(LLVMValueRef value, std::string_view name);

  const Module& module_;
  Target target_;
  Writer out_;
  LLVMValueRef current_ = nullptr;  // the instruction being translated
  std::unordered_map<LLVMTypeRef, Shape> shapes_;
  std::unordered_map<LLVMValueRef, Value> values_;
  std::unordered_map<LLVMValueRef, Operand> globals_;
  std::vector<std::pair<int, LLVMBasicBlockRef>> jumps_;
  std::unordered_map<LLVMBasicBlockRef, LLVMValueRef> certain_traps_;
};

inline unsigned address_space_of(LLVMValueRef pointer) {
  return LLVMGetPointerAddressSpace(LLVMTypeOf(pointer));  // also of a vector of pointers
}

// Element i of a vector, or the scalar that stands for all its elements.
inline Operand broadcast(const Value& value, std::size_t i) { return value[i % value.size()]; }

}  // namespace redfuzz::llvm_ir
