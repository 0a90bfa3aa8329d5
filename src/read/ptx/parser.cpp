#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <limits>

#include "emit/ptx_names.hpp"
#include "model/error.hpp"
#include "read/ptx/scopes.hpp"
#include "read/ptx/syntax.hpp"

namespace redfuzz::ptx {
namespace {

constexpr std::int64_t kMostVariableBytes = std::int64_t{1} << 40;
constexpr std::int64_t kMostInt = std::numeric_limits<std::int32_t>::max();

// What a declaration says before its names.
struct Attributes {
  bool is_register = false;
  bool external = false;
  Space space = Space::Generic;
  std::optional<Type> type;  // none for .b128 and for textures
  int element_bytes = 0;
  int elements = 1;
  int alignment = 0;
};

// Compilers write each byte past ASCII as a backslash and three octal digits.
std::string unescaped(std::string_view text) {
  std::string plain;
  for (std::size_t at = 0; at < text.size(); ++at) {
    unsigned byte = static_cast<unsigned char>(text[at]);
    if (byte == '\\' && at + 1 < text.size()) {
      const std::string_view digits = text.substr(++at, 3);
      byte = static_cast<unsigned char>(text[at]);
      const char* first = std::to_address(digits.begin());
      at += std::max<std::ptrdiff_t>(
          std::from_chars(first, first + digits.size(), byte, 8).ptr - first - 1, 0);
    }
    plain += static_cast<char>(byte);
  }
  return plain;
}

class Parser {
 public:
  explicit Parser(const Text& text) : lexer_(text), scopes_(text), module_{.text = text} {}

  Module parse() && {
    if (!lexer_.take(".version")) lexer_.expected("'.version', with which PTX starts");
    lexer_.expect(Token::Kind::Number, "a version");
    while (!lexer_.at(Token::Kind::End)) module_directive();
    return std::move(module_);
  }

 private:
  [[noreturn]] void past_limit(std::string_view what, std::int64_t limit) const {
    module_.text.malformed(lexer_.peek().text,
                           fmt::format("{} is past the limit of {}", what, limit));
  }

  void count_part() {
    if (++parts_ > kMostSyntaxParts) {
      past_limit("the number of statements and operands", kMostSyntaxParts);
    }
  }

  std::int64_t integer(std::int64_t least, std::int64_t most) {
    const Item number = parse_constant(lexer_);
    const auto value = static_cast<std::int64_t>(number.value);
    if (number.kind != Item::Kind::Integer || value < least || value > most) {
      module_.text.malformed(number.text,
                             fmt::format("expected an integer from {} to {}", least, most));
    }
    return value;
  }
  std::int32_t small_integer(std::int64_t least = 0) {
    return static_cast<std::int32_t>(integer(least, kMostInt));
  }
  std::string_view name() { return lexer_.expect(Token::Kind::Name, "a name").text; }

  void module_directive() {
    if (lexer_.take(".target")) {
      do {
        if (lexer_.at("map_f64_to_f32")) {
          module_.text.unsupported(lexer_.peek().text, "map_f64_to_f32 is not supported");
        }
        name();
      } while (lexer_.take(","));
    } else if (lexer_.take(".address_size")) {
      const std::string_view size = lexer_.peek().text;
      if (size == "32") module_.text.unsupported(size, "32-bit addresses are not supported");
      lexer_.expect("64");
    } else if (lexer_.take(".section")) {
      lexer_.expect(Token::Kind::Directive, "a section's name");
      lexer_.expect("{");
      lexer_.skip_past('}');
    } else if (lexer_.take(".alias")) {
      alias();
    } else if (!annotation() && !lexer_.take(";")) {
      const bool external = lexer_.take(".extern");
      if (!external && !lexer_.take(".visible") && !lexer_.take(".weak")) lexer_.take(".common");
      if (lexer_.at(".entry") || lexer_.at(".func")) return function();
      Attributes declared = attributes();
      declared.external = external;
      declarators(declared);
    }
  }

