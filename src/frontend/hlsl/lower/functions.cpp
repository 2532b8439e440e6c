#include <algorithm>

#include "frontend/hlsl/lower/emitter.h"
#include "ir/walk.h"

namespace shadeport::hlsl::lower {
namespace {

constexpr uint64_t kLargestCopiedObject = 64;

/// HLSL copies `out` arguments in and out. Passing the argument's own memory is a shortcut, taken only where
/// nothing can tell the difference, or where a copy would be wrong: for atomics and shared arrays.
class CallBuilder {
 public:
  explicit CallBuilder(Emitter& e) : e_(e) {}

  Inst* lower(const Expr& call) {
    const Function& callee = *call.callee;
    size_t next = 0;
    if (callee.self != nullptr) passObject(lowerPlace(e_, *call.operands[next++]), *callee.self);
    for (const Variable* parameter : callee.parameters) {
      const Expr& argument = *call.operands[next++];
      if (parameter->isOut) {
        passReference(lowerPlace(e_, argument), *parameter);
      } else if (parameter->type->isUnbounded()) {
        arguments_.push_back(resourcePointer(e_, lowerPlace(e_, argument)));
      } else {
        arguments_.push_back(lowerValue(e_, argument));
      }
    }
    // The other arguments may have changed it.
    if (copiedObject_) arguments_.front() = load(e_, *copiedObject_);
    Inst* result = emitCall(e_, callee, arguments_);
    for (const auto& [target, copy] : copies_) storeConverted(e_, target, load(e_, copy), copy.type);
    return result;
  }

 private:
  static bool isShared(const Place& place) {
    return place.inst->type->space == ir::Space::Workgroup || place.inst->type->space == ir::Space::Storage;
  }

  void passObject(const Place& object, const Variable& self) {
    const bool inMemory = object.is(Place::Kind::Pointer);
    if (self.isWritten) {
      return inMemory && !object.isReadOnly ? passPointer(object.inst) : passCopy(object, self.type, true, false);
    }
    // Others may change a global while the method runs.
    const bool isStable = !inMemory || object.isReadOnly || object.inst->type->space == ir::Space::Function;
    if (!inMemory || (isStable && self.type->leaves <= kLargestCopiedObject)) {
      copiedObject_ = object;
      arguments_.emplace_back();
    } else {
      passPointer(object.inst);
    }
  }

  void passReference(const Place& argument, const Variable& parameter) {
    const bool fits = argument.is(Place::Kind::Pointer) &&
                      argument.inst->pointee() == irType(e_.unit, parameter.type) &&
                      !isStoredTransposed(argument.type, argument.order);
    if (fits && isShared(argument) && (parameter.isAtomicTarget || parameter.type->is(TypeKind::Array))) {
      return passPointer(argument.inst);
    }
    const bool isWholeLocal =
        fits && argument.inst->type->space == ir::Space::Function && !argument.inst->is(Op::Access);
    if (isWholeLocal && std::ranges::find(roots_, argument.inst) == roots_.end()) return passPointer(argument.inst);
    passCopy(argument, parameter.type, parameter.isIn, true);
  }

  void passPointer(Inst* pointer) {
    roots_.push_back(ir::rootOf(pointer));
    arguments_.push_back(pointer);
  }

  void passCopy(const Place& argument, const Type* type, bool copiesIn, bool copiesOut) {
    Inst* start = copiesIn ? convert(e_, load(e_, argument), argument.type, type) : nullptr;
    arguments_.push_back(e_.b.var(start != nullptr ? start->type : irType(e_.unit, type), "", start));
    if (copiesOut) copies_.emplace_back(argument, pointerPlace(type, arguments_.back()));
  }

  Emitter& e_;
  ir::Operands arguments_;
  std::optional<Place> copiedObject_;
  std::vector<const Inst*> roots_;
  std::vector<std::pair<Place, Place>> copies_;
};

std::vector<const Variable*> allParameters(const Function& function) {
  std::vector<const Variable*> parameters(function.parameters.begin(), function.parameters.end());
  if (function.self != nullptr) parameters.insert(parameters.begin(), function.self);
  return parameters;
}

ir::Function* declareFunction(Unit& unit, const Function& function, const std::vector<const ir::Type*>& types) {
  const std::string name = function.owner != nullptr ? function.owner->name + "." + function.name : function.name;
  ir::Function* lowered =
      unit.module.addFunction(identifierFor(name), irType(unit, function.returnType), function.position.location);
  const std::vector<const Variable*> parameters = allParameters(function);
  for (size_t i = 0; i < types.size(); ++i) {
    unit.module.addParameter(lowered, parameters[i]->name, types[i])->location = parameters[i]->position.location;
  }
  unit.queue.emplace_back(&function, lowered);
  return lowered;
}

void lowerBody(Unit& unit, const Function& function, ir::Function& lowered) {
  Emitter e{unit, {unit.module, lowered.body, function.position.location}, &function};
  const std::vector<const Variable*> parameters = allParameters(function);
  for (size_t i = 0; i < parameters.size(); ++i) {
    const Variable& parameter = *parameters[i];
    Inst* value = lowered.parameters[i];
    if (parameter.isPrecise) unit.precise.push_back(value);
    if (parameter.isOut || (&parameter == function.self && value->type->is(ir::TypeKind::Pointer))) {
      e.locals[&parameter] = pointerPlace(parameter.type, value);
    } else if (parameter.type->isUnbounded()) {
      e.locals[&parameter] = {Place::Kind::Descriptor, parameter.type, value};
    } else {
      bindParameter(e, parameter, value);
    }
  }
  lowerStatement(e, *function.body);
  if (function.returnType->is(TypeKind::Void) || !ir::fallsThrough(lowered.body)) return;
  unit.reporter.warning(function.position,
                        fmt::format("'{}' can end without returning a value; it then returns zero", function.name));
  e.b.ret(convert(e, e.b.u32(0), unit.types.scalar(Scalar::Uint), function.returnType));
}

}  // namespace

Inst* lowerCall(Emitter& e, const Expr& call) { return CallBuilder(e).lower(call); }

Inst* emitCall(Emitter& e, const Function& callee, const ir::Operands& arguments) {
  std::vector<const ir::Type*> types;
  for (const Inst* argument : arguments) types.push_back(argument->type);
  ir::Function*& lowered = e.unit.functions[{&callee, types}];
  if (lowered == nullptr) lowered = declareFunction(e.unit, callee, types);
  return e.b.call(lowered, arguments);
}

void bindParameter(Emitter& e, const Variable& parameter, Inst* value) {
  if (!parameter.isWritten && !parameter.isIndexedAtRunTime) {
    e.locals[&parameter] = valuePlace(parameter.type, value);
    return;
  }
  Inst* copy = e.b.var(value->type, parameter.name, value);
  if (parameter.isPrecise) e.unit.precise.push_back(copy);
  e.locals[&parameter] = pointerPlace(parameter.type, copy);
}

void lowerQueuedFunctions(Unit& unit) {
  for (; !unit.queue.empty(); unit.queue.pop_front())
    lowerBody(unit, *unit.queue.front().first, *unit.queue.front().second);
}

}  // namespace shadeport::hlsl::lower
