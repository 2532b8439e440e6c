#include "passes/tess/memory_use.h"

#include <algorithm>

#include "ir/walk.h"

namespace shadeport::tess {
namespace {

using namespace ir;

/// What debug printf writes to.
constexpr uint64_t kLog = UINT64_MAX;

/// Follows a pointer or an image back to its descriptor.
std::optional<uint64_t> bindingOf(const Inst* value) {
  while (value->is(Op::Access) || value->is(Op::ImageTexel) || value->is(Op::Load)) value = value->operands[0];
  if (!value->is(Op::Global)) return std::nullopt;
  return uint64_t{value->global->set} << 32 | value->global->binding;
}

}  // namespace

std::optional<MemoryUse> memoryUseOf(const Inst* inst) {
  if (inst->is(Op::Print)) return MemoryUse{kLog, true};
  if (inst->is(Op::ImageLoad) || inst->is(Op::ImageStore)) {
    if (!inst->operands[0]->type->image.storage) return std::nullopt;
    return MemoryUse{bindingOf(inst->operands[0]), inst->is(Op::ImageStore)};
  }
  if (!inst->is(Op::Load) && !inst->is(Op::Store) && !isAtomic(inst->op)) return std::nullopt;
  const Space space = inst->operands[0]->type->space;
  if (space != Space::Storage && space != Space::Device && space != Space::Texel) return std::nullopt;
  return MemoryUse{bindingOf(inst->operands[0]), !inst->is(Op::Load)};
}

bool isEffect(const Inst* inst) {
  return memoryUseOf(inst).value_or(MemoryUse{}).writes || hasEffect(inst->op, kWave) || inst->is(Op::ReadClock);
}

bool hasEffects(const Module& module) {
  return std::ranges::any_of(module.functions, [](const Function* each) { return anyInst(each->body, isEffect); });
}

}  // namespace shadeport::tess
