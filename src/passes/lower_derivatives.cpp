#include "passes/lower_derivatives.h"

#include <numeric>

#include "ir/derivatives.h"
#include "ir/image_operands.h"
#include "ir/walk.h"
#include "passes/wave/waves.h"

namespace shadeport::passes {
namespace {

using namespace ir;

Inst* derivative(Builder& b, Inst* value, uint32_t axis, bool isFine) {
  const uint32_t step = 1U << axis;
  if (!isFine) {
    Inst* next = b.op(Op::QuadBroadcast, {value, b.u32(step)});
    return b.sub(next, b.op(Op::QuadBroadcast, {value, b.u32(0)}));
  }
  Inst* other = b.op(Op::QuadSwap, {value}, {step});
  Inst* isFirst = b.op(Op::Eq, {b.bitAnd(b.builtin(Builtin::LaneIndex), b.u32(step)), b.u32(0)});
  Inst* forward = b.sub(other, value);
  return b.select(isFirst, forward, b.sub(value, other));
}

void addGradients(Builder& b, Inst* sample) {
  Operands& in = sample->operands;
  const ImageDimension dimension = imageIn(in[0]->type)->image.dimension;
  std::vector<uint32_t> axes(dimension == ImageDimension::D1 ? 1 : dimension == ImageDimension::D2 ? 2 : 3);
  std::iota(axes.begin(), axes.end(), 0);
  Inst* position = b.swizzle(in[1], axes);
  Operands gradients = {derivative(b, position, 0, false), derivative(b, position, 1, false)};
  sample->literals.resize(1);
  if (const auto bias = findOperand(sample, kImageBias)) {
    Inst* scale = b.convert(position->type->scalar(), b.op(Op::Exp2, {in[*bias]}));
    for (Inst*& gradient : gradients) gradient = b.mul(gradient, scale);
    in.erase(in.begin() + static_cast<ptrdiff_t>(*bias));
  }
  sample->literals[0] = (sample->literals[0] & ~kImageBias) | kImageGradients;
  const auto place = static_cast<ptrdiff_t>(findOperand(sample, kImageGradients).value_or(0));
  in.insert(in.begin() + place, gradients.begin(), gradients.end());
}

}  // namespace

void lowerDerivatives(Module& module) {
  bool found = false;
  rewrite(module, [&](Builder& b, Inst* inst) -> Inst* {
    found = found || takesDerivatives(inst);
    if (usesImplicitLevel(inst)) addGradients(b, inst);
    return inst->is(Op::Derivative) ? derivative(b, inst->operands[0], inst->literals[0], inst->literals[1] != 0)
                                    : nullptr;
  });
  if (found && module.entry().derivativeQuads) tileQuads(module, module.entry());
}

}  // namespace shadeport::passes
