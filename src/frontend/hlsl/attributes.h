#pragma once

#include <cstdint>
#include <span>
#include <string_view>

namespace shadeport::hlsl {

enum class AttributeKind : uint8_t {
#define ATTRIBUTE(kind, name, places, required, arguments, choices) kind,
#include "frontend/hlsl/attributes.def"
#undef ATTRIBUTE
};

enum AttributePlaces : uint16_t {
  kNowhere = 0,
  kOnFunction = 1 << 0,
  kOnLoop = 1 << 1,
  kOnIf = 1 << 2,
  kOnSwitch = 1 << 3,
  kOnGlobal = 1 << 4,
  kOnBuffer = 1 << 5,
  kOnField = 1 << 6,
  kOnParameter = 1 << 7,
};

/// One row of attributes.def.
struct AttributeRule {
  AttributeKind kind;
  std::string_view name;
  uint16_t places;
  uint8_t required;
  std::string_view arguments;
  std::string_view choices;
};

std::span<const AttributeRule> attributeRules();
inline const AttributeRule& ruleOf(AttributeKind kind) { return attributeRules()[static_cast<size_t>(kind)]; }
/// In any letter case. Null for an unknown name.
const AttributeRule* findAttribute(std::string_view name);

}  // namespace shadeport::hlsl
