#include "backend/common/dialect.h"

#include "backend/common/speller.h"
#include "support/text.h"

namespace shadeport::backend {

std::string Dialect::member(const ir::Type* structure, uint32_t index, const std::string& name, Speller& speller) {
  return std::string(memberQualifier(structure->child(index))) + speller.declaration(structure->child(index), name);
}

std::string Dialect::returnType(const ir::Type* type, Speller& speller) { return speller.type(type); }

Expr Dialect::component(const Expr& vector, const Expr& index) {
  return {vector.within(Precedence::Postfix) + "[" + index.text + "]"};
}

std::optional<std::string_view> Dialect::literalSuffix(const ir::Type* scalar) const {
  if (scalar->bits == 32) return scalar->holdsFloats() ? "f" : scalar->holdsUnsigned() ? "u" : "";
  if (scalar->bits == 64) return scalar->holdsFloats() ? "" : scalar->holdsUnsigned() ? "ull" : "ll";
  return std::nullopt;
}

Expr Dialect::descriptor(const ir::Inst* /*root*/, const Expr& array, const Expr& index, bool /*isNonUniform*/,
                         Speller& /*speller*/) {
  return {array.within(Precedence::Postfix) + "[" + index.text + "]"};
}

void Dialect::define(const std::string& text) {
  if (!defined_.insert(text).second) return;
  // Definitions of one line stand together; a longer one has a blank line on each side.
  const bool isLong = text.find('\n') != std::string::npos;
  if (isLong && !support_.empty() && !support_.ends_with("\n\n")) support_ += '\n';
  support_ += text + (isLong ? "\n\n" : "\n");
}

std::string withParameters(const std::string& head, const std::vector<std::string>& parameters) {
  constexpr size_t kLineWidth = 110;
  std::string oneLine = head + "(" + join(parameters, ", ") + ")";
  const size_t lastLine = oneLine.size() - (oneLine.rfind('\n') + 1);
  return lastLine <= kLineWidth ? oneLine : head + "(\n    " + join(parameters, ",\n    ") + ")";
}

}  // namespace shadeport::backend
