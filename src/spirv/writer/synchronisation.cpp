#include <fmt/format.h>

#include "spirv/writer/emitter.h"
#include "support/diagnostics.h"

namespace shadeport::spirv::writer {
namespace {

using namespace ir;

spv::Op integerAtomic(Op op, bool isSigned) {
  switch (op) {
    case Op::AtomicLoad: return spv::Op::OpAtomicLoad;
    case Op::AtomicStore: return spv::Op::OpAtomicStore;
    case Op::AtomicAdd: return spv::Op::OpAtomicIAdd;
    case Op::AtomicSub: return spv::Op::OpAtomicISub;
    case Op::AtomicMin: return isSigned ? spv::Op::OpAtomicSMin : spv::Op::OpAtomicUMin;
    case Op::AtomicMax: return isSigned ? spv::Op::OpAtomicSMax : spv::Op::OpAtomicUMax;
    case Op::AtomicAnd: return spv::Op::OpAtomicAnd;
    case Op::AtomicOr: return spv::Op::OpAtomicOr;
    case Op::AtomicXor: return spv::Op::OpAtomicXor;
    case Op::AtomicExchange: return spv::Op::OpAtomicExchange;
    default: return spv::Op::OpAtomicCompareExchange;
  }
}

bool movesBits(Op op) { return op == Op::AtomicLoad || op == Op::AtomicStore || op == Op::AtomicExchange; }

void requireExpressible(const Inst* atomic) {
  const Type* pointer = atomic->operands[0]->type;
  if (pointer->space != Space::Storage && pointer->space != Space::Workgroup && pointer->space != Space::Texel) {
    throw CompileError(
        atomic->location,
        "an atomic operation needs memory that threads share: a writable buffer or image, or a groupshared variable");
  }
  const bool floatMemory = pointer->element->holdsFloats();
  const bool floatValue = atomic->operands.back()->type->holdsFloats();
  if (atomic->is(Op::AtomicCompareExchange) ? floatMemory : !movesBits(atomic->op) && floatMemory != floatValue) {
    throw CompileError(atomic->location, fmt::format("SPIR-V has no {} of this kind on {} memory",
                                                     info(atomic->op).name, toString(pointer->element)));
  }
}

uint32_t semanticsOf(uint32_t fences) {
  uint32_t memory = 0;
  if ((fences & kFenceWorkgroup) != 0) memory |= word(spv::MemorySemanticsMask::WorkgroupMemory);
  if ((fences & kFenceBuffers) != 0) memory |= word(spv::MemorySemanticsMask::UniformMemory);
  if ((fences & kFenceImages) != 0) memory |= word(spv::MemorySemanticsMask::ImageMemory);
  // A control barrier orders a hull shader's outputs by itself.
  return memory == 0 ? 0 : memory | word(spv::MemorySemanticsMask::AcquireRelease);
}

}  // namespace

spv::Op Emitter::floatAtomic(Id& argument) {
  const uint32_t bits = inst_->type->bits;
  const auto require = [&](spv::Capability for16, spv::Capability for32, spv::Capability for64) {
    binary_.require(bits == 16 ? for16 : bits == 32 ? for32 : for64);
  };
  if (inst_->is(Op::AtomicMin) || inst_->is(Op::AtomicMax)) {
    require(spv::Capability::AtomicFloat16MinMaxEXT, spv::Capability::AtomicFloat32MinMaxEXT,
            spv::Capability::AtomicFloat64MinMaxEXT);
    binary_.requireExtension("SPV_EXT_shader_atomic_float_min_max");
    return inst_->is(Op::AtomicMin) ? spv::Op::OpAtomicFMinEXT : spv::Op::OpAtomicFMaxEXT;
  }
  require(spv::Capability::AtomicFloat16AddEXT, spv::Capability::AtomicFloat32AddEXT,
          spv::Capability::AtomicFloat64AddEXT);
  binary_.requireExtension("SPV_EXT_shader_atomic_float_add");
  if (bits == 16) binary_.requireExtension("SPV_EXT_shader_atomic_float16_add");
  if (inst_->is(Op::AtomicSub)) argument = value(spv::Op::OpFNegate, inst_->type, {argument});
  return spv::Op::OpAtomicFAddEXT;
}

Id Emitter::emitAtomic() {
  requireExpressible(inst_);
  const Type* memory = operandType(0)->element;
  if (memory->holdsIntegers() && memory->bits == 64) binary_.require(spv::Capability::Int64Atomics);
  const auto asMemory = [&](size_t index) {
    return operandType(index) == memory ? operand(index) : value(spv::Op::OpBitcast, memory, {operand(index)});
  };
  const Id relaxed = declarations_.u32(word(spv::MemorySemanticsMask::MaskNone));
  const bool isShared = operandType(0)->space == Space::Workgroup;
  Words arguments = {operand(0), declarations_.scope(isShared ? spv::Scope::Workgroup : spv::Scope::Device), relaxed};
  if (inst_->is(Op::AtomicCompareExchange)) arguments.insert(arguments.end(), {relaxed, asMemory(2)});
  if (!inst_->is(Op::AtomicLoad)) arguments.push_back(asMemory(1));

  const spv::Op op = memory->holdsFloats() && !movesBits(inst_->op)
                         ? floatAtomic(arguments.back())
                         : integerAtomic(inst_->op, inst_->type->holdsSigned());
  if (inst_->is(Op::AtomicStore)) {
    statement(op, arguments);
    return 0;
  }
  const Id old = value(op, memory, arguments);
  return inst_->type == memory ? old : value(spv::Op::OpBitcast, inst_->type, {old});
}

void Emitter::emitBarrier() {
  const uint32_t fences = inst_->literals[0];
  const uint32_t semantics = semanticsOf(fences);
  const auto barrier = [&](spv::Scope waiting, spv::Scope memory) {
    statement(spv::Op::OpControlBarrier,
              {declarations_.scope(waiting), declarations_.scope(semantics == 0 ? spv::Scope::Invocation : memory),
               declarations_.u32(semantics)});
  };
  if (inst_->is(Op::Barrier)) {
    barrier(spv::Scope::Workgroup,
            (fences & (kFenceBuffers | kFenceImages)) != 0 ? spv::Scope::Device : spv::Scope::Workgroup);
  } else if (inst_->is(Op::WaveBarrier)) {
    binary_.require(spv::Capability::GroupNonUniform);
    barrier(spv::Scope::Subgroup, spv::Scope::Subgroup);
  } else if (semantics != 0) {
    constexpr std::array kScopes = {spv::Scope::Subgroup, spv::Scope::Workgroup, spv::Scope::Device};
    if (inst_->literalAs<Scope>(1) == Scope::Wave) binary_.require(spv::Capability::GroupNonUniform);
    statement(spv::Op::OpMemoryBarrier,
              {declarations_.scope(kScopes[inst_->literals[1]]), declarations_.u32(semantics)});
  }
}

}  // namespace shadeport::spirv::writer
