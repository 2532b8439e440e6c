#pragma once

#include <deque>
#include <optional>
#include <span>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "frontend/hlsl/reporter.h"
#include "frontend/hlsl/token.h"

namespace shadeport::hlsl {

struct Macro {
  enum class Kind { Object, Function, Line, File, Counter, Operator };

  Token name;
  Kind kind = Kind::Object;  ///< An Operator, such as __has_include, counts as defined and never expands.
  std::vector<std::string_view> parameters;
  bool isVariadic = false;  ///< The last parameter takes the rest of the arguments.
  std::vector<Token> body;
  bool isExpanding = false;

  std::optional<size_t> parameterIndex(const Token& token) const;
};

/// The macros that are defined now. A Macro outlives its #undef, which may come among its own arguments.
class MacroTable {
 public:
  explicit MacroTable(Reporter& reporter);

  /// `line` is what follows `#define`; it is not empty.
  void define(std::span<const Token> line);
  void undefine(std::string_view name) { byName_.erase(name); }
  Macro* find(const Token& name) const;

 private:
  bool readParameters(std::span<const Token>& rest, Macro& macro);
  bool checkBody(const Macro& macro);
  bool refuse(const Token& token, std::string message);

  Reporter& reporter_;
  std::deque<Macro> macros_;
  std::unordered_map<std::string_view, Macro*> byName_;
};

}  // namespace shadeport::hlsl
