#pragma once

#include <optional>
#include <span>
#include <vector>

#include "frontend/hlsl/sema/context.h"

namespace shadeport::hlsl::sema {

/// Finds a template's arguments by matching types as written against actual ones. A pattern that mentions no
/// parameter always matches: whether the types agree is for the caller to check afterwards.
class Deduction {
 public:
  Deduction(Types& types, std::span<const ast::TemplateParameter> parameters, const TemplateValues& given);

  /// Each of these fails if a parameter gets two different values.
  void match(const ast::TypeName& pattern, const ast::Dimensions& dimensions, const Type* actual);
  void match(const ast::TemplateArgument& pattern, const TemplateValue& actual);
  /// A literal decides only what nothing else has.
  void matchWeakly(const ast::TypeName& pattern, const Type* actual);

  const std::vector<std::optional<TemplateValue>>& values() const { return values_; }

 private:
  bool bind(const ast::Name& name, const TemplateValue& value);
  TemplateValues argumentsOf(const Type* type, std::string_view templateName);

  Types& types_;
  std::span<const ast::TemplateParameter> parameters_;
  std::vector<std::optional<TemplateValue>> values_;
  size_t givenCount_;
  bool isWeak_ = false;
};

}  // namespace shadeport::hlsl::sema
