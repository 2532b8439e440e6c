#include <algorithm>

#include "spirv/writer/emitter.h"
#include "support/diagnostics.h"

namespace shadeport::spirv::writer {
namespace {

using namespace ir;

#define OP(name) spv::Op::OpGroupNonUniform##name
#define CAPABILITY(name) spv::Capability::GroupNonUniform##name

constexpr ByScalar<Combiner, spv::Op> kReductions[] = {
    {Combiner::Add, OP(FAdd), OP(IAdd), OP(IAdd)},
    {Combiner::Mul, OP(FMul), OP(IMul), OP(IMul)},
    {Combiner::Min, OP(FMin), OP(SMin), OP(UMin)},
    {Combiner::Max, OP(FMax), OP(SMax), OP(UMax)},
    {Combiner::And, spv::Op::OpNop, OP(BitwiseAnd), OP(BitwiseAnd), OP(LogicalAnd)},
    {Combiner::Or, spv::Op::OpNop, OP(BitwiseOr), OP(BitwiseOr), OP(LogicalOr)},
    {Combiner::Xor, spv::Op::OpNop, OP(BitwiseXor), OP(BitwiseXor), OP(LogicalXor)},
};

/// An operation whose operands are the same in SPIR-V.
struct Direct {
  Op op;
  spv::Op instruction;
  spv::Capability capability;
};

constexpr Direct kDirect[] = {
    {Op::WaveElect, OP(Elect), spv::Capability::GroupNonUniform},
    {Op::WaveAll, OP(All), CAPABILITY(Vote)},
    {Op::WaveAny, OP(Any), CAPABILITY(Vote)},
    {Op::WaveAllEqual, OP(AllEqual), CAPABILITY(Vote)},
    {Op::WaveBallot, OP(Ballot), CAPABILITY(Ballot)},
    {Op::WaveBroadcastFirst, OP(BroadcastFirst), CAPABILITY(Ballot)},
    {Op::WaveBroadcast, OP(Broadcast), CAPABILITY(Ballot)},
    {Op::WaveShuffle, OP(Shuffle), CAPABILITY(Shuffle)},
    {Op::WaveShuffleXor, OP(ShuffleXor), CAPABILITY(Shuffle)},
    {Op::WaveShuffleUp, OP(ShuffleUp), CAPABILITY(ShuffleRelative)},
    {Op::WaveShuffleDown, OP(ShuffleDown), CAPABILITY(ShuffleRelative)},
    {Op::QuadBroadcast, OP(QuadBroadcast), CAPABILITY(Quad)},
    {Op::BallotBit, OP(BallotBitExtract), CAPABILITY(Ballot)},
    {Op::BallotFindLsb, OP(BallotFindLSB), CAPABILITY(Ballot)},
    {Op::BallotFindMsb, OP(BallotFindMSB), CAPABILITY(Ballot)},
};

/// By Scan.
constexpr std::array kScans = {spv::GroupOperation::Reduce, spv::GroupOperation::InclusiveScan,
                               spv::GroupOperation::ExclusiveScan};

}  // namespace

Id Emitter::waveValue(spv::Op op, spv::Capability capability, const Words& operands) {
  binary_.require(spv::Capability::GroupNonUniform);
  binary_.require(capability);
  return value(op, inst_->type, Words{declarations_.scope(spv::Scope::Subgroup)} + operands);
}

Id Emitter::emitWaveReduce() {
  const spv::Op op = lookUp(kReductions, inst_->literalAs<Combiner>(0), inst_->type);
  const uint32_t cluster = inst_->literals[2];
  if (op == spv::Op::OpNop || operands().size() != 1 || (cluster != 0 && inst_->literalAs<Scan>(1) != Scan::Whole)) {
    throw InternalError("SPIR-V has no such reduction of " + toString(inst_->type));
  }
  if (cluster == 0) return waveValue(op, CAPABILITY(Arithmetic), {word(kScans[inst_->literals[1]]), operand(0)});
  return waveValue(op, CAPABILITY(Clustered),
                   {word(spv::GroupOperation::ClusteredReduce), operand(0), declarations_.u32(cluster)});
}

Id Emitter::emitWave() {
  const Words& literals = inst_->literals;
  switch (inst_->op) {
    case Op::WaveReduce: return emitWaveReduce();
    case Op::QuadSwap:
      return waveValue(OP(QuadSwap), CAPABILITY(Quad), {operand(0), declarations_.u32(literals[0] - 1)});
    case Op::BallotCount:
      return waveValue(OP(BallotBitCount), CAPABILITY(Ballot), {word(kScans[literals[0]]), operand(0)});
    case Op::WaveRotate:
      binary_.requireExtension("SPV_KHR_subgroup_rotate");
      return waveValue(OP(RotateKHR), CAPABILITY(RotateKHR),
                       operands() + (literals[0] == 0 ? Words{} : Words{declarations_.u32(literals[0])}));
    default: break;
  }
  const Direct* direct = std::ranges::find(kDirect, inst_->op, &Direct::op);
  if (direct == std::end(kDirect)) throw InternalError("SPIR-V cannot hold " + std::string(info(inst_->op).name));
  return waveValue(direct->instruction, direct->capability, operands());
}

}  // namespace shadeport::spirv::writer
