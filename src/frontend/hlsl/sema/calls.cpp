#include <algorithm>
#include <set>

#include "frontend/hlsl/sema/context.h"
#include "frontend/hlsl/spelling.h"
#include "support/text.h"

namespace shadeport::hlsl::sema {
namespace {

struct Candidate {
  Function* function = nullptr;  ///< Null if it cannot be called.
  Position position;
  std::string description;
  uint64_t cost = 0;
  size_t generality = 0;  ///< Breaks a tie: 0 for an ordinary function, more for each parameter that is a bare `T`.

  auto rank() const { return std::pair(cost, generality); }
};

std::vector<Parameter> parametersOf(const Function& function) {
  std::vector<Parameter> parameters;
  parameters.reserve(function.parameters.size());
  for (const Variable* variable : function.parameters)
    parameters.push_back({variable->type, variable->isIn, variable->isOut});
  return parameters;
}

const ast::Expr* defaultArgument(const Function& function, size_t index) {
  const ast::Expr* declared = function.declaration->members[index]->head.initialiser;
  return declared != nullptr || function.definition == nullptr ? declared
                                                               : function.definition->members[index]->head.initialiser;
}

size_t generalityOf(const ast::Decl& decl) {
  size_t generality = 1 + decl.templateParameters.size();
  for (const ast::Decl* parameter : decl.members) {
    const auto namesIt = [&](const auto& own) { return own.name.text == parameter->type->name.last.text; };
    if (parameter->head.dimensions.empty() && std::ranges::any_of(decl.templateParameters, namesIt)) generality += 64;
  }
  return generality;
}

/// The candidates for one call.
class Overloads {
 public:
  Overloads(Context& c, const ast::NamePart& name, const Exprs& arguments)
      : c_(c), name_(name), arguments_(arguments) {}

  void add(const std::vector<const Symbol*>& symbols) {
    for (const Symbol* symbol : symbols) {
      if (symbol->failure) lost_ = symbol->failure;
      for (Function* function : symbol->functions) {
        if (!name_.hasArguments && seen_.insert(function).second)
          consider(function->position, 0, [&] { return function; });
      }
      for (Template* pattern : symbol->functionTemplates) {
        if (seen_.insert(pattern).second) addTemplate(*pattern);
      }
    }
  }

  /// Functions in the namespaces of the arguments' types are candidates too.
  void addFromArguments() {
    for (const Expr* argument : arguments_) {
      const Scope* scope = argument->type->record != nullptr ? argument->type->record->scope : nullptr;
      while (scope != nullptr && !scope->isNamespace) scope = scope->parent;
      if (scope != nullptr) add(scope->findHere(name_.text, Wanted::Value));
    }
  }

  bool empty() const { return candidates_.empty() && !lost_; }

  const Candidate* best() const {
    const Candidate* best = nullptr;
    for (const Candidate& candidate : candidates_) {
      if (candidate.function != nullptr && (best == nullptr || candidate.rank() < best->rank())) best = &candidate;
    }
    return best;
  }

  Function& choose() const {
    const Candidate* chosen = best();
    if (chosen == nullptr && lost_) throw Failure(*lost_);
    std::vector<Note> notes;
    for (const Candidate& candidate : candidates_) {
      if (chosen == nullptr) notes.push_back({candidate.position, candidate.description});
      if (chosen != nullptr && candidate.function != nullptr && candidate.rank() == chosen->rank()) {
        notes.push_back({candidate.position, fmt::format("candidate '{}'", spellSignature(*candidate.function))});
      }
    }
    if (chosen != nullptr && notes.size() == 1) return *chosen->function;
    const std::string call =
        fmt::format("{}({})", name_.text,
                    join(arguments_, ", ", [&](const Expr* argument) { return spell(concrete(c_, argument)->type); }));
    throw Failure(name_.position,
                  chosen ? fmt::format("the call '{}' is ambiguous", call)
                         : fmt::format("no matching function for the call '{}'", call),
                  notes);
  }

