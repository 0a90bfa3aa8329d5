// The names and expressions of one kernel, in CUDA or HIP.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "emit/source.hpp"

namespace redfuzz {

// 16-bit floats are kept as their bits, which needs no header.
std::string_view source_type(Type type);

class SourceExpressions {
 public:
  SourceExpressions(const Kernel& kernel, Helpers& helpers);

  std::string text(NodeId id) { return operand(id, Tightness::Loosest); }
  std::string element(const Statement& access);
  std::string bit_cast(Type to, Type from, const std::string& value);

  std::string unique(Name name);
  // By index. Whoever prints a local's definition names it.
  std::vector<std::string> arrays, scalars, locals;

 private:
  // How tightly an expression holds together.
  enum class Tightness : std::uint8_t { Primary, Product, Sum, Comparison, Both, Loosest };
  struct Printed {
    std::string text;
    Tightness tightness = Tightness::Primary;
  };

  std::string operand(NodeId id, Tightness loosest);
  Printed print(const Node& node);
  Printed print_pure(const Node& node);
  Printed print_constant(Type type, Bits bits);
  Printed print_arithmetic(const Node& node);
  Printed print_comparison(const Node& node);
  Printed print_conversion(const Node& node);
  Printed infix(const Node& node, std::string_view symbol, Tightness tightness, Tightness left,
                Tightness right);
  Printed call(std::string_view function, const Node& node, std::string_view helper = {});

  const Kernel& kernel_;
  Helpers& helpers_;
  bool hip_;
  std::map<std::string, int> uses_;
};

}  // namespace redfuzz
