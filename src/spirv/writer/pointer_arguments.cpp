#include "spirv/writer/pointer_arguments.h"

#include <algorithm>

#include "ir/walk.h"
#include "passes/inline_calls.h"
#include "spirv/writer/origins.h"

namespace shadeport::spirv::writer {
namespace {

using namespace ir;

bool isPointer(const Inst* value) { return value->type->is(TypeKind::Pointer); }

bool isWholeVariable(const Inst* pointer) {
  const Space space = pointer->type->space;
  return pointer->is(Op::Var) || pointer->is(Op::Parameter) ||
         (pointer->is(Op::Global) && (space == Space::Private || space == Space::Workgroup));
}

bool mayOverlap(const Inst* root, const Inst* other) {
  return root == other || (root->is(Op::Parameter) && other->is(Op::Parameter));
}

/// True if the callee can reach the pointer's memory in no other way.
bool canCopy(const Inst* call, Inst* pointer) {
  const Inst* root = rootOf(pointer);
  const auto overlaps = [&](Inst* other) { return isPointer(other) && mayOverlap(root, rootOf(other)); };
  return root->type->space == Space::Function && std::ranges::count_if(call->operands, overlaps) == 1;
}

bool mustInline(const Inst* call) {
  if (holdsResources(call->type)) return true;
  for (size_t i = 0; i < call->operands.size(); ++i) {
    Inst* argument = call->operands[i];
    const Type* parameter = call->callee->parameters[i]->type;
    if (holdsResources(isPointer(argument) ? argument->pointee() : argument->type)) return true;
    if (!isPointer(argument)) continue;
    // An inlined access still has the space of the parameter that it was written for.
    if (rootOf(argument)->type->space != parameter->space) return true;
    if (!isWholeVariable(argument) && !canCopy(call, argument)) return true;
  }
  return false;
}

Inst* copyInAndOut(Builder& b, Inst* call) {
  const auto isPart = [](const Inst* argument) { return isPointer(argument) && !isWholeVariable(argument); };
  if (!call->is(Op::Call) || std::ranges::none_of(call->operands, isPart)) return nullptr;
  Operands arguments = call->operands;
  for (size_t i = 0; i < arguments.size(); ++i) {
    if (isPart(arguments[i]))
      arguments[i] = b.var(arguments[i]->pointee(), call->callee->parameters[i]->name, b.load(arguments[i]));
  }
  Inst* result = b.call(call->callee, arguments);
  for (size_t i = 0; i < arguments.size(); ++i) {
    if (arguments[i] != call->operands[i]) b.store(call->operands[i], b.load(arguments[i]));
  }
  return result;
}

}  // namespace

void legalisePointerArguments(Module& module) {
  passes::inlineCalls(module, mustInline);
  forEachInst(module, [&](Inst* inst) {
    if (inst->is(Op::Access)) inst->type = module.types.pointer(inst->operands[0]->type->space, inst->pointee());
  });
  rewrite(module, copyInAndOut);
}

}  // namespace shadeport::spirv::writer
