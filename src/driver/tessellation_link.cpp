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

std::optional<uint32_t> declaredInputPoints(DeclaredStage stage) {
  if (stage.module == nullptr || !stage.isFromHlsl) return std::nullopt;
  for (const Inst* global : stage.module->globals) {
    const bool isInput = global->is(Op::Global) && global->type->space == Space::Input;
    if (isInput && isPerPoint(global, stage.module->entry().stage)) return global->pointee()->count;
  }
  return std::nullopt;
}

/// Settles one mode at a time. The stages must agree, and an option counts only where both are silent.
class ModeMerger {
 public:
  ModeMerger(DeclaredStage control, DeclaredStage evaluation, Diagnostics& diagnostics)
      : at_(startOf(control.module != nullptr ? control : evaluation)), diagnostics_(diagnostics) {
    if (control.module != nullptr) control_ = control.module->entry().tessellation;
    if (evaluation.module != nullptr) evaluation_ = evaluation.module->entry().tessellation;
    if (!evaluation_.outputPoints) evaluation_.outputPoints = declaredInputPoints(evaluation);
  }

  TessModes merge(const TessellationModes& given) const {
    return {settle(&TessModes::domain, given.domain, "domain"), settle(&TessModes::spacing, given.spacing, "spacing"),
            settle(&TessModes::winding, given.winding, "winding"),
            control_.pointMode || evaluation_.pointMode || given.pointMode,
            settle(&TessModes::outputPoints, given.outputPoints, "number of control points between the stages")};
  }

 private:
  template <typename Mode, typename Given>
  std::optional<Mode> settle(std::optional<Mode> TessModes::*mode, std::optional<Given> given,
                             std::string_view what) const {
    const auto spell = [](Mode value) {
      if constexpr (std::is_enum_v<Mode>) {
        return wordFor(static_cast<Given>(value));
      } else {
        return value;
      }
    };
    const std::optional<Mode> first = control_.*mode;
    const std::optional<Mode> second = evaluation_.*mode;
    if (first && second && first != second) {
      throw CompileError(at_, fmt::format("the {} is {} in the control stage, but {} in the evaluation stage", what,
                                          spell(*first), spell(*second)));
    }
    const std::optional<Mode> declared = first ? first : second;
    if (!given) return declared;
    const auto fallback = static_cast<Mode>(*given);
    if (declared && declared != fallback) {
      diagnostics_.warning(
          at_,
          fmt::format("the {} is {}, as declared; the option's {} is ignored", what, spell(*declared), spell(fallback)),
          kRule);
    }
    return declared.value_or(fallback);
  }

  Location at_;
  Diagnostics& diagnostics_;
  TessModes control_;
  TessModes evaluation_;
};

void countPoints(DeclaredStage control, Location at, std::optional<uint32_t> patchSize, TessModes& modes,
                 Diagnostics& diagnostics) {
  // Alone, an evaluation stage's input control points are the ones that --patch-size counts.
  if (!modes.outputPoints && control.module == nullptr) modes.outputPoints = patchSize;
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
  Linkage linkage{ModeMerger(control, evaluation, diagnostics).merge(options.modes)};
  countPoints(control, startOf(control.module != nullptr ? control : evaluation), options.patchSize, linkage.modes,
              diagnostics);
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