  // Directives that may stand anywhere and change nothing that runs.
  bool annotation() {
    if (lexer_.take(".pragma")) {
      lexer_.skip_past(';');
      return true;
    }
    if (!lexer_.take(".file")) return false;
    count_part();
    SourceFile file{.number = small_integer()};
    // LLVM may give a folder, then a name.
    do {
      const std::string_view quoted = lexer_.expect(Token::Kind::String, "a file's name").text;
      const std::string part = unescaped(quoted.substr(1, quoted.size() - 2));
      if (part.starts_with('/')) file.path.clear();
      file.path.append(file.path.empty() ? "" : "/").append(part);
    } while (lexer_.at(Token::Kind::String));
    while (lexer_.take(",")) lexer_.expect(Token::Kind::Number, "a number");
    module_.files.push_back(std::move(file));
    return true;
  }

  std::int32_t declared_function() {
    const std::string_view wanted = name();
    const Scopes::Binding* binding = scopes_.symbol(wanted);
    if (binding == nullptr || binding->kind != Item::Kind::Function) {
      module_.text.malformed(wanted, fmt::format("'{}' is not a declared function", wanted));
    }
    return binding->index;
  }

  void alias() {
    const std::int32_t other_name = declared_function();
    lexer_.expect(",");
    module_.functions[other_name].alias_of = declared_function();
    lexer_.expect(";");
  }

  bool skip_attribute_list() {
    if (!lexer_.take(".attribute")) return false;
    lexer_.expect("(");
    for (int open = 1; open > 0; lexer_.next()) {
      if (lexer_.at(Token::Kind::End)) lexer_.expected("')'");
      open += lexer_.at("(") ? 1 : lexer_.at(")") ? -1 : 0;
    }
    return true;
  }

  Attributes attributes() {
    Attributes found;
    const std::string_view first = lexer_.peek().text;
    if (!lexer_.at(Token::Kind::Directive)) lexer_.expected("a declaration");
    const auto* space = std::ranges::find(kSpaceNames, first.substr(1));
    found.is_register = first == ".reg";
    if (space == kSpaceNames.end() && !found.is_register) lexer_.expected("a declaration");
    if (!found.is_register) found.space = static_cast<Space>(space - kSpaceNames.begin());
    lexer_.next();
    // After .ptr, the space and alignment are those of what the parameter points at.
    for (bool pointee = false; lexer_.at(Token::Kind::Directive);) {
      const std::string_view word = lexer_.peek().text.substr(1);
      if (skip_attribute_list()) continue;
      if (lexer_.take(".align")) {
        const auto alignment = static_cast<int>(integer(1, 1 << 30));
        if (!pointee) found.alignment = alignment;
        continue;
      }
      if (const auto format = format_named(word)) {
        found.type = format->whole();
        found.element_bytes = size_of(format->whole());
      } else if (word == "v2" || word == "v4") {
        found.elements = word[1] - '0';
      } else if (word == "b128" || word == "texref" || word == "samplerref" || word == "surfref") {
        found.element_bytes = word == "b128" ? 16 : 8;
      } else if (word == "ptr") {
        pointee = true;
      } else if (!pointee || std::ranges::count(kSpaceNames, word) == 0) {
        lexer_.expected("a type");
      }
      lexer_.next();
    }
    if (found.element_bytes == 0) lexer_.expected("a type");
    return found;
  }

  void declarators(const Attributes& declared) {
    do {
      declarator(declared);
    } while (lexer_.take(","));
    lexer_.expect(";");
  }

  std::string_view declarator(const Attributes& declared) {
    if (++declarations_ > kMostDeclarations)
      past_limit("the number of declarations", kMostDeclarations);
    Scopes::Binding binding{.name = name(), .elements = declared.elements};
    if (!declared.is_register) {
      variable(declared, binding.name);
      return binding.name;
    }
    if (declared.type) binding.type = register_type(*declared.type);
    if (lexer_.take("<")) {
      binding.range = std::max(small_integer(), 1);
      lexer_.expect(">");
    }
    scopes_.bind(binding);
    return binding.name;
  }

