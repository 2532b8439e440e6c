#include <algorithm>

#include "ir/derivatives.h"
#include "ir/walk.h"
#include "passes/wave/waves.h"

namespace shadeport::passes {
namespace {

using namespace ir;

/// The thread that a lane stands for, when each four lanes are a tile and the tiles fill the group row by row.
Operands tiledThread(Builder& b, const EntryPoint& entry) {
  const uint32_t tilesInRow = entry.workgroupSize[0] / 2;
  const uint32_t rows = entry.workgroupSize[1] / 2;
  Inst* position = b.builtin(Builtin::LocalInvocationIndex);
  Inst* tile = b.div(position, b.u32(4));
  Inst* row = b.div(tile, b.u32(tilesInRow));
  const auto coordinate = [&](Inst* tiles, uint32_t count, Inst* bit) {
    Inst* corner = b.mul(b.op(Op::Rem, {tiles, b.u32(count)}), b.u32(2));
    return b.add(corner, b.bitAnd(bit, b.u32(1)));
  };
  Inst* x = coordinate(tile, tilesInRow, position);
  Inst* y = coordinate(row, rows, b.shr(position, b.u32(1)));
  return {x, y, b.div(row, b.u32(rows))};
}

Inst* renumber(Builder& b, const Inst* inst, const EntryPoint& entry) {
  if (!inst->is(Op::Builtin)) return nullptr;
  const auto which = inst->literalAs<Builtin>(0);
  if (which > Builtin::LocalInvocationId && which != Builtin::LocalInvocationIndex) return nullptr;
  const Operands thread = tiledThread(b, entry);
  const Operands size = {b.u32(entry.workgroupSize[0]), b.u32(entry.workgroupSize[1]), b.u32(entry.workgroupSize[2])};
  if (which == Builtin::LocalInvocationIndex) {
    return b.add(b.mul(b.add(b.mul(thread[2], size[1]), thread[1]), size[0]), thread[0]);
  }
  Inst* local = b.construct(inst->type, thread);
  if (which == Builtin::LocalInvocationId) return local;
  return b.add(b.mul(b.builtin(Builtin::WorkgroupId), b.construct(inst->type, size)), local);
}

}  // namespace

void tileQuads(Module& module, const EntryPoint& entry) {
  if (entry.stage != Stage::Compute || entry.workgroupSize[0] % 2 != 0 || entry.workgroupSize[1] % 2 != 0) return;
  const std::vector<Function*> functions = calleesFirst(entry.function);
  const auto uses = [&](const auto& test) {
    return std::ranges::any_of(functions, [&](const Function* function) { return anyInst(function->body, test); });
  };
  const auto readsQuad = [](const Inst* inst) { return inst->is(Op::QuadSwap) || inst->is(Op::QuadBroadcast); };
  if (!uses(readsQuad) || uses(takesDerivatives)) return;
  for (Function* function : functions) {
    rewrite(module, function->body, [&](Builder& b, Inst* inst) { return renumber(b, inst, entry); });
  }
}

}  // namespace shadeport::passes
