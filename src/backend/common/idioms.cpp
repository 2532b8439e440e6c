#include "backend/common/idioms.h"

#include "ir/constant.h"

namespace shadeport::backend {

using namespace ir;

bool isSaturation(Module& module, const Inst* inst) {
  return inst->is(Op::Clamp) && inst->type->holdsFloats() && isZeroConstant(inst->operands[1]) &&
         inst->operands[2] == floatConstant(module, inst->type, 1);
}

const Inst* operandOfLoneHalf(const Inst* inst) {
  if (inst->operands.size() != 1 || !inst->operands[0]->has(kInline)) return nullptr;
  const Inst* pair = inst->operands[0];
  const bool unpacks = inst->is(Op::Extract) && inst->literals[0] == 0 && pair->is(Op::UnpackHalf2x16);
  const bool packs = inst->is(Op::PackHalf2x16) && pair->is(Op::Construct) && pair->operands.size() == 2 &&
                     isZeroConstant(pair->operands[1]);
  return packs || unpacks ? pair->operands[0] : nullptr;
}

}  // namespace shadeport::backend
