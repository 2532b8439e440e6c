#include <fmt/format.h>

#include <algorithm>
#include <bit>

#include "ir/walk.h"
#include "passes/portability/portability.h"

namespace shadeport::passes {
namespace {

using namespace ir;

/// Vulkan and Direct3D allow every power of two between these.
constexpr uint32_t kFewestLanes = 4;
constexpr uint32_t kMostLanes = 128;

/// Looks through casts, and from a variable to the value that it starts with.
const Inst* origin(const Inst* value) {
  if (value->is(Op::Bitcast) || value->is(Op::Convert)) return origin(value->operands[0]);
  const Inst* root = value->is(Op::Load) ? rootOf(value->operands[0]) : value;
  return root->is(Op::Var) && !root->operands.empty() ? origin(root->operands[0]) : value;
}

bool isThreadIndex(const Inst* value) {
  value = origin(value);
  if (value->is(Op::Extract)) return isThreadIndex(value->operands[0]);
  if (!value->is(Op::Builtin)) return false;
  const auto builtin = value->literalAs<Builtin>(0);
  return builtin == Builtin::LocalInvocationIndex || builtin == Builtin::LocalInvocationId;
}

std::optional<AssumedWaveSize> reachesFarLane(const Inst* inst) {
  const bool isCluster = inst->is(Op::WaveReduce) && inst->literals[2] > kFewestLanes;
  if (isCluster) {
    return AssumedWaveSize{inst->location, fmt::format("this combines clusters of {} lanes", inst->literals[2]),
                           inst->literals[2], kMostLanes};
  }
  if (inst->op < Op::WaveBroadcast || inst->op > Op::WaveShuffleXor) return std::nullopt;
  const Inst* lane = origin(inst->operands[1]);
  if (!lane->is(Op::Constant) || lane->bits < kFewestLanes || lane->bits >= kMostLanes) return std::nullopt;
  return AssumedWaveSize{
      inst->location,
      fmt::format("this reads {} {}", inst->is(Op::WaveShuffleXor) ? "across a distance of" : "lane", lane->bits),
      std::bit_ceil(static_cast<uint32_t>(lane->bits) + 1), kMostLanes};
}

std::optional<AssumedWaveSize> splitsIndexByConstant(const Inst* inst) {
  const bool divides = inst->is(Op::Div) || inst->is(Op::Rem) || inst->is(Op::Mod);
  if (!(divides || inst->is(Op::Shr) || inst->is(Op::And)) || !inst->operands[1]->is(Op::Constant)) return std::nullopt;
  const uint64_t constant = inst->operands[1]->bits;
  const uint64_t lanes = divides ? constant : inst->is(Op::And) ? constant + 1 : uint64_t{1} << (constant % 64);
  if ((lanes != 32 && lanes != 64) || !isThreadIndex(inst->operands[0])) return std::nullopt;
  const auto size = static_cast<uint32_t>(lanes);
  return AssumedWaveSize{inst->location, fmt::format("this splits the thread's index into runs of {}", lanes), size,
                         size};
}

/// A ballot whose every use takes its first word.
std::optional<AssumedWaveSize> dropsHighLanes(const Module& module) {
  SideTable<bool> isUsedWhole;
  std::vector<const Inst*> ballots;
  forEachInst(module, [&](const Inst* inst) {
    if (inst->is(Op::WaveBallot)) ballots.push_back(inst);
    if (inst->is(Op::Var) || inst->is(Op::Access)) return;
    for (const Inst* operand : inst->operands) {
      const bool takesFirst =
          inst->is(Op::Extract)
              ? inst->literals[0] == 0
              : operand->is(Op::Access) && operand->operands[1]->is(Op::Constant) && operand->operands[1]->bits == 0;
      const bool copies = inst->is(Op::Load) && operand->is(Op::Var);
      const bool isPartOfVariable = operand->is(Op::Load) && operand->operands[0]->is(Op::Access);
      if (!takesFirst && !copies && !isPartOfVariable) isUsedWhole[origin(rootOf(operand))] = true;
    }
  });
  for (const Inst* ballot : ballots) {
    if (!isUsedWhole.get(ballot))
      return AssumedWaveSize{ballot->location, "only the first word of this ballot is used", kFewestLanes, 32};
  }
  return std::nullopt;
}

}  // namespace

std::optional<AssumedWaveSize> findAssumedWaveSize(const Module& module) {
  bool usesWaves = false;
  bool asksForSize = false;
  std::optional<AssumedWaveSize> found;
  forEachInst(module, [&](const Inst* inst) {
    usesWaves = usesWaves || (inst->op >= Op::WaveElect && inst->op <= Op::WaveReduce);
    asksForSize = asksForSize || (inst->is(Op::Builtin) && inst->literalAs<Builtin>(0) == Builtin::LaneCount);
    if (!found) found = reachesFarLane(inst);
    if (!found) found = splitsIndexByConstant(inst);
  });
  if (!usesWaves || asksForSize) return std::nullopt;
  return found ? found : dropsHighLanes(module);
}

}  // namespace shadeport::passes
