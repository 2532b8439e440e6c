#include <algorithm>
#include <bit>

#include "spirv/reader/operations.h"

namespace shadeport::spirv {
namespace {

using enum spv::Op;
using ir::Combiner;
using ir::Inst;
using ir::Op;
using ir::Scan;
using ir::TypeKind;

/// A value, and for some a lane number. The newer opcodes have a scope before them.
struct Direct {
  spv::Op from;
  Op to;
  size_t firstOperand = 1;
};

constexpr Direct kDirect[] = {
    {OpGroupNonUniformElect, Op::WaveElect},
    {OpGroupNonUniformAll, Op::WaveAll},
    {OpGroupNonUniformAny, Op::WaveAny},
    {OpGroupNonUniformAllEqual, Op::WaveAllEqual},
    {OpGroupNonUniformBallot, Op::WaveBallot},
    {OpGroupNonUniformBroadcast, Op::WaveBroadcast},
    {OpGroupNonUniformBroadcastFirst, Op::WaveBroadcastFirst},
    {OpGroupNonUniformShuffle, Op::WaveShuffle},
    {OpGroupNonUniformShuffleXor, Op::WaveShuffleXor},
    {OpGroupNonUniformShuffleUp, Op::WaveShuffleUp},
    {OpGroupNonUniformShuffleDown, Op::WaveShuffleDown},
    {OpGroupNonUniformQuadBroadcast, Op::QuadBroadcast},
    {OpGroupNonUniformBallotBitExtract, Op::BallotBit},
    {OpGroupNonUniformBallotFindLSB, Op::BallotFindLsb},
    {OpGroupNonUniformBallotFindMSB, Op::BallotFindMsb},
    {OpGroupNonUniformPartitionNV, Op::WaveMatch, 0},
    {OpSubgroupAllKHR, Op::WaveAll, 0},
    {OpSubgroupAnyKHR, Op::WaveAny, 0},
    {OpSubgroupAllEqualKHR, Op::WaveAllEqual, 0},
    {OpSubgroupBallotKHR, Op::WaveBallot, 0},
    {OpSubgroupFirstInvocationKHR, Op::WaveBroadcastFirst, 0},
    {OpSubgroupReadInvocationKHR, Op::WaveBroadcast, 0},
};

struct Reduction {
  spv::Op from;
  Combiner combiner;
  TypeKind value = TypeKind::Void;
};

// Sums and products wrap, so they are taken on unsigned integers.
constexpr Reduction kReductions[] = {
    {OpGroupNonUniformIAdd, Combiner::Add, TypeKind::Uint},
    {OpGroupNonUniformFAdd, Combiner::Add},
    {OpGroupNonUniformIMul, Combiner::Mul, TypeKind::Uint},
    {OpGroupNonUniformFMul, Combiner::Mul},
    {OpGroupNonUniformSMin, Combiner::Min, TypeKind::Int},
    {OpGroupNonUniformUMin, Combiner::Min, TypeKind::Uint},
    {OpGroupNonUniformFMin, Combiner::Min},
    {OpGroupNonUniformSMax, Combiner::Max, TypeKind::Int},
    {OpGroupNonUniformUMax, Combiner::Max, TypeKind::Uint},
    {OpGroupNonUniformFMax, Combiner::Max},
    {OpGroupNonUniformBitwiseAnd, Combiner::And, TypeKind::Uint},
    {OpGroupNonUniformBitwiseOr, Combiner::Or, TypeKind::Uint},
    {OpGroupNonUniformBitwiseXor, Combiner::Xor, TypeKind::Uint},
    {OpGroupNonUniformLogicalAnd, Combiner::And},
    {OpGroupNonUniformLogicalOr, Combiner::Or},
    {OpGroupNonUniformLogicalXor, Combiner::Xor},
    {OpGroupIAdd, Combiner::Add, TypeKind::Uint},
    {OpGroupFAdd, Combiner::Add},
    {OpGroupSMin, Combiner::Min, TypeKind::Int},
    {OpGroupUMin, Combiner::Min, TypeKind::Uint},
    {OpGroupFMin, Combiner::Min},
    {OpGroupSMax, Combiner::Max, TypeKind::Int},
    {OpGroupUMax, Combiner::Max, TypeKind::Uint},
    {OpGroupFMax, Combiner::Max},
    {OpGroupIAddNonUniformAMD, Combiner::Add, TypeKind::Uint},
    {OpGroupFAddNonUniformAMD, Combiner::Add},
    {OpGroupSMinNonUniformAMD, Combiner::Min, TypeKind::Int},
    {OpGroupUMinNonUniformAMD, Combiner::Min, TypeKind::Uint},
    {OpGroupFMinNonUniformAMD, Combiner::Min},
    {OpGroupSMaxNonUniformAMD, Combiner::Max, TypeKind::Int},
    {OpGroupUMaxNonUniformAMD, Combiner::Max, TypeKind::Uint},
    {OpGroupFMaxNonUniformAMD, Combiner::Max},
};

Inst* direct(Translation& t, const Direct& row) {
  ir::Operands operands = t.valuesAs(TypeKind::Void, row.firstOperand);
  if (operands.size() == 2) operands[1] = t.b.convert(t.b.types().u32(), operands[1]);
  return t.b.convert(t.type, t.b.op(row.to, std::move(operands)));
}

uint32_t clusterSize(Translation& t, size_t operand) {
  const uint32_t size = operand < t.inst.operands.size() ? t.constant(operand) : 0;
  if (!std::has_single_bit(size)) refuse(t.b.location, "a cluster size that is not a power of two");
  return size;
}

Inst* reduce(Translation& t, Combiner combiner, ir::Operands operands, Scan scan, uint32_t cluster) {
  if (cluster == 1) return operands[0];
  return t.b.op(Op::WaveReduce, std::move(operands),
                {static_cast<uint32_t>(combiner), static_cast<uint32_t>(scan), cluster});
}

Inst* reduction(Translation& t, const Reduction& row) {
  constexpr auto kFirstPartitioned = static_cast<uint32_t>(spv::GroupOperation::PartitionedReduceNV);
  if (static_cast<spv::Scope>(t.constant(0)) != spv::Scope::Subgroup) {
    refuse(t.b.location, nameOf(t.inst.op) + " over more than a subgroup");
  }
  const uint32_t operation = t.inst.operands[1];
  ir::Operands operands = {row.value == TypeKind::Void ? t.value(2) : t.b.bitcast(row.value, t.value(2))};
  if (operation == static_cast<uint32_t>(spv::GroupOperation::ClusteredReduce)) {
    return t.asResult(reduce(t, row.combiner, operands, Scan::Whole, clusterSize(t, 3)));
  }
  if (operation >= kFirstPartitioned && t.inst.operands.size() < 4) refuse(t.b.location, "a partition with no ballot");
  if (operation >= kFirstPartitioned) operands.push_back(t.b.bitcast(TypeKind::Uint, t.value(3)));
  return t.asResult(reduce(t, row.combiner, operands, static_cast<Scan>(operation % kFirstPartitioned), 0));
}

}  // namespace

Inst* translateWaveOperation(Translation& t) {
  const spv::Op op = t.inst.op;
  if (const auto* row = std::ranges::find(kDirect, op, &Direct::from); row != std::end(kDirect)) return direct(t, *row);
  if (const auto* row = std::ranges::find(kReductions, op, &Reduction::from); row != std::end(kReductions)) {
    return reduction(t, *row);
  }
  if (op == kOpQuadAll || op == kOpQuadAny) {
    return reduce(t, op == kOpQuadAll ? Combiner::And : Combiner::Or, {t.value(0)}, Scan::Whole, 4);
  }
  ir::Builder& b = t.b;
  switch (op) {
    case OpGroupNonUniformInverseBallot: return b.op(Op::BallotBit, {t.value(1), b.builtin(ir::Builtin::LaneIndex)});
    case OpGroupNonUniformBallotBitCount:
      return b.convert(t.type, b.op(Op::BallotCount, {t.value(2)}, {t.inst.operands[1]}));
    case OpGroupNonUniformQuadSwap:
      if (t.constant(2) > 2) refuse(b.location, "a quad swap in a direction other than 0, 1 and 2");
      return b.op(Op::QuadSwap, {t.value(1)}, {t.constant(2) + 1});
    case OpGroupNonUniformRotateKHR:
      return b.op(Op::WaveRotate, {t.value(1), t.count(2)}, {t.inst.operands.size() > 3 ? clusterSize(t, 3) : 0});
    default: return nullptr;
  }
}

}  // namespace shadeport::spirv
