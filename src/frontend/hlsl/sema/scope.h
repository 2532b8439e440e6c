#pragma once

#include <map>
#include <optional>
#include <string_view>
#include <vector>

#include "frontend/hlsl/sema/program.h"

namespace shadeport::hlsl {

struct QualifiedType {
  const Type* type = nullptr;
  std::optional<Order> order;  ///< Where `row_major` or `column_major` was written.
  bool isConst = false;
  Normalisation normalisation = Normalisation::None;  ///< Of a number, or of an image's texels.
};

struct Template {
  const ast::Decl* declaration = nullptr;
  const ast::Decl* firstDeclaration = nullptr;  ///< It has the default arguments.
  Scope* scope = nullptr;
  const Record* owner = nullptr;
  std::vector<const ast::Decl*> specialisations;
  std::vector<const ast::Decl*> outOfLineMethods;
  std::map<TemplateValues, const Type*> types;
  std::map<TemplateValues, Function*> functions;
};

/// What a name means in one scope. It can be a type and a value at once.
struct Symbol {
  Position position;

  QualifiedType type;
  Template* typeTemplate = nullptr;
  Scope* space = nullptr;  ///< A namespace.

  Variable* variable = nullptr;
  const Expr* constant = nullptr;  ///< An enumerator or a template's argument.
  const Record* fieldOf = nullptr;
  std::vector<Function*> functions;
  std::vector<Template*> functionTemplates;

  std::optional<Failure> failure;  ///< Its declaration failed; a use fails in the same way.

  bool isType() const { return type.type != nullptr || typeTemplate != nullptr; }
  bool isFunction() const { return !functions.empty() || !functionTemplates.empty(); }
  bool isObject() const { return variable != nullptr || constant != nullptr || fieldOf != nullptr; }
};

enum class Wanted : uint8_t { Value, Type, Qualifier };

struct Scope {
  Scope* parent = nullptr;
  const Record* record = nullptr;
  bool isNamespace = false;
  std::map<std::string_view, Symbol> symbols;
  std::vector<Scope*> imports;                       ///< Namespaces in use, or a struct's base.
  std::map<std::string_view, Symbol> loopVariables;  ///< Of `for` loops that have ended.

  /// In this scope and those that it imports. The overloads of a function may come from several.
  std::vector<const Symbol*> findHere(std::string_view name, Wanted wanted) const;
  /// The same, in the innermost scope that has the name.
  std::vector<const Symbol*> find(std::string_view name, Wanted wanted) const;
  /// FXC let a loop's variable outlive the loop.
  const Symbol* findLoopVariable(std::string_view name) const;
};

bool fits(const Symbol& symbol, Wanted wanted);

}  // namespace shadeport::hlsl
