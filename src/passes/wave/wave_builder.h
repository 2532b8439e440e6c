#pragma once

#include <string>

#include "ir/builder.h"
#include "ir/walk.h"
#include "passes/helpers.h"
#include "passes/wave/waves.h"

namespace shadeport::passes {

/// What lowerWaves keeps while it runs.
struct WaveContext {
  WaveTarget target;
  Helpers helpers;
  /// Shuffles known to read active lanes only, and ballots that are the target's own.
  ir::SideTable<bool> isSettled;
};

/// Emits wave operations for one set of active lanes. A set of lanes is a u32 on CUDA, and a ballot elsewhere.
class WaveBuilder {
 public:
  /// `mask` is null but on CUDA.
  WaveBuilder(WaveContext& context, const ir::Builder& builder, ir::Inst* mask)
      : b(builder), context_(&context), mask_(mask) {}

  ir::Builder b;

  WaveBuilder in(ir::Body& body) const { return {*context_, b.in(body), mask_}; }
  bool targets(WaveTarget target) const { return context_->target == target; }
  bool isFull() const { return mask_ == b.u32(kFullMask); }
  ir::Inst* mask() const { return mask_; }

  ir::Inst* op(ir::Op op, ir::Operands operands, std::vector<uint32_t> literals = {});
  /// The same, for an instruction that needs no more care.
  ir::Inst* settled(ir::Op op, ir::Operands operands);
  bool isSettled(const ir::Inst* inst) const { return context_->isSettled.get(inst); }

  using HelperBody = std::function<ir::Inst*(WaveBuilder&, const ir::Operands&)>;
  /// As Helpers::call. The helper gets the mask too, unless that is full.
  ir::Inst* call(const std::string& signature, ir::Operands arguments, const HelperBody& body);

  ir::Inst* lane() { return b.builtin(ir::Builtin::LaneIndex); }
  ir::Inst* laneCount() { return b.builtin(ir::Builtin::LaneCount); }
  ir::Inst* activeLanes() { return mask_ != nullptr ? mask_ : op(ir::Op::WaveBallot, {b.boolean(true)}); }
  /// The lanes up to but without `count`, which is at most the wave's width.
  ir::Inst* lanesBelow(ir::Inst* count);
  ir::Inst* lanesBeforeThis();
  ir::Inst* isEmpty(ir::Inst* lanes);
  ir::Inst* highestOf(ir::Inst* lanes);
  ir::Inst* fromBallot(ir::Inst* ballot) { return targets(WaveTarget::Cuda) ? b.extract(ballot, 0) : ballot; }
  ir::Inst* toBallot(ir::Inst* lanes);

 private:
  WaveContext* context_;
  ir::Inst* mask_;
};

// Each gives null for an instruction that the target has, or that is not of its kind. `in` is without the mask.
ir::Inst* lowerReduction(WaveBuilder& wave, const ir::Inst* inst, const ir::Operands& in);
ir::Inst* lowerBallotQuery(WaveBuilder& wave, const ir::Inst* inst);

}  // namespace shadeport::passes
