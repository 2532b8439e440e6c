#include "backend/common/printer.h"
#include "backend/common/stages.h"
#include "backend/cuda/cuda_dialect.h"
#include "backend/cuda/cuda_passes.h"
#include "passes/lower_buffers.h"
#include "passes/polyfill.h"
#include "passes/raise.h"
#include "passes/tidy.h"
#include "passes/wave/waves.h"

namespace shadeport::backend {
namespace {

using namespace ir;

constexpr TargetLimits kLimits = {"CUDA", {1024, 1024, 64}, 1024, 49152, 32};

bool lacks(const Inst* inst) {
  switch (inst->op) {
    case Op::BitFieldExtract:
    case Op::BitFieldInsert:
    case Op::Sign:
    case Op::Clamp:
    case Op::Fract:
    case Op::Radians:
    case Op::Degrees:
    case Op::Mix:
    case Op::Step:
    case Op::SmoothStep:
    case Op::FrexpFraction:
    case Op::FrexpExponent: return true;
    // C's abs is undefined for the most negative integer.
    case Op::Abs:
    case Op::FindMsb: return inst->type->holdsSigned();
    default: return passes::isOnNoTarget(inst) || (inst->op >= Op::Dot && inst->op <= Op::UnpackHalf2x16);
  }
}

bool needsName(const Inst* /*value*/, const Inst* /*user*/) { return false; }

}  // namespace

std::string translateToCuda(const Job& job) {
  using namespace passes;
  Module& module = job.module;
  PassRunner& passes = job.passes;

  tidyAndCheck(job, kLimits);
  passes.run("merge-fences", mergeFences, module, false);
  // While built-ins and buffers are still as the source had them, which is what tells uniform values.
  passes.run("active-mask", synthesizeMasks, module);
  passes.run("lower-waves", lowerWaves, module, WaveTarget::Cuda);
  passes.run("lower-buffers", lowerBuffers, module, BufferModel::Cuda);
  passes.run("polyfill", polyfill, module, lacks, true);
  passes.run("lower-to-statements", lowerToStatements, module);
  passes.run("wrap-signed", wrapSignedArithmetic, module);
  // Last of these, as any of them may ask for a built-in.
  passes.run("cuda-builtins", lowerCudaBuiltins, module);
  passes.run("pass-down", passDown, module, Ambient{.buffers = true, .privates = true});
  finishForPrinting(job, needsName, convertGridSize);

  reflectParametersInOrder(job, "argument");
  job.reflection.function = kernelName(job.reflection.entry, cudaReservedWords());
  CudaDialect dialect(module);
  return print(module, dialect, job.reflection.function);
}

}  // namespace shadeport::backend