 private:
  void addTemplate(Template& pattern) {
    const TemplateValues given = resolveTemplateArguments(c_, name_);
    std::vector<const Type*> types;
    types.reserve(arguments_.size());
    for (const Expr* argument : arguments_) types.push_back(argument->type);
    consider(pattern.declaration->head.position(), generalityOf(*pattern.declaration),
             [&] { return instantiateFunction(c_, pattern, given, types, name_.position); });
  }

  template <typename Find>
  void consider(Position position, size_t generality, const Find& find) {
    Candidate candidate{.position = position, .generality = generality};
    Function* function = nullptr;
    try {
      function = find();
      size_t required = function->parameters.size();
      while (required > 0 && defaultArgument(*function, required - 1) != nullptr) --required;
      if (arguments_.size() < required || arguments_.size() > function->parameters.size()) {
        failArgumentCount(position, name_.text, required, function->parameters.size(), arguments_.size());
      }
      candidate.cost = matchArguments(c_, parametersOf(*function), arguments_);
      candidate.function = function;
    } catch (const Failure& failure) {
      if (failure.message.empty() || failure.onlyIfReached) lost_ = failure;
      candidate.description =
          fmt::format("candidate {} does not fit: {}", function ? "'" + spellSignature(*function) + "'" : "template",
                      failure.message);
    }
    candidates_.push_back(std::move(candidate));
  }

