// Appends statements to a kernel. C++ that calls it runs now; what it is handed runs on the GPU.
#pragma once

#include "ir/callback.hpp"
#include "ir/value.hpp"

namespace redfuzz {

using ArrayId = int;

class Builder : public Expressions {
 public:
  using Expressions::Expressions;

  // Says what the statements from here on are for. Faults and signatures go by it.
  void step(const char* text) { step_ = text; }
  const char* step() const { return step_; }

  ArrayId add_array(const Array& array);
  Value scalar(const char* name, std::uint32_t value);

  Value let(Name name, Value value);
  Value variable(Name name, Value initial);
  void assign(Value variable, Value value);

  void when(Value condition, Callback<void()> body);
  void loop_while(Value condition, Callback<void()> body);
  // for (name = first; name < end; name += stride), never unrolled.
  void loop(Name name, Value first, Value end, Value stride, Callback<void(Value)> body);
  // Counts from `first` to `end`, unrolled if that is known to be short.
  void repeat(Name name, int first, Value end, Callback<void(Value)> body);

  Value load(Name name, ArrayId array, Value index);
  // `count` is 2 or 4, and the index a multiple of it.
  std::array<Value, 4> load_vector(Name name, ArrayId array, Value index, int count);
  // From a shared array of the cluster's block `rank`.
  Value load_remote(Name name, ArrayId array, Value index, Value rank);
  void store(ArrayId array, Value index, Value value);
  void atomic(Combine combine, ArrayId array, Value index, Value value);
  Value fetch_add(Name name, ArrayId array, Value index, Value value);

  void fence();
  // Among `threads` threads, or with 0 the whole block.
  void barrier(int threads = 0);
  void cluster_barrier();
  void trap_if(Value condition);
  void exit_if(Value condition);

  // AMD has no member masks, and there `mask` is ignored.
  void warp_barrier(Value mask);
  Value shuffle(Name name, ShuffleMode mode, Value value, Value lane, int width, Value mask);
  Value redux(Name name, Combine combine, Value value, Value mask);
  // One of AMD's lane moves, of a 32- or 64-bit value. `old` may be Value(). `controls` are its
  // sources from c on.
  Value move_lanes(Name name, Operation move, Value value, Value old,
                   std::initializer_list<Value> controls);

 private:
  Statement& append(Statement::Kind kind, NodeId operand = kAbsent);
  Statement& effect(Opcode opcode, Type type = Type::U32);
  Statement& access(Opcode opcode, ArrayId array, Value index);
  Value define(Statement& statement, int result, const Local& local);
  NodeId mask_operand(Value mask);
  Value exchange(Name name, const Statement& pattern, Value value, Value old);

  const char* step_ = "";
};

}  // namespace redfuzz
