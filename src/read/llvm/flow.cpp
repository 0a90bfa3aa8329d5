#include "read/llvm/flow.hpp"

#include <algorithm>
#include <numeric>
#include <unordered_map>
#include <unordered_set>

#include "read/llvm/library.hpp"
#include "read/llvm/module.hpp"

namespace redfuzz::llvm_ir {
namespace {

// Blocks are numbered in reverse post-order.
struct Graph {
  std::vector<LLVMBasicBlockRef> blocks;
  std::vector<std::vector<int>> predecessors;
};

Graph graph_of(LLVMValueRef function) {
  Graph graph;
  auto* entry = LLVMGetEntryBasicBlock(function);
  std::unordered_set<LLVMBasicBlockRef> seen{entry};
  std::vector<std::pair<LLVMBasicBlockRef, unsigned>> path{{entry, 0}};
  while (!path.empty()) {
    auto& [block, taken] = path.back();
    auto* terminator = LLVMGetBasicBlockTerminator(block);
    const unsigned count = LLVMGetNumSuccessors(terminator);
    if (taken == count) {
      graph.blocks.push_back(block);
      path.pop_back();
    } else if (auto* next = LLVMGetSuccessor(terminator, count - ++taken);
               seen.insert(next).second) {
      path.emplace_back(next, 0);
    }
  }
  std::reverse(graph.blocks.begin(), graph.blocks.end());

  std::unordered_map<LLVMBasicBlockRef, int> numbers;
  for (auto* block : graph.blocks) numbers.emplace(block, numbers.size());
  graph.predecessors.resize(graph.blocks.size());
  for (auto* block : graph.blocks) {
    auto* terminator = LLVMGetBasicBlockTerminator(block);
    for (unsigned i = 0; i < LLVMGetNumSuccessors(terminator); ++i) {
      graph.predecessors[numbers[LLVMGetSuccessor(terminator, i)]].push_back(numbers[block]);
    }
  }
  return graph;
}

// Walks edges backwards from `pending`, going on from each block for which `visit` is true.
template <class Visit>
void walk_back(const Graph& graph, std::vector<int> pending, Visit visit) {
  while (!pending.empty()) {
    const int block = pending.back();
    pending.pop_back();
    if (!visit(block)) continue;
    pending.insert(pending.end(), graph.predecessors[block].begin(),
                   graph.predecessors[block].end());
  }
}

// For each block: the headers of the loops around it, outermost first, and then itself.
std::vector<std::vector<int>> nesting_of(const Graph& graph) {
  std::vector<std::vector<int>> nesting(graph.blocks.size());
  for (int header = 0; header < std::ssize(graph.blocks); ++header) {
    nesting[header].push_back(header);
    std::vector<int> latches = graph.predecessors[header];
    std::erase_if(latches, [&](int block) { return block < header; });
    walk_back(graph, latches, [&](int block) {
      if (block <= header || (!nesting[block].empty() && nesting[block].back() == header)) {
        return false;
      }
      nesting[block].push_back(header);
      return true;
    });
  }
  return nesting;
}

LLVMValueRef trap_in(LLVMBasicBlockRef block) {
  for (auto* instruction : instructions_of(block)) {
    if (LLVMIsACallInst(instruction) == nullptr) continue;
    auto* callee = LLVMGetCalledValue(instruction);
    const bool traps = LLVMIsAInlineAsm(callee) != nullptr
                           ? assembly_text(callee).starts_with("s_trap")
                           : is_trap(name_of_value(callee));
    if (traps) return instruction;
  }
  return nullptr;
}

// `unreachable` without a trap counts as a way out: s_endpgm ends a wave that way.
std::vector<LLVMValueRef> certain_traps(const Graph& graph) {
  std::vector<LLVMValueRef> own;
  std::vector<int> exits;
  for (auto* block : graph.blocks) {
    if (LLVMGetNumSuccessors(LLVMGetBasicBlockTerminator(block)) == 0) {
      exits.push_back(static_cast<int>(own.size()));
    }
    own.push_back(trap_in(block));
  }
  std::vector<bool> escapes(own.size());
  walk_back(graph, exits, [&](int block) {
    if (escapes[block] || own[block] != nullptr) return false;
    escapes[block] = true;
    return true;
  });
  std::vector<LLVMValueRef> certain(own.size());
  for (int start = 0; start < std::ssize(own); ++start) {
    if (own[start] == nullptr) continue;
    walk_back(graph, {start}, [&](int block) {
      if (escapes[block] || certain[block] != nullptr) return false;
      if (block != start && own[block] != nullptr) return false;
      certain[block] = own[start];
      return true;
    });
  }
  return certain;
}

}  // namespace

std::vector<PlacedBlock> place_blocks(LLVMValueRef function) {
  const Graph graph = graph_of(function);
  const auto nesting = nesting_of(graph);
  const auto traps = certain_traps(graph);
  std::vector<int> order(graph.blocks.size());
  std::iota(order.begin(), order.end(), 0);
  std::sort(order.begin(), order.end(), [&](int a, int b) { return nesting[a] < nesting[b]; });
  std::vector<PlacedBlock> placed;
  placed.reserve(order.size());
  for (const int block : order) placed.push_back({graph.blocks[block], traps[block]});
  return placed;
}

}  // namespace redfuzz::llvm_ir
