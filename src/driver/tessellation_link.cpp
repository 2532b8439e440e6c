#include "driver/tessellation_link.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "driver/tessellation_reflection.h"
#include "ir/walk.h"
#include "passes/tess/places.h"
#include "support/text.h"

namespace shadeport::driver {
namespace {

using namespace ir;
using namespace tess;

constexpr uint32_t kMostControlPoints = 32;
constexpr std::string_view kRule = "tessellation-link";

Location startOf(DeclaredStage stage) { return stage.module->entry().function->location; }

/// One source of modes.
struct Opinion {
  TessModes modes;
  std::string_view who;
  Location location;
};

template <typename Mode, typename Spell>
std::optional<Mode> agreed(const std::vector<Opinion>& opinions, std::optional<Mode> TessModes::*mode,
                           std::string_view what, const Spell& spell) {
  const Opinion* first = nullptr;
  for (const Opinion& opinion : opinions) {
    if (!(opinion.modes.*mode)) continue;
    if (first == nullptr) first = &opinion;
    if (first->modes.*mode == opinion.modes.*mode) continue;
    throw CompileError(first->location, fmt::format("the {} is {} in {}, but {} in {}", what,
                                                    spell((first->modes.*mode).value_or(Mode{})), first->who,
                                                    spell((opinion.modes.*mode).value_or(Mode{})), opinion.who));
  }
  return first == nullptr ? std::nullopt : first->modes.*mode;
}

std::optional<uint32_t> declaredInputPoints(DeclaredStage stage) {
  if (stage.module == nullptr || !stage.isFromHlsl) return std::nullopt;
  for (const Inst* global : stage.module->globals) {
    const bool isInput = global->is(Op::Global) && global->type->space == Space::Input;
    if (isInput && isPerPoint(global, stage.module->entry().stage)) return global->pointee()->count;
  }
  return std::nullopt;
}

template <typename To, typename From>
std::optional<To> asMode(std::optional<From> mode) {
  return mode ? std::optional(static_cast<To>(*mode)) : std::nullopt;
}

TessModes mergeModes(DeclaredStage control, DeclaredStage evaluation, const TessellationModes& given) {
  std::vector<Opinion> opinions;
  if (control.module != nullptr)
    opinions.push_back({control.module->entry().tessellation, "the control stage", startOf(control)});
  if (evaluation.module != nullptr) {
    opinions.push_back({evaluation.module->entry().tessellation, "the evaluation stage", startOf(evaluation)});
  }
  opinions.push_back({{asMode<TessDomain>(given.domain), asMode<TessSpacing>(given.spacing),
                       asMode<TessWinding>(given.winding), given.pointMode, given.outputPoints},
                      "the options"});
  return {agreed(opinions, &TessModes::domain, "domain",
                 [](auto mode) { return wordFor(static_cast<TessellationDomain>(mode)); }),
          agreed(opinions, &TessModes::spacing, "spacing",
                 [](auto mode) { return wordFor(static_cast<TessellationSpacing>(mode)); }),
          agreed(opinions, &TessModes::winding, "winding",
                 [](auto mode) { return wordFor(static_cast<TessellationWinding>(mode)); }),
          std::ranges::any_of(opinions, [](const Opinion& opinion) { return opinion.modes.pointMode; }),
          agreed(opinions, &TessModes::outputPoints, "number of output control points",
                 [](uint32_t count) { return count; })};
}

void countPoints(DeclaredStage control, DeclaredStage evaluation, std::optional<uint32_t> patchSize, TessModes& modes,
                 Diagnostics& diagnostics) {
  const Location at = startOf(control.module != nullptr ? control : evaluation);
  const std::optional<uint32_t> expected = declaredInputPoints(evaluation);
  if (expected && modes.outputPoints && expected != modes.outputPoints) {
    throw CompileError(startOf(evaluation), fmt::format("the domain shader takes {} control points, but is given {}",
                                                        *expected, *modes.outputPoints));
  }
  // Alone, an evaluation stage's input control points are the ones that --patch-size counts.
  if (!modes.outputPoints) modes.outputPoints = expected || control.module != nullptr ? expected : patchSize;
  if (control.module != nullptr) {
    const std::optional<uint32_t> declared = declaredInputPoints(control);
    modes.inputPoints = declared ? declared : patchSize;
    if (declared && patchSize && declared != patchSize) {
      diagnostics.warning(
          at, fmt::format("--patch-size {} is ignored, as the InputPatch has {} points", *patchSize, *declared), kRule);
    }
  }
  for (const uint32_t count : {modes.inputPoints.value_or(1), modes.outputPoints.value_or(1)}) {
    if (count >= 1 && count <= kMostControlPoints) continue;
    throw CompileError(at, fmt::format("a patch has 1 to {} control points, not {}", kMostControlPoints, count));
  }
}

/// A shader that asks for the count may guard its reads.
void warnOfMissingPoints(DeclaredStage stage, std::optional<uint32_t> count, Diagnostics& diagnostics) {
  if (stage.module == nullptr || !count) return;
  const Inst* highest = nullptr;
  uint64_t index = *count - 1;
  bool asksForCount = false;
  forEachInst(*stage.module, [&](const Inst* inst) {
    asksForCount = asksForCount || (inst->is(Op::Builtin) && inst->literalAs<Builtin>(0) == Builtin::PatchVertices);
    if (!inst->is(Op::Access) || inst->operands.size() < 2 || inst->type->space != Space::Input) return;
    const Inst* global = inst->operands[0];
    const Inst* point = inst->operands[1];
    if (global->is(Op::Global) && isPerPoint(global, stage.module->entry().stage) && point->is(Op::Constant) &&
        point->bits > index) {
      highest = inst;
      index = point->bits;
    }
  });
  if (highest == nullptr || asksForCount) return;
  diagnostics.warning(highest->location,
                      fmt::format("control point {} is read, but the patch has only {}", index, *count), kRule);
}

/// Checks the evaluation stage's inputs of one frequency against the control stage's outputs.
void match(const StageVariables& outputs, const StageVariables& inputs, bool perPoint, Diagnostics& diagnostics) {
  Types types;
  const Record record = perPoint ? layOut(types, outputs, RecordStyle::Buffer) : layOutPatch(types, outputs);
  for (const StageVariable& input : inputs) {
    if (!input.isUsed) continue;
    const Place place = findPlace(record, imported(types, input.type), input.info);
    const Place* gap = findGap(place);
    if (input.info.builtin) {
      const auto isSame = [&](const StageVariable& output) { return output.info.builtin == input.info.builtin; };
      if (std::ranges::any_of(outputs, isSame)) continue;
      diagnostics.warning(input.declaredAt,
                          fmt::format("the built-in '{}' is read, but the control stage does not write it", input.name),
                          kRule);
    } else if (gap != nullptr && gap->clashesWith) {
      const Field& other = record[*gap->clashesWith];
      throw CompileError(input.declaredAt,
                         fmt::format("the input '{}' at location {} does not have the type of the control stage's '{}'",
                                     input.name, input.info.location.value_or(0), other.name),
                         Note{other.declaredAt, "the control stage's output is here"});
    } else if (gap != nullptr) {
      throw CompileError(input.declaredAt,
                         fmt::format("the control stage has no {} output for {}'{}' at location {}",
                                     perPoint ? "per-vertex" : "per-patch", gap == &place ? "" : "all of ", input.name,
                                     input.info.location.value_or(0)));
    }
  }
}

}  // namespace

Linkage linkStages(DeclaredStage control, DeclaredStage evaluation, const TessellationOptions& options,
                   Diagnostics& diagnostics) {
  Linkage linkage{mergeModes(control, evaluation, options.modes)};
  countPoints(control, evaluation, options.patchSize, linkage.modes, diagnostics);
  warnOfMissingPoints(control, linkage.modes.inputPoints, diagnostics);
  warnOfMissingPoints(evaluation, linkage.modes.outputPoints, diagnostics);
  const auto variables = [](DeclaredStage stage, Space space, bool perPoint) {
    return stage.module == nullptr ? StageVariables() : variablesOf(*stage.module, space, perPoint, stage.isFromHlsl);
  };
  linkage.inputs = variables(control, Space::Input, true);
  linkage.vertex = variables(evaluation, Space::Output, false);
  linkage.points = variables(evaluation, Space::Input, true);
  linkage.patch = variables(evaluation, Space::Input, false);
  if (control.module == nullptr) return linkage;
  const StageVariables points = std::exchange(linkage.points, variables(control, Space::Output, true));
  const StageVariables patch = std::exchange(linkage.patch, variables(control, Space::Output, false));
  match(linkage.points, points, true, diagnostics);
  match(linkage.patch, patch, false, diagnostics);
  return linkage;
}

void requireModes(const Linkage& linkage, Stage stage, Target target, Location at) {
  const TessModes& modes = linkage.modes;
  const bool isControl = stage == Stage::TessControl;
  const bool isHull = isControl && target == Target::Hlsl;
  std::vector<std::string_view> lacking;
  std::vector<std::string_view> flags;
  const auto need = [&](bool isLacking, std::string_view what, std::string_view flag) {
    if (!isLacking) return;
    lacking.push_back(what);
    flags.push_back(flag);
  };
  need(!modes.domain && target != Target::Cuda, "the domain", "--domain triangles|quads|isolines");
  need(!modes.spacing && isHull, "the spacing", "--spacing equal|fractional-even|fractional-odd");
  need(!modes.winding && isHull && !modes.pointMode && modes.domain != TessDomain::Isolines, "the winding",
       "--winding cw|ccw");
  need(!modes.outputPoints, "the number of control points between the stages", "--output-points N");
  std::string message;
  if (!lacking.empty()) {
    message = fmt::format("this stage does not declare {}; pass the {} stage with --pair FILE, or pass {}",
                          join(lacking, ", "), isControl ? "evaluation" : "control", join(flags, " "));
  }
  if (isControl && !modes.inputPoints) {
    message += fmt::format("{}the number of input control points is not in the shader; pass --patch-size N",
                           message.empty() ? "" : ". Also, ");
  }
  if (!message.empty()) throw CompileError(at, message);
}

}  // namespace shadeport::driver
