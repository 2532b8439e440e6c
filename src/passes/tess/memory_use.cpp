#include "passes/tess/memory_use.h"

#include <algorithm>

#include "ir/walk.h"
#include "passes/tess/forward.h"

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

/// For stable values.
bool areEqual(const Inst* a, const Inst* b) {
  if (a == b || a->op <= Op::Parameter || a->isSpecialized() || a->is(Op::PointerAt)) return a == b;
  return a->op == b->op && a->type == b->type && a->literals == b->literals &&
         std::ranges::equal(a->operands, b->operands, areEqual);
}

/// What a stable integer grows by from one id to the next, if that is a constant.
std::optional<uint32_t> stepOf(const Inst* value, const Inst* id) {
  if (value == id) return 1;
  const auto isLevel = [&](const Inst* operand) { return stepOf(operand, id) == 0U; };
  if (value->is(Op::Builtin) && value->literalAs<Builtin>(0) < Builtin::InvocationId) return std::nullopt;
  if (std::ranges::all_of(value->operands, isLevel)) return 0;
  if (!value->type->isScalar() || !value->type->holdsIntegers() || value->type->bits != 32) return std::nullopt;
  const std::optional<uint32_t> first = stepOf(value->operands[0], id);
  const std::optional<uint32_t> last = stepOf(value->operands.back(), id);
  if (!first || !last) return std::nullopt;
  if (value->is(Op::Bitcast)) return first;
  if (value->is(Op::Add) || value->is(Op::Sub)) return value->is(Op::Add) ? *first + *last : *first - *last;
  const Inst* factor = value->operands[*first == 0 ? 0 : value->operands.size() - 1];
  if (!value->is(Op::Mul) || !factor->is(Op::Constant)) return std::nullopt;
  return (*first + *last) * static_cast<uint32_t>(factor->bits);
}

}  // namespace

bool useOneOwnPlace(const Inst* a, const Inst* b, const Inst* id) {
  // With a step that has one of these bits, no two of 32 ids wrap around to one index.
  constexpr uint32_t kLowBits = (1U << 27) - 1;
  const auto isInBuffer = [](const Inst* user) {
    return !user->is(Op::Print) && user->operands[0]->type->space == Space::Storage;
  };
  if (!isInBuffer(a) || !isInBuffer(b) || rootOf(a->operands[0]) != rootOf(b->operands[0])) return false;
  const Operands first = pathOf(a->operands[0]);
  const Operands second = pathOf(b->operands[0]);
  for (size_t i = 0; i < std::min(first.size(), second.size()); ++i) {
    const bool isSame = isStable(first[i], false) && areEqual(first[i], second[i]);
    if (isSame && (stepOf(first[i], id).value_or(0) & kLowBits) != 0) return true;
  }
  return false;
}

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