  // The bytes of the whole variable, then of what each further brace of an initialiser holds. The
  // first is 0 if it is left open.
  std::vector<std::int64_t> dimensions(const Attributes& declared) {
    std::vector<std::int64_t> sizes;
    while (lexer_.take("[")) {
      if (std::ssize(sizes) > kMostNesting) past_limit("nesting", kMostNesting);
      sizes.push_back(sizes.empty() && lexer_.at("]") ? 0 : integer(0, kMostVariableBytes));
      lexer_.expect("]");
    }
    if (declared.elements > 1) sizes.push_back(declared.elements);
    sizes.push_back(declared.element_bytes);
    for (std::size_t i = sizes.size() - 1; i-- > 0;) {
      if (sizes[i + 1] != 0 && sizes[i] > kMostVariableBytes / sizes[i + 1]) {
        past_limit("the variable's size in bytes", kMostVariableBytes);
      }
      sizes[i] *= sizes[i + 1];
    }
    return sizes;
  }

  void variable(const Attributes& declared, std::string_view symbol) {
    const std::vector<std::int64_t> sizes = dimensions(declared);
    if (declared.space == Space::Param && sizes[0] > kMostParameterBytes) {
      past_limit("the parameter's size in bytes", kMostParameterBytes);
    }
    DeclaredVariable made{.external = declared.external};
    made.variable = {
        .name = std::string(symbol),
        .space = declared.space,
        .size = sizes[0],
        .alignment = declared.alignment != 0 ? declared.alignment
                                             : declared.element_bytes * declared.elements,
        .dynamic = declared.space == Space::Shared && (declared.external || sizes[0] == 0)};
    if (declared.external && !made.variable.dynamic) made.refusal = "is defined in another module";

    auto index = static_cast<std::int32_t>(module_.variables.size());
    const Scopes::Binding* earlier = scopes_.depth() == 0 ? scopes_.symbol(symbol) : nullptr;
    if (earlier != nullptr && earlier->kind == Item::Kind::Variable &&
        (declared.external || module_.variables[earlier->index].external)) {
      if (declared.external) return;
      index = earlier->index;
    } else {
      module_.variables.emplace_back();
      scopes_.bind({.name = symbol, .kind = Item::Kind::Variable, .index = index});
    }
    if (lexer_.at("=")) {
      if (declared.space != Space::Global && declared.space != Space::Constant) {
        module_.text.malformed(lexer_.peek().text,
                               "only .global and .const variables have initialisers");
      }
      if (!declared.type) module_.text.unsupported(symbol, "this initialiser is not supported");
      lexer_.next();
      initialiser(made, *declared.type, sizes, 0);
      made.variable.size = std::max(made.variable.size, std::ssize(made.variable.initial));
    }
    module_.variables[index] = std::move(made);
  }

  void initialiser(DeclaredVariable& made, Type type, std::span<const std::int64_t> sizes,
                   std::int64_t start) {
    if (sizes.size() == 1) return initial_value(made, type, start);
    lexer_.expect("{");
    for (std::int64_t offset = 0; !lexer_.take("}");
         offset += std::max<std::int64_t>(sizes[1], 1)) {
      if (offset != 0) lexer_.expect(",");
      if (sizes[0] != 0 && offset >= sizes[0]) {
        module_.text.malformed(lexer_.peek().text, "more values than the array holds");
      }
      if (start + offset > kMostInitialBytes) past_limit("initialised data", kMostInitialBytes);
      initialiser(made, type, sizes.subspan(1), start + offset);
    }
  }

