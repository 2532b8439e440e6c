#include "backend/common/printer.h"
#include "backend/common/refusals.h"
#include "backend/common/stages.h"
#include "backend/common/target_limits.h"
#include "backend/common/version_gate.h"
#include "backend/hlsl/hlsl_dialect.h"
#include "backend/hlsl/hlsl_images.h"
#include "backend/hlsl/hlsl_passes.h"
#include "backend/hlsl/hlsl_requirements.h"
#include "passes/define_undefined.h"
#include "passes/find_byte_products.h"
#include "passes/lower_buffers.h"
#include "passes/lower_printf.h"
#include "passes/narrow_types.h"
#include "passes/polyfill.h"
#include "passes/raise.h"
#include "passes/split_samplers.h"
#include "passes/tidy.h"
#include "passes/wave/waves.h"

namespace shadeport::backend {
namespace {

using namespace ir;

/// HLSL's function would round a double to a float.
bool hasNoDoubleForm(Op op) {
  return op == Op::Rem || op == Op::IsNan || op == Op::IsInf || op == Op::Determinant ||
         (op >= Op::Floor && op <= Op::Refract && op != Op::Fma);
}

/// The dialect spells the casts that keep the number of components, and those between a double and its two words.
bool hasBitcast(const Type* from, const Type* to) {
  const auto splits = [](const Type* whole, const Type* parts) {
    return whole->isScalar() && whole->holdsDoubles() && parts->width() == 2;
  };
  return from->width() == to->width() || splits(from, to) || splits(to, from);
}

template <bool kHasPackedDot>
bool lacks(const Inst* inst) {
  const Type* first = inst->operands.empty() ? inst->type : inst->operands[0]->type;
  if (first->holdsDoubles() && hasNoDoubleForm(inst->op)) return true;
  switch (inst->op) {
    // HLSL's frexp drops the sign, and its ldexp overflows early.
    case Op::FrexpFraction:
    case Op::FrexpExponent:
    case Op::Ldexp:
    case Op::Asinh:
    case Op::Acosh:
    case Op::Atanh:
    case Op::BitFieldExtract:
    case Op::BitFieldInsert:
    case Op::MulHigh:
    case Op::FaceForward: return true;
    // DXC writes invalid SPIR-V for the sign of these.
    case Op::Sign: return inst->type->holdsIntegers() && inst->type->scalar()->bits != 32;
    case Op::Bitcast: return !hasBitcast(first, inst->type);
    case Op::PackedDot: return !kHasPackedDot || inst->literals[0] != inst->literals[1] || inst->type->bits != 32;
    case Op::IntegerDot:
      return first != inst->operands[1]->type || first->scalar() != inst->type || inst->type->bits < 32;
    case Op::PackHalf2x16:
    case Op::UnpackHalf2x16: return false;
    default: return passes::isOnNoTarget(inst) || (inst->op >= Op::PackSnorm4x8 && inst->op <= Op::UnpackHalf2x16);
  }
}

bool needsName(const Inst* value, const Inst* user) {
  if (value->is(Op::Construct) && (value->type->is(TypeKind::Array) || value->type->is(TypeKind::Struct))) {
    // DXC writes invalid SPIR-V for a list that holds both a variable and another list.
    return user == nullptr || !user->is(Op::Var);
  }
  return isAtomic(value->op) || value->is(Op::BufferSize) || value->is(Op::ArrayLength) || asksDimensions(value) ||
         value->has(kPrecise);
}

void legalizeForDxc(Module& module) {
  nameAggregateConstants(module);
  isolateMatrices(module);
  markLastingCopies(module);
}

bool isSemantic(Builtin builtin) {
  return builtin <= Builtin::LocalInvocationIndex ||
         (builtin >= Builtin::InvocationId && builtin <= Builtin::TessCoord);
}

}  // namespace

HlslDialect lowerToHlsl(const Job& job) {
  using namespace passes;
  Module& module = job.module;
  PassRunner& passes = job.passes;
  const uint32_t narrowestBits = mayRequireVersion(job, kNative16BitTypes) ? 16 : 32;
  const BufferTarget buffers(job.options.vulkanAttributes ? BufferModel::PortableHlsl : BufferModel::Hlsl,
                             narrowestBits);

  tidyAndCheck(job, limitsOf(Target::Hlsl));
  refuseForHlsl(job);
  passes.run("define-undefined", defineUndefined, module);
  if (hasVersion(job, kPackedDotProducts)) passes.run("find-byte-products", findByteProducts, module);
  if (!job.options.vulkanAttributes) passes.run("lower-printf", lowerPrintf, module);
  passes.run("merge-fences", mergeFences, module, true);
  // The wave passes go by the shape of the group.
  passes.run("straighten-derivatives", straightenDerivatives, module);
  passes.run("number-waves", numberWaves, module);
  passes.run("lower-waves", lowerWaves, module, WaveTarget::Hlsl);
  passes.run("split-samplers", splitSampledImages, module);
  if (job.texels != nullptr)
    passes.run("hlsl-texels", declareTexels, module, *job.texels, job.options.vulkanAttributes);
  passes.run("hlsl-images", lowerHlslImages, module);
  // It may add a buffer, so it goes before they are laid out.
  passes.run("bind-constants", bindConstants, module);
  passes.run("lower-buffers", lowerBuffers, module, buffers);
  passes.run("hlsl-addresses", lowerAddressAccesses, module);
  passes.run("hlsl-atomics", lowerHlslAtomics, module);
  // It rounds to halves, so it goes before that is spelt out.
  passes.run("hlsl-fuse", fuseProducts, module);
  passes.run("hlsl-halves", roundHalves, module);
  passes.run("polyfill", polyfill, module, hasVersion(job, kPackedDotProducts) ? lacks<true> : lacks<false>, false);
  passes.run("narrow-types", emulateNarrowTypes, module, narrowestBits);
  passes.run("lower-to-statements", lowerToStatements, module);
  passes.run("wrap-signed", wrapSignedArithmetic, module);
  passes.run("hlsl-needless", dropNeedless, module);
  // Last of these, as any of them may ask for a built-in.
  passes.run("pass-down", passDown, module, Ambient{.builtin = isSemantic});
  finishForPrinting(job, needsName, legalizeForDxc);
  passes.run("hlsl-loops", legalizeLoops, module);
  passes.run("hlsl-copies", zeroLastingCopies, module);
  OutputParameters outputs;
  passes.run("hlsl-outputs", findOutputs, module, outputs);

  // The passes may have added shared memory.
  checkLimits(module, limitsOf(Target::Hlsl));
  Registers registers = assignRegisters(job);
  requireForHlsl(job);
  job.reflection.function = "main";
  return {job, std::move(registers), std::move(outputs)};
}

std::string translateToHlsl(const Job& job) {
  HlslDialect dialect = lowerToHlsl(job);
  return print(job, dialect);
}

}  // namespace shadeport::backend
