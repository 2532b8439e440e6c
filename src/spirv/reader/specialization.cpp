// An OpSpecConstantOp is translated like any instruction, and the code that results is then restated as the scalar
// expressions that Module::addSpecExpression takes.
#include <algorithm>
#include <cmath>

#include "ir/constant.h"
#include "spirv/reader/operations.h"

namespace shadeport::spirv {
namespace {

using ir::Inst;
using ir::Op;
using ir::Operands;
using ir::Type;
using ir::TypeKind;

class Specializer {
 public:
  explicit Specializer(Declarations& declarations) : declarations_(declarations), module_(declarations.module()) {}

  Inst* restate(Inst* inst) {
    if (inst->is(Op::Constant) || inst->isSpecialized()) return inst;
    Operands operands = inst->operands;
    for (Inst*& operand : operands) operand = restate(operand);
    const Type* type = inst->type;
    switch (inst->op) {
      case Op::Extract: return child(operands[0], inst->literals[0]);
      case Op::Insert:
        return byChild(type, [&](uint32_t i) { return i == inst->literals[0] ? operands[1] : child(operands[0], i); });
      case Op::Swizzle: return byChild(type, [&](uint32_t i) { return child(operands[0], inst->literals[i]); });
      case Op::Construct: return construct(type, operands);
      default: return byComponent(inst->op, type, operands);
    }
  }

 private:
  Inst* child(Inst* composite, uint32_t index) {
    if (composite->type->isScalar()) return composite;
    return composite->is(Op::Constant) ? ir::constantChild(module_, composite, index) : composite->operands[index];
  }

  template <typename Make>
  Inst* byChild(const Type* type, const Make& make) {
    declarations_.fixLengths(type);
    Operands children;
    for (uint32_t i = 0; i < type->childCount(); ++i) children.push_back(make(i));
    return module_.addSpecExpression(Op::Construct, type, std::move(children));
  }

  Inst* construct(const Type* type, const Operands& parts) {
    if (!type->is(TypeKind::Vector)) return byChild(type, [&](uint32_t i) { return parts[i]; });
    Operands scalars;
    for (Inst* part : parts) {
      for (uint32_t i = 0; i < part->type->width(); ++i) scalars.push_back(child(part, i));
    }
    return byChild(type, [&](uint32_t i) { return scalars[i % scalars.size()]; });
  }

  Inst* byComponent(Op op, const Type* type, const Operands& operands) {
    if (type->isScalar()) return scalar(op, type, operands);
    return byChild(type, [&](uint32_t i) {
      Operands children = operands;
      for (Inst*& operand : children) operand = child(operand, i);
      return byComponent(op, type->child(i), children);
    });
  }

  Inst* scalar(Op op, const Type* type, Operands operands) {
    if (op == Op::Select) return operands[0]->is(Op::Constant) ? operands[2 - operands[0]->bits] : add(op, operands);
    if (op == Op::QuantizeToHalf) return quantize(declarations_.fix(operands[0]));
    if (op == Op::Mod) return modulo(operands[0], operands[1]);
    if (type->holdsFloats() || operands[0]->type->holdsFloats()) {
      for (Inst*& operand : operands) operand = declarations_.fix(operand);
    } else if (operands.size() == 2) {
      operands[1] = definedFor(op, type, operands[1]);
    }
    return module_.addSpecExpression(op, type, std::move(operands));
  }

  /// SPIR-V lets an unused expression divide by zero or shift too far for the defaults; C++'s constants may not.
  Inst* definedFor(Op op, const Type* type, Inst* right) {
    const uint64_t byDefault = (right->isSpecialized() ? right->defaultValue : right)->bits;
    if ((op == Op::Div || op == Op::Rem) && byDefault == 0) {
      return add(Op::Select, {test(Op::Eq, right, number(right, 0)), number(right, 1), right});
    }
    const bool shiftsTooFar = (op == Op::Shl || op == Op::Shr) && byDefault >= type->bits;
    return shiftsTooFar ? add(Op::And, {right, number(right, type->bits - 1)}) : right;
  }

  Inst* modulo(Inst* dividend, Inst* divisor) {
    Inst* remainder = scalar(Op::Rem, dividend->type, {dividend, divisor});
    Inst* zero = number(divisor, 0);
    Inst* signsDiffer = test(Op::Lt, add(Op::Xor, {remainder, divisor}), zero);
    Inst* adjusts = add(Op::And, {test(Op::Ne, remainder, zero), signsDiffer});
    return add(Op::Select, {adjusts, add(Op::Add, {remainder, divisor}), remainder});
  }

  Inst* quantize(const Inst* value) {
    const Type* half = module_.types.number(TypeKind::Float, 16);
    const double rounded = ir::floatValue(ir::floatConstant(module_, half, ir::floatValue(value)));
    return ir::floatConstant(module_, value->type, std::fabs(rounded) < 0x1p-14 ? rounded * 0 : rounded);
  }

  Inst* number(const Inst* like, int64_t value) { return ir::integerConstant(module_, like->type, value); }
  Inst* add(Op op, const Operands& operands) { return module_.addSpecExpression(op, operands.back()->type, operands); }
  Inst* test(Op op, Inst* a, Inst* b) { return module_.addSpecExpression(op, module_.types.boolean(), {a, b}); }

  Declarations& declarations_;
  ir::Module& module_;
};

}  // namespace

Inst* evaluate(Declarations& declarations, const Instruction& specOperation, Location usedAt) {
  Instruction operation = specOperation;
  operation.op = static_cast<spv::Op>(specOperation.operands[0]);
  operation.operands = specOperation.operands.subspan(1);
  operation.location = usedAt;
  ir::Body scratch;
  const ValueLookup lookUp = [&](Id id) { return declarations.value(id, usedAt); };
  Translation translation{ir::Builder(declarations.module(), scratch, usedAt), operation,
                          declarations.type(operation.type, usedAt), lookUp, declarations};
  Inst* result = translateOperation(translation);
  if (result == nullptr) refuse(usedAt, nameOf(operation.op) + " on specialisation constants");
  return Specializer(declarations).restate(result);
}

}  // namespace shadeport::spirv