  // f, or generic(v) + 4.
  Bits initial_address(DeclaredVariable& made) {
    const bool generic = lexer_.take("generic");
    if (generic) lexer_.expect("(");
    const std::string_view symbol = name();
    if (generic) lexer_.expect(")");
    if (lexer_.at("+") || lexer_.at("-")) parse_constant(lexer_);
    const Scopes::Binding* binding = scopes_.symbol(symbol);
    if (binding == nullptr || binding->kind != Item::Kind::Function) {
      made.refusal = "is initialised with another variable's address";
      return 0;
    }
    module_.functions[binding->index].address_taken = true;
    return function_address(binding->index);
  }

  void initial_value(DeclaredVariable& made, Type type, std::int64_t offset) {
    Bits bits = 0;
    if (lexer_.at(Token::Kind::Name) && !lexer_.at("WARP_SZ")) {
      bits = initial_address(made);
    } else {
      const Item constant = parse_constant(lexer_);
      bits = constant_bits(constant, type);
      // 0xFF00(f) is one byte of an address.
      if (lexer_.take("(")) {
        bits = initial_address(made) >> (std::countr_zero(constant.value) & 63);
        lexer_.expect(")");
      }
    }
    Bytes& initial = made.variable.initial;
    const std::int64_t end = offset + size_of(type);
    initial_bytes_ += std::max<std::int64_t>(end - std::ssize(initial), 0);
    if (initial_bytes_ > kMostInitialBytes) past_limit("initialised data", kMostInitialBytes);
    initial.resize(std::max(end, std::ssize(initial)));
    for (std::int64_t at = offset; at < end; ++at, bits >>= 8)
      initial[at] = static_cast<std::uint8_t>(bits);
  }

  std::vector<Item> parameters(Function& function) {
    std::vector<Item> list;
    if (!lexer_.take("(")) return list;
    while (!lexer_.take(")")) {
      if (!list.empty()) lexer_.expect(",");
      if (!lexer_.at(".param") && (function.is_kernel || !lexer_.at(".reg")))
        lexer_.expected("'.param'");
      const std::size_t first = function.items.size();
      scopes_.append_meaning(declarator(attributes()), function);
      list.push_back(function.items[first]);
      if (list.back().kind != Item::Kind::Register && list.back().kind != Item::Kind::Variable) {
        module_.text.unsupported(list.back().text, "this kind of parameter is not supported");
      }
    }
    return list;
  }

  Dim3 extents() {
    Dim3 read;
    int axis = 0;
    do {
      read[axis++] = static_cast<int>(integer(1, 1 << 16));
    } while (axis < 3 && lexer_.take(","));
    return read;
  }

  void function_directives(Function& function) {
    for (;;) {
      if (lexer_.take(".reqntid")) {
        function.required_block = extents();
      } else if (lexer_.take(".maxntid")) {
        function.most_threads =
            static_cast<int>(std::min<std::int64_t>(extents().count(), kMaxBlockThreads));
      } else if (lexer_.at(".reqnctapercluster")) {
        const std::string_view directive = lexer_.next().text;
        const Dim3 cluster = extents();
        function.required_cluster = cluster.x;
        if (cluster.count() != cluster.x) function.unsupported_directive = directive;
      } else if (lexer_.at(".blocksareclusters")) {
        function.unsupported_directive = lexer_.next().text;
      } else if (lexer_.take(".minnctapersm") || lexer_.take(".maxnctapersm") ||
                 lexer_.take(".maxnreg") || lexer_.take(".maxclusterrank") ||
                 lexer_.take(".abi_preserve") || lexer_.take(".abi_preserve_control")) {
        small_integer();
      } else if (!lexer_.take(".noreturn") && !lexer_.take(".explicitcluster") && !annotation()) {
        return;
      }
    }
  }

