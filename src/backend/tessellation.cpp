#include "backend/tessellation.h"

#include <algorithm>

#include "backend/common/refusals.h"
#include "backend/common/stages.h"
#include "ir/walk.h"
#include "passes/inline_calls.h"
#include "passes/tess/forward.h"
#include "passes/tess/functions.h"
#include "passes/tess/kernels.h"
#include "passes/tess/phases.h"
#include "support/diagnostics.h"

namespace shadeport::backend {
namespace {

using namespace ir;
using namespace tess;

/// An HLSL compiler's entry point only calls the source's functions, which then become the output's.
void inlineHlslEntryPoints(Module& module) {
  const Function& entry = *module.entry().function;
  std::map<const Function*, int> calls;
  forEachInst(module, [&](const Inst* inst) { ++calls[inst->callee]; });
  Operands chosen;
  forEachInst(entry.body, [&](Inst* inst) {
    if (!inst->is(Op::Call)) return;
    if (inst->callee->name.starts_with('@') && calls[inst->callee] > 1) {
      throw CompileError(inst->location,
                         "this module is from glslang's HLSL front end, which fills an OutputPatch with undefined "
                         "values; pass the HLSL source instead");
    }
    if (calls[inst->callee] == 1) chosen.push_back(inst);
  });
  passes::inlineCalls(module, [&](const Inst* call) { return std::ranges::count(chosen, call) > 0; });
}

Interface bind(const Job& job, const Linkage& linkage, RecordStyle style) {
  Interface interface;
  if (linkage.isFromHlsl) job.passes.run("tess-inline-entry", inlineHlslEntryPoints, job.module);
  tidy(job);
  job.passes.run("tess-bind", bindInterface, job.module, linkage, style, interface);
  cleanUp(job);
  job.passes.run("tess-forward-inputs", forwardInputs, job.module);
  cleanUp(job);
  if (job.module.entry().stage == Stage::TessControl) job.passes.run("tess-phases", cutIntoPhases, job.module);
  return interface;
}

/// The result of a function is then one variable, which the source may have had too.
void polish(const Job& job) {
  tidy(job);
  job.passes.run("tess-forward-inputs", forwardInputs, job.module);
  cleanUp(job);
  job.passes.run("tess-return-in-place", returnInPlace, job.module);
}

std::string toHlsl(const Job& job, const Linkage& linkage) {
  Interface interface = bind(job, linkage, RecordStyle::Hlsl);
  if (job.module.entry().stage == Stage::TessControl) {
    job.passes.run("tess-split", splitHull, job.module, linkage, interface);
  } else {
    job.passes.run("tess-return", returnVertex, job.module, linkage.modes.domain.value_or(TessDomain{}), interface);
    job.passes.run("tess-inputs", gatherPatchInputs, job.module, interface);
  }
  polish(job);
  return printHlslStage(job, linkage.modes, interface);
}

void refuseViews(const Job& job) {
  forEachInst(job.module, [&](const Inst* inst) {
    if (!inst->is(Op::Builtin) || inst->literalAs<Builtin>(0) != Builtin::ViewIndex) return;
    refuse(job, inst->location, "the view index", "the stages run once, for no view in particular");
  });
}

void refuseForMetal(const Job& job, const TessModes& modes) {
  const Location at = job.module.entry().function->location;
  if (modes.domain == TessDomain::Isolines) {
    refuse(job, at, "the isoline domain", "Metal tessellates only triangles and quads");
  }
  if (modes.pointMode) refuse(job, at, "point mode", "Metal's tessellator makes only triangles");
}

std::string toKernelOrVertexFunction(Target target, const Job& job, const Linkage& linkage) {
  Module& module = job.module;
  const bool isMetal = target == Target::Msl;
  const bool isControl = module.entry().stage == Stage::TessControl;
  if (isMetal) refuseForMetal(job, linkage.modes);
  const Interface interface = bind(job, linkage, isMetal ? RecordStyle::MetalVertex : RecordStyle::Buffer);
  refuseViews(job);
  if (isMetal && !isControl) {
    job.passes.run("tess-return", returnVertex, module, linkage.modes.domain.value_or(TessDomain{}), interface);
    job.passes.run("tess-inputs", readPatchFromBuffers, module, interface);
    polish(job);
    return printMslVertexFunction(job, linkage.modes, interface.vertex.fields);
  }
  if (isControl) {
    job.passes.run("tess-kernel", makeControlKernel, module, interface, isMetal ? linkage.modes.domain : std::nullopt);
  } else {
    job.passes.run("tess-kernel", makeEvaluationKernel, module, interface);
  }
  job.reflection.workgroupSize = module.entry().workgroupSize;
  return isMetal ? translateToMsl(job) : translateToCuda(job);
}

}  // namespace

std::string translateTessellation(Target target, const Job& job, const Linkage& linkage) {
  if (target == Target::Hlsl) return toHlsl(job, linkage);
  // The back ends name the function after the entry point, and a host puts both stages in one library.
  const std::string entry = job.reflection.entry;
  if (entry == "main") job.reflection.entry += job.reflection.stage == Stage::TessControl ? "_control" : "_evaluation";
  std::string code = toKernelOrVertexFunction(target, job, linkage);
  job.reflection.entry = entry;
  return code;
}

StageVariables findCarriedValues(const Job& job, const Linkage& linkage) {
  bind(job, linkage, RecordStyle::Hlsl);
  return tess::findCarriedValues(job.module, linkage);
}

bool isStructOf(const Type* structure, std::string_view name, const Record& record) {
  return structure->name == name &&
         std::ranges::equal(structure->members, record, {}, &StructMember::name, &Field::name);
}

}  // namespace shadeport::backend
