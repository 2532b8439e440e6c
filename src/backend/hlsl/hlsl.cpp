#include <algorithm>

#include "backend/common/printer.h"
#include "backend/common/stages.h"
#include "backend/hlsl/hlsl_dialect.h"
#include "backend/hlsl/hlsl_passes.h"
#include "passes/lower_buffers.h"
#include "passes/polyfill.h"
#include "passes/raise.h"
#include "passes/tidy.h"
#include "passes/wave/waves.h"

namespace shadeport::backend {
namespace {

using namespace ir;

constexpr TargetLimits kLimits = {"HLSL", {1024, 1024, 64}, 1024, 32768};

bool lacks(const Inst* inst) {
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
  return isAtomic(value->op) || value->is(Op::BufferSize) || value->is(Op::ArrayLength) || value->has(kPrecise);
}

bool isSemantic(Builtin builtin) { return builtin <= Builtin::LocalInvocationIndex; }

void reflectRegisters(const Job& job, std::optional<uint32_t> groupCountBinding) {
  constexpr uint32_t kGroupCountBytes = 12;
  Reflection& reflection = job.reflection;
  std::optional<Parameter> groupCount;
  for (const Inst* buffer : buffersInOrder(job.module)) {
    const GlobalInfo& info = *buffer->global;
    const Slot slot{registerClass(buffer), info.binding, info.set};
    const auto resource = std::ranges::find_if(reflection.resources, [&](const Resource& each) {
      return each.set == info.set && each.binding == info.binding;
    });
    if (resource != reflection.resources.end()) {
      resource->slot = slot;
      if (buffer->type->space == Space::Storage && !info.raw) resource->structureStride = info.layout.stride;
      reflection.parameters.push_back({ParameterKind::Buffer, resource->name, info.set, info.binding, slot});
    } else if (info.binding == groupCountBinding) {
      groupCount = {ParameterKind::GroupCount, buffer->name, info.set, info.binding, slot, kGroupCountBytes};
    } else if (const auto& push = reflection.pushConstants) {
      reflection.parameters.push_back(
          {.kind = ParameterKind::PushConstants, .name = push->name, .slot = slot, .size = push->size});
    }
  }
  if (groupCount) reflection.parameters.push_back(*groupCount);
}

}  // namespace

std::string translateToHlsl(const Job& job) {
  using namespace passes;
  Module& module = job.module;
  PassRunner& passes = job.passes;
  const bool vulkanAttributes = job.options.vulkanAttributes;
  std::optional<uint32_t> groupCountBinding;

  tidyAndCheck(job, kLimits);
  passes.run("merge-fences", mergeFences, module, true);
  passes.run("number-waves", numberWaves, module);
  passes.run("lower-waves", lowerWaves, module, WaveTarget::Hlsl);
  // It may add a buffer, so it goes before they are laid out.
  passes.run("bind-constants", bindConstants, module, groupCountBinding);
  passes.run("lower-buffers", lowerBuffers, module, vulkanAttributes ? BufferModel::PortableHlsl : BufferModel::Hlsl);
  passes.run("hlsl-atomics", lowerHlslAtomics, module);
  passes.run("polyfill", polyfill, module, lacks, false);
  passes.run("lower-to-statements", lowerToStatements, module);
  passes.run("wrap-signed", wrapSignedArithmetic, module);
  // Last of these, as any of them may ask for a built-in.
  passes.run("pass-down", passDown, module, Ambient{.builtin = isSemantic});
  finishForPrinting(job, needsName, nameAggregateConstants);

  reflectRegisters(job, groupCountBinding);
  job.reflection.function = "main";
  HlslDialect dialect(vulkanAttributes, requestedWaveSizes(job.reflection));
  return print(module, dialect, job.reflection.function);
}

}  // namespace shadeport::backend
