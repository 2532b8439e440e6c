#include "frontend/hlsl/attributes.h"

#include "support/text.h"

namespace shadeport::hlsl {

std::span<const AttributeRule> attributeRules() {
  static constexpr AttributeRule kRules[] = {
#define ATTRIBUTE(kind, name, places, required, arguments, choices) \
  {AttributeKind::kind, name, places, required, arguments, choices},
#include "frontend/hlsl/attributes.def"
#undef ATTRIBUTE
  };
  return kRules;
}

const AttributeRule* findAttribute(std::string_view name) {
  const std::string lower = toLower(name);
  for (const AttributeRule& rule : attributeRules()) {
    if (rule.name.size() == lower.size() && toLower(rule.name) == lower) return &rule;
  }
  return nullptr;
}

}  // namespace shadeport::hlsl
