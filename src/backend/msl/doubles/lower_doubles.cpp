// Metal has no double. Each becomes a ulong with the same bits, so that a buffer keeps its bytes, and a matrix an array
// of columns. What computes with one becomes a call of a routine.
#include <fmt/format.h>

#include <map>
#include <set>
#include <utility>

#include "backend/common/refusals.h"
#include "backend/msl/doubles/routines.h"
#include "backend/msl/msl_passes.h"
#include "ir/walk.h"

namespace shadeport::backend {
namespace {

using namespace ir;
using doubles::Routine;
using doubles::Terms;

bool isDouble(const Type* type) { return type->isScalar() && type->holdsDoubles(); }

bool onlyMoves(const Inst* inst) {
  if (isAtomic(inst->op)) return inst->is(Op::AtomicLoad) || inst->is(Op::AtomicStore);
  return inst->op < Op::Convert || inst->is(Op::Bitcast) || inst->is(Op::Select);
}

class DoubleLowering {
 public:
  DoubleLowering(Module& module, const Job& job) : module_(module), types_(module.types), job_(job) {}

  void run() {
    forEachInst(module_, [&](const Inst* inst) { roles_[inst] = {inst->type->holdsDoubles(), isOnDoubles(inst)}; });
    for (Inst* global : module_.globals) retype(global);
    for (Function* function : module_.functions) retype(*function);
    forEachInst(module_, [&](Inst* inst) { retype(inst); });
    rewrite(module_, [&](Builder& b, Inst* inst) { return lower(b, inst); });
  }

 private:
  struct Role {
    bool givesDoubles = false;
    bool takesDoubles = false;
  };

  const Type* lowered(const Type* type) {
    const Type*& known = lowered_[type];
    if (known == nullptr) known = contains(type, isDouble) ? withIntegers(type) : type;
    return known;
  }

  const Type* withIntegers(const Type* type) {
    if (type->isScalarOrVector()) return types_.withKind(type, TypeKind::Uint);
    if (type->is(TypeKind::Pointer)) return types_.pointer(type->space, lowered(type->element));
    if (!type->is(TypeKind::Struct)) return types_.withElement(type, lowered(type->element));
    std::vector<StructMember> members = type->members;
    for (StructMember& member : members) member.type = lowered(member.type);
    return types_.structure(type->name, std::move(members));
  }

  void retypeConstant(Inst*& value) {
    if (value == nullptr || !value->is(Op::Constant) || lowered(value->type) == value->type) return;
    const Type* type = lowered(value->type);
    Operands children = value->operands;
    for (Inst*& child : children) retypeConstant(child);
    value = type->isScalar() ? module_.scalarConstant(type, value->bits) : module_.compositeConstant(type, children);
  }

  void retype(Inst* inst) {
    // The driver then fixes the constant.
    if (inst->is(Op::SpecConstant) && isDouble(inst->type)) {
      refuse(job_, module_.entry().function->location, "setting a constant that is a double", "Metal has no double");
    }
    inst->type = lowered(inst->type);
    for (Inst*& operand : inst->operands) retypeConstant(operand);
    retypeConstant(inst->defaultValue);
  }

  void retype(Function& function) {
    function.returnType = lowered(function.returnType);
    bool takesDoubles = false;
    for (Inst* parameter : function.parameters) {
      takesDoubles |= lowered(parameter->type) != parameter->type;
      retype(parameter);
    }
    // It must not be an overload of the helper for ulongs.
    if (function.isHelper && takesDoubles && !function.name.starts_with("double_")) function.name.insert(0, "double_");
  }

  Inst* lower(Builder& b, Inst* inst) {
    const Role role = roles_.get(inst);
    if (!role.givesDoubles && !role.takesDoubles) return nullptr;
    if (inst->is(Op::Bitcast) && inst->type == inst->operands[0]->type) return inst->operands[0];
    if (onlyMoves(inst)) return nullptr;
    Terms in;
    for (Inst* operand : inst->operands) in.push_back({&b, &helpers_, operand});
    switch (inst->op) {
      case Op::Convert:
        if (role.givesDoubles && role.takesDoubles) return inst->operands[0];
        return (role.givesDoubles ? toDouble(in[0]) : fromDouble(inst->type->scalar(), in[0])).value;
      case Op::Ne: return b.invert(compute(inst, Op::Eq, in));
      case Op::Gt: return compute(inst, Op::Lt, {in[1], in[0]});
      case Op::Ge: return compute(inst, Op::Le, {in[1], in[0]});
      default: return compute(inst, inst->op, in);
    }
  }

  Inst* compute(const Inst* inst, Op op, const Terms& in) const {
    if (const Routine* routine = doubles::routineFor(op)) return routine->byComponent(in).value;
    if (isAtomic(op)) refuse(job_, inst->location, "an atomic operation on a double", "Metal has none");
    refuse(job_, inst->location, fmt::format("'{}' of a double", info(op).name));
  }

  Module& module_;
  Types& types_;
  const Job& job_;
  SideTable<Role> roles_;
  std::map<const Type*, const Type*> lowered_;
  passes::Helpers helpers_;
};

}  // namespace

bool declaresDoubles(const Module& module) {
  const auto& types = module.types.all();
  for (uint32_t i = 0; i < types.size(); ++i) {
    if (isDouble(&types[i])) return true;
  }
  return false;
}

bool isOnDoubles(const Inst* inst) { return !inst->operands.empty() && inst->operands[0]->type->holdsDoubles(); }

void refuseDoubleValues(const Job& job) {
  std::set<const Type*> seen;
  forEachInst(job.module, [&](const Inst* inst) {
    const auto check = [&](const Type* type) {
      if (type->is(TypeKind::Pointer) || !seen.insert(type).second || !contains(type, isDouble)) return;
      refuse(job, inst->location, "a 64-bit float", "Metal has no double; --msl-soft-double computes it in integers");
    };
    check(inst->type);
    for (const Inst* operand : inst->operands) check(operand->type);
  });
}

bool isBuiltFromDoubleRoutines(Op op) {
  switch (op) {
    case Op::Mod:
    case Op::IsNan:
    case Op::IsInf:
    case Op::Sign:
    case Op::InverseSqrt:
    case Op::FrexpFraction:
    case Op::FrexpExponent: return true;
    default:
      return (op >= Op::Clamp && op <= Op::Degrees) || (op >= Op::Mix && op <= Op::SmoothStep) ||
             (op >= Op::Dot && op <= Op::Inverse);
  }
}

void lowerDoubles(Module& module, const Job& job) { DoubleLowering(module, job).run(); }

}  // namespace shadeport::backend
