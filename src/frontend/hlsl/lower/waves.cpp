#include "frontend/hlsl/lower/emitter.h"

namespace shadeport::hlsl::lower {
namespace {

using enum Intrinsic;

/// One wave intrinsic. It works over the active lanes, or over those of them that a mask or a partition names.
class WaveCall {
 public:
  WaveCall(Emitter& e, const IntrinsicCall& call)
      : e_(e), b_(e.b), id_(call.id), type_(call.expr.type), operands_(call.operands) {
    if (call.expr.intrinsic->takesMask()) {
      mask_ = operands_.front().inst;
      operands_.erase(operands_.begin());
    } else if (call.expr.intrinsic->name.starts_with("WaveMulti")) {
      partition_ = operands_.back().inst;
      operands_.pop_back();
    }
  }

  Inst* lower() {
    switch (id_) {
      case WaveLaneIndex: return b_.builtin(ir::Builtin::LaneIndex);
      case WaveLaneCount: return b_.builtin(ir::Builtin::LaneCount);
      case WaveIndex: return b_.builtin(ir::Builtin::WaveIndex);
      case WaveCount: return b_.builtin(ir::Builtin::WaveCount);
      case WaveActiveMask: return b_.extract(ballot(b_.boolean(true)), 0);
      case WaveIsFirstLane: return isFirstLane();
      case WaveAnyTrue: return mask_ ? test(Op::Ne, masked(ballot(value()))) : b_.op(Op::WaveAny, {value()});
      case WaveAllTrue: return mask_ ? test(Op::Eq, masked(ballot(b_.invert(value())))) : b_.op(Op::WaveAll, {value()});
      case WaveBallot: return masked(ballot(value()));
      case WaveMatch: return masked(match());
      case WaveCountBits: return countBits(ir::Scan::Whole);
      case WavePrefixCountBits: return countBits(ir::Scan::Exclusive);
      case WaveAllEqual: return mask_ ? allEqualInMask() : byRow();
      case QuadAny: return quadVote(Op::Or);
      case QuadAll: return quadVote(Op::And);
      default: return byRow();
    }
  }

 private:
  Inst* value() const { return operands_.front().inst; }
  Inst* ballot(Inst* condition) { return b_.op(Op::WaveBallot, {condition}); }
  Inst* masked(Inst* lanes) { return mask_ != nullptr ? b_.bitAnd(b_.extract(lanes, 0), mask_) : lanes; }
  Inst* test(Op comparison, Inst* word) { return b_.op(comparison, {word, b_.u32(0)}); }
  Inst* firstLane() { return b_.op(Op::FindLsb, {masked(ballot(b_.boolean(true)))}); }

  Inst* partition() {
    if (mask_ == nullptr || partition_ != nullptr) return partition_;
    Inst* zero = b_.u32(0);
    return partition_ = b_.construct(b_.types().vector(zero->type, 4), {mask_, zero, zero, zero});
  }

  Inst* isFirstLane() {
    return mask_ != nullptr ? b_.op(Op::Eq, {firstLane(), b_.builtin(ir::Builtin::LaneIndex)})
                            : b_.op(Op::WaveElect, {});
  }

  Inst* match() {
    const Place& operand = operands_.front();
    Inst* lanes = nullptr;
    for (uint32_t i = 0; i < operand.type->rows; ++i) {
      Inst* same = b_.op(Op::WaveMatch, {rowOf(e_, operand.inst, operand.type, i)});
      lanes = lanes == nullptr ? same : b_.bitAnd(lanes, same);
    }
    return lanes;
  }

  Inst* allEqualInMask() {
    Inst* active = masked(ballot(b_.boolean(true)));
    return b_.op(Op::Eq, {masked(match()), active});
  }

  Inst* countBits(ir::Scan scan) {
    Inst* lanes = ballot(value());
    if (partition() != nullptr) lanes = b_.bitAnd(lanes, partition());
    return b_.op(Op::BallotCount, {lanes}, {static_cast<uint32_t>(scan)});
  }

  Inst* quadVote(Op combine) {
    Inst* pair = b_.op(combine, {value(), b_.op(Op::QuadSwap, {value()}, {1})});
    return b_.op(combine, {pair, b_.op(Op::QuadSwap, {pair}, {2})});
  }

  Inst* reduce(Inst* row) {
    const bool isPrefix = id_ >= WavePrefixSum;
    const uint32_t combiner = static_cast<uint32_t>(id_) - static_cast<uint32_t>(isPrefix ? WavePrefixSum : WaveSum);
    ir::Operands operands = {row};
    if (partition() != nullptr) operands.push_back(partition());
    return b_.op(Op::WaveReduce, operands,
                 {combiner, static_cast<uint32_t>(isPrefix ? ir::Scan::Exclusive : ir::Scan::Whole), 0});
  }

  Inst* byRow() {
    return mapRows(e_, type_, operands_, [&](const ir::Operands& row) {
      switch (id_) {
        case WaveAllEqual:
          return mapComponents(e_, row, [&](const ir::Operands& x) { return b_.op(Op::WaveAllEqual, x); });
        case WaveReadLaneFirst:
          return mask_ ? b_.op(Op::WaveShuffle, {row[0], firstLane()}) : b_.op(Op::WaveBroadcastFirst, row);
        case WaveReadLaneAt: return b_.op(Op::WaveShuffle, row);
        case QuadReadLaneAt: return b_.op(Op::QuadBroadcast, row);
        case QuadReadAcrossX: return b_.op(Op::QuadSwap, row, {1});
        case QuadReadAcrossY: return b_.op(Op::QuadSwap, row, {2});
        case QuadReadAcrossDiagonal: return b_.op(Op::QuadSwap, row, {3});
        default: return reduce(row[0]);
      }
    });
  }

  Emitter& e_;
  ir::Builder& b_;
  Intrinsic id_;
  const Type* type_;
  std::vector<Place> operands_;
  Inst* mask_ = nullptr;
  Inst* partition_ = nullptr;
};

}  // namespace

Inst* lowerWave(Emitter& e, const IntrinsicCall& call) { return WaveCall(e, call).lower(); }

}  // namespace shadeport::hlsl::lower