  void function() {
    count_part();
    Function read{.is_kernel = lexer_.next().text == ".entry"};
    skip_attribute_list();
    scopes_.open();
    if (!read.is_kernel) read.returns = parameters(read);
    read.name = name();
    const std::int32_t index =
        scopes_.function_named(read.name, static_cast<std::int32_t>(module_.functions.size()));
    if (index == std::ssize(module_.functions)) {
      if (module_.functions.size() == kMostFunctions)
        past_limit("the number of functions", kMostFunctions);
      module_.functions.push_back({.name = read.name});
    }
    read.parameters = parameters(read);
    function_directives(read);
    read.defined = !lexer_.take(";");
    if (read.defined) {
      if (module_.functions[index].defined) {
        module_.text.malformed(read.name, fmt::format("'{}' is defined twice", read.name));
      }
      origins_ = decltype(origins_)();
      lexer_.expect("{");
      body(read);
    }
    scopes_.close(read);
    Function& known = module_.functions[index];
    read.address_taken = known.address_taken;
    if (!known.defined && known.alias_of < 0) known = std::move(read);
  }

  // From after the opening brace.
  void body(Function& function) {
    while (!lexer_.take("}")) {
      if (lexer_.at("{")) {
        if (scopes_.depth() > kMostNesting) past_limit("nesting", kMostNesting);
        lexer_.next();
        scopes_.open();
        body(function);
        scopes_.close(function);
      } else if (lexer_.take(".loc")) {
        location(function);
      } else if (lexer_.take(".callprototype") || lexer_.take(".calltargets")) {
        lexer_.skip_past(';');
      } else if (lexer_.at(Token::Kind::Directive) && !lexer_.at(".branchtargets")) {
        if (!annotation()) declarators(attributes());
      } else if (!lexer_.take(";")) {
        statement(function);
      }
    }
  }

  std::pair<Origin, std::uint64_t> place() {
    const Origin origin{small_integer(), small_integer()};
    const auto column = static_cast<std::uint64_t>(small_integer());
    return {origin,
            (std::uint64_t(origin.file) << 48) ^ (std::uint64_t(origin.line) << 20) ^ column};
  }

  void location(Function& function) {
    count_part();
    std::vector<Origin>& origins = function.origins;
    const std::string_view line = lexer_.rest_of_line();
    auto [origin, key] = place();
    // Triton may say it only in a comment, which ends with the kernel's own line: @[ k.py:12:58 ].
    if (const std::size_t call = line.rfind("@[ ");
        call != std::string_view::npos && !origins.empty()) {
      const std::string_view digits = line.substr(line.find(':', call) + 1);
      origin.inlined_at = static_cast<std::int32_t>(origins.size());
      origins.push_back({origins[0].file});
      std::from_chars(std::to_address(digits.begin()), std::to_address(digits.end()),
                      origins.back().line);
    }
    while (lexer_.take(",")) {
      if (lexer_.take("function_name")) {
        if (!lexer_.at(Token::Kind::Name)) lexer_.expect(Token::Kind::Directive, "a label");
        if (lexer_.at(Token::Kind::Name)) lexer_.next();
        if (lexer_.at("+")) parse_constant(lexer_);
        continue;
      }
      lexer_.expect("inlined_at");
      // The caller is the latest .loc of that place, which may have been inlined in its turn.
      const auto [caller, caller_key] = place();
      const auto [known, fresh] = origins_.try_emplace(caller_key, origins.size());
      if (fresh) origins.push_back(caller);
      origin.inlined_at = known->second;
    }
    origins_[key] = static_cast<std::int32_t>(origins.size());
    origins.push_back(origin);
  }

  void statement(Function& function) {
    count_part();
    std::vector<Item>& items = function.items;
    Statement read{.origin = static_cast<std::int32_t>(function.origins.size()) - 1,
                   .first_item = static_cast<std::int32_t>(items.size()),
                   .guarded = lexer_.take("@")};
    if (read.guarded) {
      const bool negated = lexer_.take("!");
      member(function);
      items.back().negated = negated;
    }
    const Token head = lexer_.at(".branchtargets")
                           ? lexer_.next()
                           : lexer_.expect(Token::Kind::Name, "an instruction or '}'");
    if (!read.guarded && lexer_.take(":")) {
      return scopes_.bind_label(head.text, static_cast<std::int32_t>(function.statements.size()));
    }
    read.mnemonic = head.text;
    read.line = head.line;
    if (!lexer_.at(";")) {
      const bool is_call = head.text.substr(0, head.text.find('.')) == "call";
      do {
        const std::size_t first = items.size();
        if (is_call && lexer_.at("(")) {
          group(function, Item::Kind::List, ")");
        } else {
          operand(function);
        }
        if (!is_call) note_address_taken(items[first]);
      } while (lexer_.take(","));
    }
    lexer_.expect(";");
    read.end_item = static_cast<std::int32_t>(items.size());
    function.statements.push_back(read);
  }

