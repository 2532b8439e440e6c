#include "ir/walk.h"
#include "passes/raise.h"

namespace shadeport::passes {
namespace {

using namespace ir;

void storeZero(Builder& b, Inst* pointer) {
  const Type* type = pointer->pointee();
  if (type->is(TypeKind::Array)) {
    Inst* length = type->length == nullptr ? b.u32(type->count) : const_cast<Inst*>(type->length);
    b.countedLoop(b.convert(b.types().u32(), length), "i",
                  [&](Builder& inside, Inst* i) { storeZero(inside, inside.access(pointer, {i})); });
  } else if (type->is(TypeKind::Struct)) {
    for (uint32_t i = 0; i < type->childCount(); ++i) storeZero(b, b.access(pointer, {b.u32(i)}));
  } else {
    b.store(pointer, b.module().zero(type));
  }
}

/// Vulkan allows shared memory no initialiser but zero.
void zeroSharedMemory(Module& module) {
  Function& entry = *module.entry().function;
  Body prologue;
  Builder b(module, prologue, entry.location);
  Inst* firstThread = nullptr;
  for (Inst* global : module.globals) {
    if (!global->is(Op::Global) || global->type->space != Space::Workgroup || global->operands.empty()) continue;
    global->operands.clear();
    if (firstThread == nullptr) {
      firstThread = b.ifElse(b.op(Op::Eq, {b.builtin(Builtin::LocalInvocationIndex), b.u32(0)}));
      b.op(Op::Barrier, {}, {kFenceWorkgroup});
    }
    Builder inside = b.in(firstThread->bodies[0]);
    storeZero(inside, global);
  }
  entry.body.insert(entry.body.begin(), prologue.begin(), prologue.end());
}

/// Shading languages bring the two sides of a shift to one type, which must be the value's.
Inst* shiftCount(Builder& b, const Type* shifted, Inst* count) {
  if (shifted->isScalar() && count->type->bits <= shifted->bits) return count;
  const Type* type = b.types().withScalar(count->type, shifted->scalar());
  return tightSize(type) == tightSize(count->type) ? b.bitcast(type, count) : b.convert(type, count);
}

class StatementLowering {
 public:
  explicit StatementLowering(Module& module) : uses_(countUses(module)) {}

  Inst* lower(Builder& b, Inst* inst, const Function& function) {
    switch (inst->op) {
      case Op::Insert: return insert(b, inst, b.u32(inst->literals[0]));
      case Op::InsertDynamic: return insert(b, inst, inst->operands[2]);
      case Op::Select: return inst->type->isScalarOrVector() ? nullptr : choose(b, inst);
      case Op::Unreachable:
        return b.ret(function.returnType->is(TypeKind::Void) ? nullptr : b.module().zero(function.returnType));
      case Op::Shl:
      case Op::Shr: inst->operands[1] = shiftCount(b, inst->type, inst->operands[1]); return nullptr;
      default: return nullptr;
    }
  }

 private:
  /// A chain of inserts works on one copy.
  Inst* insert(Builder& b, const Inst* inst, Inst* index) {
    Inst* composite = inst->operands[0];
    const bool extendsChain = chainBody_.get(composite) == &b.body();
    Inst* copy = extendsChain ? composite->operands[0] : b.var(inst->type, inst->name, composite);
    b.store(b.access(copy, {index}), inst->operands[1]);
    Inst* result = b.load(copy);
    if (uses_.get(inst) == 1) chainBody_[result] = &b.body();
    return result;
  }

  static Inst* choose(Builder& b, const Inst* select) {
    Inst* chosen = b.var(select->type, "chosen", select->operands[2]);
    b.in(b.ifElse(select->operands[0])->bodies[0]).store(chosen, select->operands[1]);
    return b.load(chosen);
  }

  SideTable<uint32_t> uses_;
  SideTable<const Body*> chainBody_;
};

}  // namespace

void lowerToStatements(Module& module) {
  zeroSharedMemory(module);
  StatementLowering lowering(module);
  for (Function* function : module.functions) {
    rewrite(module, function->body, [&](Builder& b, Inst* inst) { return lowering.lower(b, inst, *function); });
  }
}

}  // namespace shadeport::passes
