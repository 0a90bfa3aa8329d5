#include "ir/kernel.hpp"

namespace redfuzz {
namespace {

class Readers {
 public:
  explicit Readers(const Kernel& kernel)
      : kernel_(kernel), visited_(kernel.nodes.size()), read_(kernel.locals.size()) {}

  void add(NodeId id) {
    if (id == kAbsent || visited_[id]) return;
    visited_[id] = 1;
    const Node& node = kernel_.nodes[id];
    if (node.kind == Node::Kind::Local) read_[node.value] = 1;
    for (const NodeId operand : node.operands) add(operand);
  }
  bool read(LocalId local) const { return read_[local] != 0; }

 private:
  const Kernel& kernel_;
  std::vector<char> visited_;
  std::vector<char> read_;
};

}  // namespace

std::size_t Kernel::end_of(std::size_t opening) const {
  std::size_t at = opening + 1;
  for (int depth = 1;; ++at) {
    if (body[at].opens_block()) ++depth;
    if (body[at].kind == Statement::Kind::End && --depth == 0) return at;
  }
}

Launch launch_of(const Kernel& kernel) {
  Launch launch{kernel.name, {kernel.blocks}, kernel.block, kernel.cluster};
  launch.arguments.reserve(kernel.arrays.size() + kernel.scalars.size() + 1);
  for (const Array& array : kernel.arrays) {
    if (array.space != Space::Global) continue;
    launch.arguments.push_back({Argument::Kind::Buffer, array.buffer});
  }
  for (const Scalar& scalar : kernel.scalars) {
    launch.arguments.push_back({Argument::Kind::Scalar, 0, Type::U32, scalar.value});
  }
  launch.arguments.push_back({Argument::Kind::InstanceStride});
  return launch;
}

void prune(Kernel& kernel) {
  using enum Statement::Kind;
  Readers readers(kernel);
  std::vector<Statement>& body = kernel.body;
  std::size_t kept = body.size();  // the kept statements gather at the back
  for (std::size_t at = body.size(); at-- > 0;) {
    const Statement& statement = body[at];
    if (statement.kind == Let && !readers.read(statement.results[0])) continue;
    if (statement.kind == If && body[kept].kind == End) {
      ++kept;
      continue;
    }
    for (const NodeId operand : statement.operands) readers.add(operand);
    body[--kept] = statement;
  }
  body.erase(body.begin(), body.begin() + kept);
}

}  // namespace redfuzz