  void note_address_taken(const Item& item) {
    if (item.bracketed) return;
    if (item.kind == Item::Kind::Variable) module_.variables[item.index].address_taken = true;
    if (item.kind == Item::Kind::Function) module_.functions[item.index].address_taken = true;
  }

  // A constant, a name with an optional offset, or a vector register.
  void simple_operand(Function& function) {
    count_part();
    std::vector<Item>& items = function.items;
    const bool negated = lexer_.take("!");
    if (lexer_.at("_"))
      return items.push_back({.kind = Item::Kind::Sink, .text = lexer_.next().text});
    if (!lexer_.at(Token::Kind::Name) || lexer_.at("WARP_SZ")) {
      items.push_back(parse_constant(lexer_));
      if (negated) items.back().value = items.back().value == 0 ? 1 : 0;
      return;
    }
    const std::size_t first = items.size();
    scopes_.append_meaning(lexer_.next().text, function);
    items[first].negated = negated;
    if (lexer_.at("+") || lexer_.at("-")) items[first].value = parse_constant(lexer_).value;
  }

  // Exactly one item.
  void member(Function& function) {
    const std::size_t first = function.items.size();
    simple_operand(function);
    if (function.items.size() > first + 1) {
      module_.text.malformed(function.items[first].text, "a vector register cannot stand here");
    }
  }

  void group(Function& function, Item::Kind kind, std::string_view closer) {
    count_part();
    const std::size_t first = function.items.size();
    function.items.push_back({.kind = kind, .text = lexer_.next().text});
    while (!lexer_.take(closer)) {
      if (function.items[first].count++ != 0) lexer_.expect(",");
      member(function);
    }
  }

  void operand(Function& function) {
    std::vector<Item>& items = function.items;
    const std::size_t first = items.size();
    if (lexer_.take("[")) {
      member(function);
      items[first].bracketed = true;
      if (!lexer_.at(",")) return lexer_.expect("]");
      items.push_back({.kind = Item::Kind::Exotic, .text = lexer_.peek().text});
      return lexer_.skip_past(']');
    }
    if (lexer_.at("{")) {
      group(function, Item::Kind::Vector, "}");
    } else if (lexer_.before_pair()) {
      items.push_back({.kind = Item::Kind::Pair, .count = 2, .text = lexer_.peek().text});
      member(function);
      lexer_.expect("|");
      return member(function);
    } else {
      simple_operand(function);
    }
    // A texture fetch's {a, b}|p, or an array's element as in a[1].
    if (lexer_.at("|") || lexer_.at("[")) {
      items.push_back({.kind = Item::Kind::Exotic, .text = lexer_.peek().text});
      return lexer_.next().text == "|" ? member(function) : lexer_.skip_past(']');
    }
  }

  Lexer lexer_;
  Scopes scopes_;
  Module module_;
  std::unordered_map<std::uint64_t, std::int32_t> origins_;  // the function's latest at each place
  std::size_t parts_ = 0;
  std::size_t declarations_ = 0;
  std::int64_t initial_bytes_ = 0;
};

}  // namespace

Module parse_module(const Text& text) {
  if (text.all.size() > kMostTextBytes) {
    throw UserError(fmt::format("{} has {} bytes, past the limit of {} for PTX", text.name,
                                text.all.size(), kMostTextBytes));
  }
  return Parser(text).parse();
}

}  // namespace redfuzz::ptx
