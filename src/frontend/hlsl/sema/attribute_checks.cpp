#include <limits>

#include "frontend/hlsl/sema/context.h"
#include "frontend/hlsl/spelling.h"
#include "support/text.h"

namespace shadeport::hlsl::sema {
namespace {

std::string spellPlaces(uint16_t places) {
  constexpr std::string_view kNames[] = {
      "a function",           "a loop",     "an if", "a switch", "a global variable", "a cbuffer",
      "a member of a struct", "a parameter"};
  std::vector<std::string_view> names;
  for (size_t i = 0; i < std::size(kNames); ++i) {
    if ((places >> i & 1) != 0) names.push_back(kNames[i]);
  }
  return join(names, " or ");
}

std::string checkString(const AttributeRule& rule, const ast::Expr& argument) {
  if (argument.kind != ast::ExprKind::String) fail(argument.position, "'{}' takes a string", rule.name);
  if (rule.choices.empty()) return argument.text;
  const std::vector<std::string_view> choices = split(rule.choices, ' ');
  for (const std::string_view choice : choices) {
    if (toLower(choice) == toLower(argument.text)) return std::string(choice);
  }
  fail(argument.position, "'{}' takes one of {}; not '{}'", rule.name, join(choices, ", "), argument.text);
}

AttributeArgument checkArgument(Context& c, const AttributeRule& rule, char form, const ast::Expr& argument) {
  if (form == 's') return checkString(rule, argument);
  const std::string what = fmt::format("an argument of '{}'", rule.name);
  if (form == 'f') {
    const Expr* value = checkExpr(c, argument);
    const std::optional<Number> number = tryEvaluate(c, value);
    if (!number) fail(argument.position, "{} must be a constant number", what);
    return convertNumber(*number, value->type->scalar, Scalar::Double).real;
  }
  const int64_t value = evaluateInteger(c, argument, what);
  if (value < (form == 'p' ? 1 : 0)) {
    fail(argument.position, "{} must {}, but is {}", what, form == 'p' ? "be positive" : "not be negative", value);
  }
  if (value > std::numeric_limits<int32_t>::max()) fail(argument.position, "{} is too large: {}", what, value);
  return value;
}

Attribute checkAttribute(Context& c, const AttributeRule& rule, const ast::Attribute& written, AttributePlaces place) {
  if ((rule.places & place) == 0) {
    fail(written.position, "attribute '{}' can stand only before {}", rule.name, spellPlaces(rule.places));
  }
  const size_t given = written.arguments.size();
  if (given < rule.required || given > rule.arguments.size()) {
    failArgumentCount(written.position, rule.name, rule.required, rule.arguments.size(), given);
  }
  Attribute attribute{written.position};
  for (size_t i = 0; i < given; ++i) {
    attribute.arguments.push_back(checkArgument(c, rule, rule.arguments[i], *written.arguments[i]));
  }
  return attribute;
}

}  // namespace

AttributeSet checkAttributes(Context& c, const ast::AttributeMap& attributes, AttributePlaces place) {
  AttributeSet checked;
  for (const auto& entry : attributes) {
    const AttributeRule& rule = ruleOf(entry.first);
    // A hint changes no result, and DXC lets a stray one pass.
    if ((rule.places & (kOnLoop | kOnIf | kOnSwitch)) != 0 && (rule.places & place) == 0) {
      c.warn(entry.second.position, "attribute '{}' is ignored: it can stand only before {}", rule.name,
             spellPlaces(rule.places));
      continue;
    }
    c.attempt([&] { checked.all.emplace(entry.first, checkAttribute(c, rule, entry.second, place)); });
  }
  using enum AttributeKind;
  for (const auto& [one, other] : {std::pair{Unroll, Loop}, std::pair{Branch, Flatten}}) {
    if (!checked.has(one) || !checked.has(other)) continue;
    c.reporter.error(checked.find(other)->position,
                     fmt::format("attribute '{}' contradicts '{}'", ruleOf(other).name, ruleOf(one).name));
  }
  return checked;
}

}  // namespace shadeport::hlsl::sema
