#include <algorithm>

#include "backend/hlsl/hlsl_passes.h"
#include "ir/derivatives.h"
#include "ir/walk.h"
#include "support/diagnostics.h"

namespace shadeport::backend {

using namespace ir;

void straightenDerivatives(Module& module) {
  EntryPoint& entry = module.entry();
  const Inst* derivative = nullptr;
  forEachInst(module, [&](const Inst* inst) {
    if (derivative == nullptr && takesDerivatives(inst)) derivative = inst;
  });
  if (derivative == nullptr || entry.derivativeQuads) return;
  const std::array size = entry.workgroupSize;
  const std::array<Inst*, 3>& specialised = entry.workgroupSizeValues;
  if (size[0] == entry.threadCount() && specialised[1] == nullptr && specialised[2] == nullptr) return;
  if (std::ranges::any_of(specialised, [](const Inst* axis) { return axis != nullptr; })) {
    throw CompileError(derivative->location,
                       "linear derivatives in a group of several rows need its size; fix it with --spec");
  }

  rewrite(module, [&](Builder& b, Inst* inst) -> Inst* {
    if (!inst->is(Op::Builtin) || inst->literalAs<Builtin>(0) > Builtin::LocalInvocationId) return nullptr;
    Inst* index = b.builtin(Builtin::LocalInvocationIndex);
    Inst* row = b.div(index, b.u32(size[0]));
    Inst* local = b.construct(inst->type, {b.op(Op::Rem, {index, b.u32(size[0])}), b.op(Op::Rem, {row, b.u32(size[1])}),
                                           b.div(row, b.u32(size[1]))});
    if (inst->literalAs<Builtin>(0) == Builtin::LocalInvocationId) return local;
    Inst* extents = b.construct(inst->type, {b.u32(size[0]), b.u32(size[1]), b.u32(size[2])});
    return b.add(b.mul(b.builtin(Builtin::WorkgroupId), extents), local);
  });
  entry.workgroupSize = {entry.threadCount(), 1, 1};
}

}  // namespace shadeport::backend
