#include <algorithm>

#include "frontend/hlsl/sema/context.h"
#include "frontend/hlsl/spelling.h"

namespace shadeport::hlsl::sema {
namespace {

std::vector<const Symbol*> findIn(Context& c, const Scope* qualifier, std::string_view name, Wanted wanted) {
  std::vector<const Symbol*> found =
      qualifier != nullptr ? qualifier->findHere(name, wanted) : c.site.scope->find(name, wanted);
  if (!found.empty() && found.front()->failure && !found.front()->isFunction()) throw Failure(*found.front()->failure);
  return found;
}

void suggestBuiltins(Suggestion& suggestion, Wanted wanted) {
  if (wanted == Wanted::Value) {
    for (const IntrinsicRow& row : allIntrinsics()) {
      if (row.resources == 0) suggestion.consider(row.name);
    }
  }
  for (const ResourceInfo& resource : allResources()) suggestion.consider(resource.name);
  for (const std::string_view scalar : {"float", "int", "uint", "bool", "half", "double"}) {
    for (const char* shape : {"", "2", "3", "4", "2x2", "3x3", "4x4"}) suggestion.consider(std::string(scalar) + shape);
  }
}

/// The scopes of `vk::ReadClock`, with SPIR-V's numbers.
const Expr* vulkanScope(Context& c, const ast::Name& name) {
  constexpr std::string_view kScopes[] = {"CrossDeviceScope", "DeviceScope",     "WorkgroupScope",
                                          "SubgroupScope",    "InvocationScope", "QueueFamilyScope"};
  const auto* found = std::ranges::find(kScopes, name.last.text);
  if (found == std::end(kScopes) || !name.isQualified() || !mayBeBuiltin(name)) return nullptr;
  return makeLiteral(c, c.types.scalar(Scalar::Uint), {found - kScopes}, name.last.position);
}

const Expr* referToField(Context& c, const Record& record, const ast::NamePart& name) {
  const Variable* self = c.site.function != nullptr ? c.site.function->self : nullptr;
  if (self == nullptr || (self->type != record.type && !derivesFrom(self->type, record.type))) {
    fail(name.position, "'{}' is a member of '{}', and needs an object", name.text, record.name);
  }
  return checkMember(c, convert(c, checkThis(c, name.position), record.type), name);
}

}  // namespace

bool mayBeBuiltin(const ast::Name& name) {
  return name.qualifiers.empty() || (name.qualifiers.size() == 1 && isOneOf(name.qualifiers[0].text, "vk hlsl"));
}

Scope* resolveQualifiers(Context& c, const ast::Name& name) {
  Scope* scope = name.fromGlobalScope ? &c.scopes.front() : nullptr;
  for (const ast::NamePart& part : name.qualifiers) {
    const std::vector<const Symbol*> found = findIn(c, scope, part.text, Wanted::Qualifier);
    if (found.empty() && mayBeBuiltin(name)) return c.addScope(nullptr);
    if (found.empty()) fail(part.position, "'{}' is not a namespace, a struct or an enum", part.text);
    scope = found.front()->space;
    if (scope != nullptr) continue;
    const Type* type = resolveNamedType(c, *found.front(), part).type;
    if (type->record == nullptr) fail(part.position, "'{}' has no members", spell(type));
    scope = type->record->scope;
  }
  return scope;
}

std::vector<const Symbol*> lookUp(Context& c, const ast::Name& name, Wanted wanted) {
  return findIn(c, resolveQualifiers(c, name), name.last.text, wanted);
}

void failUndeclared(Context& c, const ast::Name& name, Wanted wanted) {
  const ast::NamePart& last = name.last;
  if (const std::string_view feature = unsupportedFeatureOf(last.text); !feature.empty()) {
    refuse(last.position, fmt::format("'{}' is not supported: it belongs to {}", last.text, feature));
  }
  const Scope* qualifier = resolveQualifiers(c, name);
  const bool wantsValue = wanted == Wanted::Value;
  if (!findIn(c, qualifier, last.text, wantsValue ? Wanted::Type : Wanted::Value).empty() ||
      (wantsValue && isBuiltinTypeName(last.text))) {
    fail(last.position, "'{}' is {}", last.text, wantsValue ? "a type, not a value" : "not a type");
  }
  Suggestion suggestion(last.text);
  for (const Scope* scope = qualifier ? qualifier : c.site.scope; scope; scope = qualifier ? nullptr : scope->parent) {
    for (const auto& [text, symbol] : scope->symbols) {
      if (fits(symbol, wanted)) suggestion.consider(text);
    }
  }
  if (!name.qualifiers.empty()) {
    fail(last.position, "'{}' has no member named '{}'{}", name.qualifiers.back().text, last.text, suggestion.text());
  }
  suggestBuiltins(suggestion, wanted);
  fail(last.position, "{} '{}'{}", wantsValue ? "use of undeclared identifier" : "unknown type name", last.text,
       suggestion.text());
}

void failRedefinition(const ast::NamePart& name, Position previous) {
  throw Failure(name.position, fmt::format("redefinition of '{}'", name.text),
                {{previous, "the previous one is here"}});
}

Symbol& introduce(Context& c, const ast::NamePart& name, Wanted kind) {
  Symbol& symbol = c.site.scope->symbols[name.text];
  symbol.failure.reset();
  if (fits(symbol, kind) || symbol.space != nullptr) failRedefinition(name, symbol.position);
  symbol.position = name.position;
  return symbol;
}

void poison(Context& c, const ast::NamePart& name, const Failure& failure) {
  Symbol& symbol = c.site.scope->symbols[name.text];
  if (!symbol.isObject() && !symbol.isType()) symbol.failure = failure;
}

const Expr* referTo(Context& c, Variable* variable, Position position) {
  if (variable->storage == Storage::Constant) {
    return makeMember(c, contentsOf(c, referTo(c, variable->block, position)), variable->field, position);
  }
  Expr* expr = c.addExpr(ExprKind::Variable, variable->type, position);
  expr->variable = variable;
  expr->isConstant = variable->isFolded;
  if (variable->storage == Storage::Static && !variable->isFolded && c.site.uses != nullptr) {
    c.site.uses->statics.push_back(variable);
  }
  const bool isRestricted =
      variable->storage == Storage::GroupShared || variable->attributes.has(AttributeKind::PushConstant);
  if (isRestricted && c.site.uses != nullptr) c.site.uses->restricted.emplace_back(variable, position);
  return variable->isPlainStruct ? contentsOf(c, expr) : expr;
}

const Expr* checkThis(Context& c, Position position) {
  if (c.site.function == nullptr || c.site.function->self == nullptr) {
    fail(position, "'this' exists only in a method that is not static");
  }
  return referTo(c, c.site.function->self, position);
}

const Expr* checkName(Context& c, const ast::Name& name) {
  const ast::NamePart& last = name.last;
  const std::vector<const Symbol*> found = lookUp(c, name, Wanted::Value);
  const Symbol* symbol = found.empty() ? nullptr : found.front();
  if (symbol == nullptr && !name.isQualified()) symbol = c.site.scope->findLoopVariable(last.text);
  if (const Expr* scope = symbol == nullptr ? vulkanScope(c, name) : nullptr) return scope;
  if (symbol == nullptr && findIntrinsic(last.text) == nullptr) failUndeclared(c, name, Wanted::Value);
  if (symbol == nullptr || !symbol->isObject())
    fail(last.position, "'{}' is a function, and must be called", last.text);
  if (found.size() > 1 && symbol->variable != found[1]->variable) {
    throw Failure(last.position, fmt::format("'{}' is ambiguous", last.text),
                  {{symbol->position, "it could be this"}, {found[1]->position, "or this"}});
  }
  if (symbol->constant != nullptr)
    return makeLiteral(c, symbol->constant->type, symbol->constant->number, last.position);
  if (symbol->fieldOf != nullptr) return referToField(c, *symbol->fieldOf, last);
  const Variable& variable = *symbol->variable;
  if (variable.storage <= Storage::Parameter && !variable.isFolded) {
    const Scope* scope = c.site.scope;
    for (; scope != nullptr && !scope->symbols.contains(last.text) && !found.empty(); scope = scope->parent) {
      if (scope->record != nullptr) fail(last.position, "'{}' belongs to the enclosing function", last.text);
    }
  }
  return referTo(c, symbol->variable, last.position);
}

}  // namespace shadeport::hlsl::sema