  Context& c_;
  const ast::NamePart& name_;
  const Exprs& arguments_;
  std::vector<Candidate> candidates_;
  std::set<const void*> seen_;
  std::optional<Failure> lost_;  ///< From an overload whose declaration failed.
};

const Expr* passDefault(Context& c, const Function& function, size_t index) {
  const Override inside(c.site,
                        {.scope = function.scope, .uses = c.site.uses, .instantiation = function.instantiation});
  const ast::Expr& written = *defaultArgument(function, index);
  const Variable& parameter = *function.parameters[index];
  if (parameter.isOut) fail(written.position, "an 'out' parameter cannot have a default argument");
  return checkInitialiser(c, written, parameter.type);
}

void noteReference(Context& c, const Expr* argument, const Variable* parameter) {
  if (Variable* root = rootOf(argument)->variable) c.references.emplace_back(root, parameter);
}

const Expr* makeCall(Context& c, Function& function, const Expr* object, const Exprs& arguments, Position position) {
  if (!function.returnType->is(TypeKind::Void)) requireComplete(function.returnType, position);
  Exprs operands = passArguments(c, parametersOf(function), arguments);
  for (size_t i = 0; i < function.parameters.size(); ++i) {
    if (i >= arguments.size()) operands.push_back(passDefault(c, function, i));
    if (function.parameters[i]->isOut) noteReference(c, operands[i], function.parameters[i]);
  }
  if (function.self != nullptr) {
    const bool hasSelf = c.site.function != nullptr && c.site.function->self != nullptr;
    if (object == nullptr && !hasSelf) fail(position, "the method '{}' needs an object", function.name);
    operands.insert(operands.begin(),
                    convert(c, object != nullptr ? object : checkThis(c, position), function.self->type));
    noteReference(c, operands.front(), function.self);
  }
  if (c.site.uses != nullptr) {
    c.site.uses->calls.emplace_back(&function, position);
    if (function.instantiation != nullptr) queueBody(c, function);
  }
  Expr* call = c.addExpr(ExprKind::Call, function.returnType, position, std::move(operands));
  call->callee = &function;
  if (object == nullptr || function.self != nullptr) return call;
  return c.addExpr(ExprKind::Comma, call->type, position, {object, call});
}

const Expr* callObject(Context& c, const Expr* object, Exprs arguments, Position position) {
  arguments.insert(arguments.begin(), object);
  const Expr* call = object->type->is(TypeKind::Struct) ? callOperator(c, "()", arguments, position) : nullptr;
  if (call == nullptr) fail(position, "a '{}' cannot be called", spell(concrete(c, object)->type));
  return call;
}

const Expr* callName(Context& c, const ast::Name& name, const Exprs& arguments) {
  const ast::NamePart& last = name.last;
  const std::vector<const Symbol*> found = lookUp(c, name, Wanted::Value);
  const bool isIntrinsic = mayBeBuiltin(name) && findIntrinsic(last.text) != nullptr;
  // A variable does not hide an intrinsic, as in `float length = length(v)`.
  if (!found.empty() && found.front()->isObject() && !isIntrinsic)
    return callObject(c, checkName(c, name), arguments, last.position);
  Overloads overloads(c, last, arguments);
  overloads.add(found);
  if (!name.isQualified()) overloads.addFromArguments();
  if (overloads.empty()) {
    if (isIntrinsic) return callIntrinsic(c, last, arguments);
    if (!found.empty()) fail(last.position, "'{}' is not a template", last.text);
    failUndeclared(c, name, Wanted::Value);
  }
  const Candidate* best = overloads.best();
  const bool isMember = best != nullptr && best->function->owner != nullptr;
  const std::optional<uint64_t> cost = isIntrinsic && !isMember ? intrinsicCost(c, last.text, arguments) : std::nullopt;
  if (cost && (best == nullptr || *cost < best->cost)) return callIntrinsic(c, last, arguments);
  return makeCall(c, overloads.choose(), nullptr, arguments, last.position);
}

const Expr* callMember(Context& c, const Expr* object, const ast::Name& name, const Exprs& arguments) {
  const ast::NamePart& last = name.last;
  if (object->type->is(TypeKind::Resource)) return callMethod(c, object, last, arguments);
  if (!object->type->is(TypeKind::Struct)) {
    fail(last.position, "'{}' has no method named '{}'", spell(concrete(c, object)->type), last.text);
  }
  const Scope* scope = name.isQualified() ? resolveQualifiers(c, name) : object->type->record->scope;
  Overloads overloads(c, last, arguments);
  overloads.add(scope->findHere(last.text, Wanted::Value));
  if (overloads.empty()) return callObject(c, checkMember(c, object, last), arguments, last.position);
  return makeCall(c, overloads.choose(), object, arguments, last.position);
}

}  // namespace

const Expr* checkCall(Context& c, const ast::Expr& call) {
  const ast::Expr& callee = *call.operands[0];
  const Expr* object = nullptr;
  if (callee.kind != ast::ExprKind::Name) {
    object = contentsOf(c, checkExpr(c, callee.kind == ast::ExprKind::Member ? *callee.operands[0] : callee));
  }
  Exprs arguments;
  for (size_t i = 1; i < call.operands.size(); ++i) arguments.push_back(checkExpr(c, *call.operands[i]));
  if (object == nullptr) return callName(c, callee.name, arguments);
  if (callee.kind == ast::ExprKind::Member) return callMember(c, object, callee.name, arguments);
  return callObject(c, object, arguments, call.position);
}

const Expr* callOperator(Context& c, std::string_view symbol, const Exprs& operands, Position position) {
  if (std::ranges::none_of(operands, [](const Expr* operand) { return operand->type->record != nullptr; }))
    return nullptr;
  const std::string text = "operator" + std::string(symbol);
  const ast::NamePart name{text, position};
  const Exprs rest(operands.begin() + 1, operands.end());
  Overloads members(c, name, rest);
  if (operands[0]->type->is(TypeKind::Struct))
    members.add(operands[0]->type->record->scope->findHere(text, Wanted::Value));
  Overloads others(c, name, operands);
  const Scope* space = c.site.scope;
  while (!space->isNamespace && space->parent != nullptr) space = space->parent;
  others.add(space->find(text, Wanted::Value));
  others.addFromArguments();
  const Candidate* other = others.best();
  if (other != nullptr && (members.best() == nullptr || other->cost < members.best()->cost)) {
    return makeCall(c, others.choose(), nullptr, operands, position);
  }
  return members.empty() ? nullptr : makeCall(c, members.choose(), operands[0], rest, position);
}

}  // namespace shadeport::hlsl::sema
