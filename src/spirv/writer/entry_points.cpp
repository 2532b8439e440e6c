#include "spirv/writer/entry_points.h"

#include <spirv-tools/libspirv.hpp>

#include "ir/derivatives.h"
#include "ir/walk.h"
#include "spirv/vocabulary.h"
#include "support/diagnostics.h"

namespace shadeport::spirv::writer {
namespace {

using namespace ir;

// Older headers lack it.
constexpr auto kMaximallyReconverges = static_cast<spv::ExecutionMode>(6023);

/// An old SPIRV-Tools would refuse a module with a mode that it cannot spell.
bool toolsKnowMode(const std::string& name) {
  Words words;
  return spvtools::SpirvTools(SPV_ENV_VULKAN_1_1).Assemble("OpExecutionMode %main " + name, &words);
}

bool isStageVariable(const Inst* global) {
  return global->is(Op::Global) && (global->type->space == Space::Input || global->type->space == Space::Output);
}

spv::ExecutionModel modelOf(Stage stage) {
  if (stage == Stage::Compute) return spv::ExecutionModel::GLCompute;
  return stage == Stage::TessControl ? spv::ExecutionModel::TessellationControl
                                     : spv::ExecutionModel::TessellationEvaluation;
}

class ModeWriter {
 public:
  ModeWriter(const EntryPoint& entry, Id function, Binary& binary)
      : entry_(entry), function_(function), binary_(binary) {}

  void write(const Usage& usage) {
    const auto [x, y, z] = entry_.workgroupSize;
    if (entry_.stage == Stage::Compute) {
      mode(spv::ExecutionMode::LocalSize, {x, y, z});
    } else {
      tessellation(entry_.tessellation);
    }
    if (usage.firstDerivative != nullptr) derivatives(usage.firstDerivative->location);
    if (entry_.strictFloats) strictFloats();
    if (usage.waveOperations && toolsKnowMode("MaximallyReconvergesKHR")) {
      binary_.requireExtension("SPV_KHR_maximal_reconvergence");
      mode(kMaximallyReconverges);
    }
  }

 private:
  void mode(spv::ExecutionMode which, const Words& words = {}) {
    append(binary_[Section::Modes], spv::Op::OpExecutionMode, Words{function_, word(which)} + words);
  }

  void tessellation(const TessModes& modes) {
    binary_.require(spv::Capability::Tessellation);
    if (modes.outputPoints) mode(spv::ExecutionMode::OutputVertices, {*modes.outputPoints});
    if (modes.domain) mode(kDomainModes[word(*modes.domain)]);
    if (modes.spacing) mode(kSpacingModes[word(*modes.spacing)]);
    if (modes.winding) mode(kWindingModes[word(*modes.winding)]);
    if (modes.pointMode) mode(spv::ExecutionMode::PointMode);
  }

  /// Threads form quads as they do in Shader Model 6.6.
  void derivatives(Location at) {
    if (entry_.stage != Stage::Compute) {
      throw CompileError(at, "a tessellation shader has no derivatives; sample with an explicit level or gradients");
    }
    const auto [x, y, z] = entry_.workgroupSize;
    const bool linear = y == 1 && z == 1;
    if (linear ? x % 4 != 0 : x % 2 != 0 || y % 2 != 0) {
      throw CompileError(at,
                         "derivatives need a group whose x and y sizes are even, or a row of a multiple of 4 threads");
    }
    // The two extensions share their numbers.
    binary_.requireExtension(toolsKnowMode("DerivativeGroupQuadsKHR") ? "SPV_KHR_compute_shader_derivatives"
                                                                      : "SPV_NV_compute_shader_derivatives");
    binary_.require(linear ? spv::Capability::ComputeDerivativeGroupLinearNV
                           : spv::Capability::ComputeDerivativeGroupQuadsNV);
    mode(linear ? spv::ExecutionMode::DerivativeGroupLinearNV : spv::ExecutionMode::DerivativeGroupQuadsNV);
  }

  void strictFloats() {
    binary_.require(spv::Capability::SignedZeroInfNanPreserve);
    binary_.requireExtension("SPV_KHR_float_controls", kSpirv14);
    if (binary_.has(spv::Capability::Float16)) mode(spv::ExecutionMode::SignedZeroInfNanPreserve, {16});
    mode(spv::ExecutionMode::SignedZeroInfNanPreserve, {32});
    if (binary_.has(spv::Capability::Float64)) mode(spv::ExecutionMode::SignedZeroInfNanPreserve, {64});
  }

  const EntryPoint& entry_;
  Id function_;
  Binary& binary_;
};

}  // namespace

Usage::Usage(const Module& module, const EntryPoint& entry) {
  // The other stage may count on a variable that this one leaves alone.
  for (const Inst* global : module.globals) {
    if (module.entryPoints.size() == 1 && isStageVariable(global)) globals.insert(global);
  }
  for (const Function* function : calleesFirst(entry.function)) {
    forEachInst(function->body, [&](const Inst* inst) {
      for (const Inst* operand : inst->operands) {
        if (operand->is(Op::Global)) globals.insert(operand);
      }
      if (inst->is(Op::Builtin)) builtins.insert(inst->literalAs<Builtin>(0));
      const bool derives = takesDerivatives(inst);
      if (derives && firstDerivative == nullptr) firstDerivative = inst;
      waveOperations |= !derives && hasEffect(inst->op, kWave);
    });
  }
}

void declareEntryPoint(const Module& module, const EntryPoint& entry, Id function, Binary& binary,
                       Declarations& declarations) {
  const Usage usage(module, entry);
  Words operands = Words{word(modelOf(entry.stage)), function} + literal(entry.name);
  for (const Builtin builtin : usage.builtins) operands.push_back(declarations.builtin(builtin));
  for (const Inst* global : module.globals) {
    const bool listed = binary.version() >= kSpirv14 || isStageVariable(global);
    if (listed && usage.globals.contains(global)) operands.push_back(declarations.value(global));
  }
  append(binary[Section::EntryPoints], spv::Op::OpEntryPoint, operands);
  ModeWriter(entry, function, binary).write(usage);
}

}  // namespace shadeport::spirv::writer
