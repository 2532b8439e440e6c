#include "frontend/hlsl/sema/check.h"

#include "frontend/hlsl/sema/context.h"
#include "frontend/hlsl/sema/layout.h"

namespace shadeport::hlsl {
namespace sema {
namespace {

void declareAll(Context& c, const std::vector<const ast::Decl*>& declarations) {
  std::vector<const Stmt*> unused;
  for (const ast::Decl* decl : declarations) {
    declare(c, *decl, unused);
    checkQueuedBodies(c);
  }
}

Scope* openNamespace(Context& c, Scope* parent, const ast::NamePart& name) {
  Symbol& symbol = parent->symbols[name.text];
  if (symbol.space != nullptr) return symbol.space;
  if (fits(symbol, Wanted::Type) || fits(symbol, Wanted::Value)) failRedefinition(name, symbol.position);
  symbol.position = name.position;
  symbol.space = c.addScope(parent);
  symbol.space->isNamespace = true;
  if (name.text.empty()) parent->imports.push_back(symbol.space);
  return symbol.space;
}

void declareNamespace(Context& c, const ast::Decl& decl) {
  Scope* scope = c.site.scope;
  for (const ast::NamePart& part : decl.head.name.qualifiers) scope = openNamespace(c, scope, part);
  const Override inside(c.site.scope, openNamespace(c, scope, decl.head.name.last));
  declareAll(c, decl.members);
}

void useNamespace(Context& c, const ast::Name& name) {
  const std::vector<const Symbol*> found = lookUp(c, name, Wanted::Qualifier);
  if (found.empty() || found.front()->space == nullptr)
    fail(name.last.position, "'{}' is not a namespace", name.last.text);
  c.site.scope->imports.push_back(found.front()->space);
}

void useName(Context& c, const ast::Name& name) {
  std::vector<const Symbol*> found = lookUp(c, name, Wanted::Value);
  if (found.empty()) found = lookUp(c, name, Wanted::Type);
  if (found.empty()) failUndeclared(c, name, Wanted::Value);
  const Symbol source = *found.front();
  const auto [entry, isNew] = c.site.scope->symbols.emplace(name.last.text, source);
  if (isNew) return;
  Symbol& target = entry->second;
  if (!source.isFunction() || !target.isFunction()) failRedefinition(name.last, target.position);
  target.functions.insert(target.functions.end(), source.functions.begin(), source.functions.end());
  target.functionTemplates.insert(target.functionTemplates.end(), source.functionTemplates.begin(),
                                  source.functionTemplates.end());
}

void declareTypedefs(Context& c, const ast::Decl& decl) {
  const QualifiedType base = resolveType(c, *decl.type);
  for (const ast::Declarator& declarator : decl.declarators) {
    QualifiedType alias = base;
    alias.type = withDimensions(c, base.type, declarator.dimensions, declarator.position());
    if (decl.type->definition != nullptr && decl.type->name.last.text.empty())
      base.type->record->name = declarator.text();
    const auto known = c.site.scope->symbols.find(declarator.text());
    if (known != c.site.scope->symbols.end() && known->second.type.type == alias.type) continue;
    introduce(c, declarator.name.last, Wanted::Type).type = alias;
  }
}

void checkStaticAssert(Context& c, const ast::Decl& decl) {
  if (decl.arguments.empty() || decl.arguments.size() > 2) {
    failArgumentCount(decl.head.position(), "static_assert", 1, 2, decl.arguments.size());
  }
  if (evaluateInteger(c, *decl.arguments[0], "the condition") != 0) return;
  fail(decl.arguments[0]->position, "static assertion failed{}",
       decl.arguments.size() == 2 ? ": " + decl.arguments[1]->text : "");
}

void dispatch(Context& c, const ast::Decl& decl, std::vector<const Stmt*>& statements) {
  using enum ast::DeclKind;
  if (decl.kind != Variables && decl.kind != Function && decl.kind != Buffer)
    checkAttributes(c, decl.attributes, kNowhere);
  if (decl.isTemplate) return declareTemplate(c, decl);
  switch (decl.kind) {
    case Variables: return declareVariables(c, decl, statements);
    case Function: return declareFunction(c, decl);
    case Struct:
    case Enum: declareRecord(c, decl); return;
    case Typedef: return declareTypedefs(c, decl);
    case Namespace: return declareNamespace(c, decl);
    case UsingNamespace: return useNamespace(c, decl.head.name);
    case UsingName: return useName(c, decl.head.name);
    case Buffer: return declareBuffer(c, decl);
    case StaticAssert: return checkStaticAssert(c, decl);
  }
}

/// What a callee does to a reference, it does to the argument.
void followReferences(Context& c) {
  for (bool changed = true; changed;) {
    changed = false;
    for (const auto& [argument, parameter] : c.references) {
      changed |= parameter->isWritten && !std::exchange(argument->isWritten, true);
      changed |= parameter->isAtomicTarget && !std::exchange(argument->isAtomicTarget, true);
    }
  }
}

void checkConstantBuffers(Context& c) {
  for (const Variable* variable : c.program.resources) {
    const Type* type = variable->type->withoutArrays();
    if (!type->is(ResourceFamily::Constants) || variable->isPlainStruct) continue;
    c.attempt([&] { separatePaddedRows(*type->element->record); });
  }
}

}  // namespace

void declare(Context& c, const ast::Decl& decl, std::vector<const Stmt*>& statements) {
  const std::optional<Failure> failure = c.attempt([&] { dispatch(c, decl, statements); });
  if (!failure) return;
  if (decl.kind == ast::DeclKind::Function) {
    poison(c, decl.head.name.last, *failure);
    c.program.refusedFunctions.emplace(decl.head.text(), *failure);
  }
  for (const ast::Declarator& declarator : decl.declarators) poison(c, declarator.name.last, *failure);
}

}  // namespace sema

void check(const ast::Unit& unit, const HlslOptions& options, Evaluator& evaluator, Reporter& reporter,
           Program& program) {
  sema::Context c{program, program.types, options, evaluator, reporter};
  c.site.scope = c.addScope(nullptr);
  c.site.scope->isNamespace = true;
  sema::declareAll(c, unit.declarations);
  // A template's body may be written after its first use.
  for (Function& function : program.functions) {
    if (function.isQueued && function.body == nullptr) c.queue.push_back(&function);
  }
  sema::checkQueuedBodies(c);
  sema::followReferences(c);
  if (options.layout == HlslLayout::Direct3D) sema::checkConstantBuffers(c);
}

}  // namespace shadeport::hlsl
