#include "frontend/hlsl/sema/deduction.h"

namespace shadeport::hlsl::sema {

Deduction::Deduction(Types& types, std::span<const ast::TemplateParameter> parameters, const TemplateValues& given)
    : types_(types), parameters_(parameters), values_(given.begin(), given.end()), givenCount_(given.size()) {
  if (values_.size() < parameters.size()) values_.resize(parameters.size());
}

bool Deduction::bind(const ast::Name& name, const TemplateValue& value) {
  for (size_t i = 0; !name.isQualified() && i < parameters_.size(); ++i) {
    if (parameters_[i].name.text != name.last.text) continue;
    std::optional<TemplateValue>& known = values_[i];
    if (!known) known = value;
    if (*known == value || i < givenCount_ || isWeak_) return true;
    fail(name.last.position, "'{}' would be both {} and {}", name.last.text, spell({*known}), spell({value}));
  }
  return false;
}

TemplateValues Deduction::argumentsOf(const Type* type, std::string_view templateName) {
  const auto number = [](uint32_t value) { return TemplateValue{.integer = value}; };
  if (templateName == "vector" && (type->is(TypeKind::Vector) || type->is(TypeKind::Scalar))) {
    return {{types_.scalar(type->scalar)}, number(type->columns)};
  }
  if (templateName == "matrix" && type->is(TypeKind::Matrix)) {
    return {{types_.scalar(type->scalar)}, number(type->rows), number(type->columns)};
  }
  if (type->patch != Patch::None) return {{type->element}, number(type->count)};
  if (type->is(TypeKind::Resource) && type->element != nullptr) return {{type->element}};
  for (const Record* record = type->record; record != nullptr; record = record->base) {
    if (record->origin != nullptr && record->origin->declaration->head.text() == templateName) return record->arguments;
  }
  return {};
}

void Deduction::match(const ast::TypeName& pattern, const ast::Dimensions& dimensions, const Type* actual) {
  for (const ast::Expr* size : dimensions) {
    if (!actual->is(TypeKind::Array)) return;
    if (size != nullptr) match({.value = size}, {.integer = actual->count});
    actual = actual->element;
  }
  if (bind(pattern.name, {actual})) return;
  const ast::NamePart& name = pattern.name.last;
  const TemplateValues arguments = argumentsOf(actual, name.text);
  for (size_t i = 0; i < arguments.size() && i < name.arguments.size(); ++i) match(name.arguments[i], arguments[i]);
}

void Deduction::match(const ast::TemplateArgument& pattern, const TemplateValue& actual) {
  if (pattern.type != nullptr && actual.type != nullptr) match(*pattern.type, pattern.type->dimensions, actual.type);
  if (pattern.value != nullptr && pattern.value->kind == ast::ExprKind::Name) bind(pattern.value->name, actual);
}

void Deduction::matchWeakly(const ast::TypeName& pattern, const Type* actual) {
  const Override weak(isWeak_, true);
  match(pattern, {}, actual);
}

}  // namespace shadeport::hlsl::sema
