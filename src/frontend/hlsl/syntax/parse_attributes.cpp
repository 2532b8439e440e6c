#include "frontend/hlsl/spelling.h"
#include "frontend/hlsl/syntax/parser.h"

namespace shadeport::hlsl::syntax {
namespace {

std::string parseAttributeName(Parser& p) {
  std::string name;
  while (true) {
    if (p.peek().kind != TokenKind::Identifier) p.failExpecting("an attribute's name");
    name += p.next().text;
    if (!p.accept("::")) return name;
    name += "::";
  }
}

void warnUnknown(Parser& p, Position position, const std::string& name) {
  Suggestion suggestion(name);
  for (const AttributeRule& rule : attributeRules()) suggestion.consider(rule.name);
  const AttributeRule* inVk = findAttribute("vk::" + name);
  p.reporter.warning(position, fmt::format("unknown attribute '{}' is ignored{}", name,
                                           inVk ? fmt::format("; did you mean '{}'?", inVk->name) : suggestion.text()));
}

void parseAttribute(Parser& p, ast::AttributeMap& attributes) {
  ast::Attribute attribute{p.position()};
  const std::string name = parseAttributeName(p);
  const AttributeRule* rule = findAttribute(name);
  if (rule == nullptr) {
    warnUnknown(p, attribute.position, name);
    if (p.at("(")) p.skipBrackets();
    return;
  }
  if (p.at("(")) attribute.arguments = parseArguments(p);
  const auto [entry, isNew] = attributes.emplace(rule->kind, attribute);
  if (isNew) return;
  p.reporter.error(attribute.position, fmt::format("attribute '{}' is repeated", rule->name));
  p.reporter.note(entry->second.position, "the first one is here");
}

}  // namespace

ast::AttributeMap parseAttributes(Parser& p) {
  ast::AttributeMap attributes;
  while (p.accept("[")) {
    const bool doubled = p.accept("[");
    do {
      parseAttribute(p, attributes);
    } while (p.accept(","));
    p.expect("]");
    if (doubled) p.expect("]");
  }
  return attributes;
}

}  // namespace shadeport::hlsl::syntax
