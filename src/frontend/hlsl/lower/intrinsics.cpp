#include <algorithm>

#include "frontend/hlsl/lower/emitter.h"

namespace shadeport::hlsl::lower {
namespace {

Inst* lowerDirect(Emitter& e, const IntrinsicCall& call) {
  const Op op = call.expr.intrinsic->direct;
  const Type* type = call.expr.type;
  if (op == Op::Select) requireSameType(e, call.value(1)->type, call.value(2));
  return mapRows(e, type, call.operands, [&](const ir::Operands& row) {
    // As Min and Max it folds, and has Direct3D's meaning where the bounds cross.
    if (op == Op::Clamp && std::ranges::all_of(row, [](const Inst* value) { return value->is(Op::Constant); })) {
      return e.b.op(Op::Min, {e.b.op(Op::Max, {row[0], row[1]}), row[2]});
    }
    return e.b.op(op, row);
  });
}

Inst* lowerSynchronisation(Emitter& e, Intrinsic id) {
  constexpr uint32_t kDevice = ir::kFenceBuffers | ir::kFenceImages;
  constexpr uint32_t kAll = kDevice | ir::kFenceWorkgroup;
  const auto fence = [&](uint32_t fences, ir::Scope scope) {
    return e.b.op(Op::Fence, {}, {fences, static_cast<uint32_t>(scope)});
  };
  switch (id) {
    case Intrinsic::GroupFence: return fence(ir::kFenceWorkgroup, ir::Scope::Workgroup);
    case Intrinsic::DeviceFence: return fence(kDevice, ir::Scope::Device);
    case Intrinsic::AllFence: return fence(kAll, ir::Scope::Device);
    case Intrinsic::GroupBarrier: return e.b.op(Op::Barrier, {}, {ir::kFenceWorkgroup});
    case Intrinsic::DeviceBarrier: return e.b.op(Op::Barrier, {}, {kDevice});
    case Intrinsic::AllBarrier: return e.b.op(Op::Barrier, {}, {kAll});
    case Intrinsic::GroupWaveBarrier: return e.b.op(Op::WaveBarrier, {}, {ir::kFenceWorkgroup});
    default: return e.b.op(Op::WaveBarrier, {}, {kAll});
  }
}

Inst* atomicPointer(Emitter& e, const Place& target) {
  if (target.is(Place::Kind::Texel)) {
    // An image that was copied into a variable has no pointer until the writer has traced it to its global.
    const bool isGlobal = target.base->is(Place::Kind::Descriptor);
    Inst* image = isGlobal ? resourcePointer(e, *target.base) : load(e, *target.base);
    const ir::Type* texel = (isGlobal ? image->pointee() : image->type)->element;
    ir::Operands operands = target.indices;
    operands.insert(operands.begin(), image);
    if (target.base->type->resource->multisampled && operands.size() == 2) operands.push_back(e.b.u32(0));
    return e.b.emit(Op::ImageTexel, e.irTypes().pointer(ir::Space::Texel, texel), operands);
  }
  const bool isShared = target.is(Place::Kind::Pointer) && (target.inst->type->space == ir::Space::Workgroup ||
                                                            target.inst->type->space == ir::Space::Storage);
  if (!isShared) fail(e.position(), "the target of an atomic operation must be groupshared or in a writable resource");
  return target.inst;
}

Inst* lowerAtomic(Emitter& e, const IntrinsicCall& call) {
  static constexpr Op kOperations[] = {Op::AtomicAdd, Op::AtomicMin, Op::AtomicMax,      Op::AtomicAnd,
                                       Op::AtomicOr,  Op::AtomicXor, Op::AtomicExchange, Op::AtomicCompareExchange};
  ir::Operands operands = {atomicPointer(e, call.operands[0])};
  // A byte-address buffer holds integers, so a float goes by its bits.
  const bool goesByBits = call.value(1)->type->holdsFloats() && !operands[0]->pointee()->holdsFloats();
  for (size_t i = 1; i < call.expr.index; ++i) {
    operands.push_back(goesByBits ? e.b.bitcast(ir::TypeKind::Uint, call.value(i)) : call.value(i));
  }
  Inst* old = e.b.op(kOperations[static_cast<size_t>(call.id) - static_cast<size_t>(Intrinsic::AtomicAdd)], operands);
  if (call.expr.workType != nullptr)
    storeConverted(e, call.operands.back(), e.b.bitcast(call.value(1)->type, old), call.expr.workType);
  return nullptr;
}

Inst* lowerPrintf(Emitter& e, const IntrinsicCall& call) {
  ir::Operands values;
  for (const Place& operand : call.operands) {
    const ir::Type* type = operand.inst->type;
    const ir::TypeKind kind = type->holdsBools() ? ir::TypeKind::Uint : type->scalar()->kind;
    const ir::Type* scalar = e.irTypes().number(kind, std::max<uint32_t>(type->scalar()->bits, 32));
    values.push_back(e.b.convert(e.irTypes().withScalar(type, scalar), operand.inst));
  }
  std::vector<std::string>& formats = e.unit.module.printFormats;
  formats.push_back(e.unit.program.strings.at(static_cast<size_t>(call.expr.number.integer)));
  e.b.emit(Op::Print, e.irTypes().voidType(), std::move(values), {static_cast<uint32_t>(formats.size() - 1)});
  return nullptr;
}

Inst* lowerReadClock(Emitter& e, const IntrinsicCall& call) {
  const bool isDevice = call.value(0) == e.b.u32(1);
  if (!isDevice && call.value(0) != e.b.u32(3))
    fail(e.position(), "'ReadClock' takes vk::DeviceScope or vk::SubgroupScope");
  return e.b.emit(Op::ReadClock, irType(e.unit, call.expr.type), {},
                  {static_cast<uint32_t>(isDevice ? ir::Scope::Device : ir::Scope::Wave)});
}

Inst* lowerNonUniformIndex(Emitter& e, const IntrinsicCall& call) {
  (e.nonUniformIndex != nullptr ? *e.nonUniformIndex : e.unit.nonUniformIndexEscapes) = true;
  return call.value(0);
}

}  // namespace

Inst* lowerIntrinsic(Emitter& e, const Expr& expr) {
  IntrinsicCall call{expr, expr.intrinsic->id};
  for (size_t i = 0; i < expr.operands.size(); ++i) {
    const Expr& operand = *expr.operands[i];
    const bool isPlace = i >= expr.index || (i == 0 && call.id >= Intrinsic::AtomicAdd);
    call.operands.push_back(isPlace ? lowerPlace(e, operand) : valuePlace(operand.type, lowerValue(e, operand)));
  }
  if (call.id == Intrinsic::Direct) return lowerDirect(e, call);
  if (call.id <= Intrinsic::SplitDouble) return lowerByComponent(e, call);
  if (call.id <= Intrinsic::PackClampUnsigned) return lowerOnWhole(e, call);
  if (call.id == Intrinsic::NonUniformIndex) return lowerNonUniformIndex(e, call);
  if (call.id == Intrinsic::IsHelperLane) return e.b.boolean(false);
  if (call.id == Intrinsic::Printf) return lowerPrintf(e, call);
  if (call.id == Intrinsic::ReadClock) return lowerReadClock(e, call);
  if (call.id <= Intrinsic::StoreAtAddress) return lowerAtAddress(e, call);
  if (call.id <= Intrinsic::AllWaveBarrier) return lowerSynchronisation(e, call.id);
  if (call.id <= Intrinsic::WavePrefixXor) return lowerWave(e, call);
  if (isAtomic(call.id)) return lowerAtomic(e, call);
  return call.id <= Intrinsic::StoreBytes ? lowerBufferMethod(e, call) : lowerImageMethod(e, call);
}

}  // namespace shadeport::hlsl::lower
