#include <fmt/format.h>

#include "backend/common/printer.h"
#include "backend/common/stages.h"
#include "backend/msl/msl_dialect.h"
#include "ir/walk.h"
#include "passes/lower_buffers.h"
#include "passes/polyfill.h"
#include "passes/raise.h"
#include "passes/tidy.h"
#include "passes/wave/waves.h"
#include "support/diagnostics.h"

namespace shadeport::backend {
namespace {

using namespace ir;

constexpr TargetLimits kLimits = {"MSL", {1024, 1024, 1024}, 1024, 32768, 32};
constexpr size_t kBufferSlots = 31;

bool lacks(const Inst* inst) {
  switch (inst->op) {
    // Metal's mix is undefined outside 0 to 1, and its reflect normalises the normal.
    case Op::Mix:
    case Op::Reflect:
    case Op::FaceForward:
    case Op::FrexpFraction:
    case Op::FrexpExponent:
    case Op::Radians:
    case Op::Degrees:
    case Op::FindLsb: return true;
    case Op::FindMsb:
    case Op::Sign: return inst->type->holdsSigned();
    default: return passes::isOnNoTarget(inst);
  }
}

bool needsName(const Inst* /*value*/, const Inst* /*user*/) { return false; }

bool hasPreciseArithmetic(const Module& module) {
  bool found = false;
  forEachInst(module, [&](const Inst* inst) { found = found || inst->has(kPrecise); });
  return found;
}

}  // namespace

std::string translateToMsl(const Job& job) {
  using namespace passes;
  Module& module = job.module;
  PassRunner& passes = job.passes;
  Reflection& reflection = job.reflection;

  tidyAndCheck(job, kLimits);
  // Metal cannot exempt one operation from fast math.
  if (hasPreciseArithmetic(module)) reflection.allowsFastMath = false;
  passes.run("merge-fences", mergeFences, module, false);
  passes.run("lower-waves", lowerWaves, module, WaveTarget::Msl);
  passes.run("lower-buffers", lowerBuffers, module, BufferModel::Metal);
  passes.run("polyfill", polyfill, module, lacks, false);
  passes.run("lower-to-statements", lowerToStatements, module);
  passes.run("wrap-signed", wrapSignedArithmetic, module);
  // Last of these, as any of them may ask for a built-in.
  passes.run("pass-down", passDown, module,
             Ambient{.buffers = true, .privates = true, .sharedMemory = true, .builtin = [](Builtin) { return true; }});
  finishForPrinting(job, needsName);

  reflectParametersInOrder(job, "buffer");
  if (reflection.parameters.size() > kBufferSlots) {
    throw CompileError(
        module.entry().function->location,
        fmt::format("the buffers, push constants and buffer sizes take {} slots, which is past MSL's limit of {}",
                    reflection.parameters.size(), kBufferSlots));
  }
  reflection.function = kernelName(reflection.entry, mslReservedWords());
  MslDialect dialect(module, !reflection.allowsFastMath);
  return print(module, dialect, reflection.function);
}

}  // namespace shadeport::backend
