#include "driver/translator.h"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>

#include "backend/backend.h"
#include "backend/common/stages.h"
#include "driver/check_portability.h"
#include "driver/move_bindings.h"
#include "driver/reflect.h"
#include "ir/copy.h"
#include "spirv/edit.h"
#include "spirv/tools.h"
#include "support/targets.h"

namespace shadeport::driver {
namespace {

/// The optimiser keeps unused buffers but not unused push constants, which the host passes all the same.
void restorePushConstants(ir::Module& module, const Reflection& reflection) {
  const auto isPush = [](const ir::Inst* global) { return global->type->space == ir::Space::PushConstant; };
  if (!reflection.pushConstants || std::ranges::any_of(module.globals, isPush)) return;
  std::vector<ir::StructMember> members;
  ir::GlobalInfo info{.readOnly = true};
  for (uint32_t offset = 0; offset < reflection.pushConstants->size; offset += 4) {
    members.push_back({"unused", module.types.u32()});
    info.layout.children.push_back({.offset = offset});
  }
  module.addGlobal(reflection.pushConstants->name, ir::Space::PushConstant,
                   module.types.structure("PushConstants", members), info);
}

/// Gives a macro to each constant that the module leaves open.
void reflectOpenConstants(const ir::Module& module, Reflection& reflection) {
  std::set<uint32_t> open;
  for (const ir::Inst* global : module.globals) {
    if (global->is(ir::Op::SpecConstant)) open.insert(global->literals[0]);
  }
  for (SpecConstant& constant : reflection.specConstants) {
    if (open.contains(constant.id)) constant.macro = backend::specConstantMacro(constant.id);
  }
  for (std::optional<uint32_t>& id : reflection.workgroupSizeIds) {
    if (id && !open.contains(*id)) id.reset();
  }
}

/// The sizes and counts that only some code asks for.
auto extrasOf(const Output& output) {
  return std::ranges::count_if(output.reflections[0].parameters, [](const Parameter& each) {
    return each.kind == ParameterKind::BufferSize || each.kind == ParameterKind::GroupCount;
  });
}

}  // namespace

Translator::Translator(const LoadedModule& loaded, const Options& options, SourceFiles& files, Diagnostics& diagnostics,
                       passes::PassRunner& passes)
    : loaded_(loaded),
      options_(options),
      files_(files),
      diagnostics_(diagnostics),
      passes_(passes),
      plain_(loaded.words, files, loaded.assemblyLines),
      declarations_(chooseEntryPoints(plain_, options)) {
  for (const spirv::EntryPointDeclaration& declaration : declarations_) {
    Entry& entry = entries_.emplace_back(Entry{declaration, spirv::interfaceOf(plain_, declaration)});
    entry.reflection = reflect(*spirv::readInterface(plain_, declaration, entry.interface), loaded);
    entry.reflection.usesWaveOperations = spirv::usesWaveOperations(plain_, declaration);
    if (entry.reflection.stage == Stage::Compute) continue;
    entry.tessellation =
        std::make_unique<TessellationStage>(plain_, declaration, entry.interface, options, files, diagnostics);
    entry.tessellation->describe(entry.reflection);
  }
  if (options.optimize) {
    optimizedWords_ = spirv::optimize(spirv::keepEntryPoints(loaded.words, declarations_), diagnostics);
    optimized_.emplace(optimizedWords_, files);
  }
}

void Translator::translate(Target target, std::vector<Output>& outputs) {
  if (isSpirv(target)) return outputs.push_back(spirvOutput(target));
  for (const Entry& entry : entries_) outputs.push_back(specializableOutput(target, entry));
}

void Translator::checkPortability() {
  for (const Entry& entry : entries_) {
    if (entry.reflection.stage != Stage::Compute) continue;
    std::unique_ptr<ir::Module> module;
    try {
      module = spirv::read(plain_, entry.declaration, entry.interface);
    } catch (const CompileError& refusal) {
      // A text target reports it as an error itself.
      if (std::ranges::all_of(options_.targets, isSpirv))
        diagnostics_.warning(refusal.location(), refusal.what(), "target-limit");
      continue;
    }
    passes::PassRunner undumped(options_);
    Reflection reflection = entry.reflection;
    driver::checkPortability({*module, options_, undumped, reflection, files_}, diagnostics_);
  }
}

Output Translator::spirvOutput(Target target) const {
  spirv::Words words = optimized_ ? optimizedWords_ : spirv::keepEntryPoints(loaded_.words, declarations_);
  if (options_.stripDebugInfo) {
    words = spirv::stripDebugInfo(words);
  } else if (loaded_.language == Language::Glsl || loaded_.language == Language::Hlsl) {
    // Folders would make the bytes depend on where the compiler was run.
    words = spirv::renameFiles(words,
                               [](const std::string& path) { return std::filesystem::path(path).filename().string(); });
  }
  Output output{target};
  // Choosing entry points or optimising may drop the block that needed it.
  const bool isWhole = !optimized_ && declarations_.size() == plain_.entryPoints().size();
  const bool isKnown = loaded_.needsScalarLayout == false || (isWhole && loaded_.needsScalarLayout.has_value());
  const bool needsScalarLayout = isKnown ? loaded_.needsScalarLayout == true : spirv::needsScalarBlockLayout(words);
  const bool needsMaintenance9 = spirv::hasBitOperationsOfOtherWidths(optimized_ ? *optimized_ : plain_);
  for (const Entry& entry : entries_) {
    Reflection& reflection = output.reflections.emplace_back(entry.reflection);
    reflection.target = target;
    if (needsScalarLayout) reflection.requiredFeatures.emplace_back("scalarBlockLayout");
    if (needsMaintenance9) reflection.requiredFeatures.emplace_back("maintenance9");
  }
  moveBindings(words, output.reflections, options_);
  output.code = target == Target::Spirv ? spirv::toBytes(words) : spirv::disassemble(words);
  return output;
}

Output Translator::specializableOutput(Target target, const Entry& entry) {
  const auto isOpen = [&](const SpecConstant& constant) { return !options_.specConstants.contains(constant.id); };
  if (std::ranges::none_of(entry.reflection.specConstants, isOpen)) return textOutput(target, entry, false);
  const auto warn = [&](Location location, std::string_view reason) {
    diagnostics_.warning(
        location,
        fmt::format(
            "the specialisation constants are fixed in {} output, as with other values {}; --spec chooses the values",
            toString(target), reason),
        "fixed-constants");
  };
  Output open;
  try {
    open = textOutput(target, entry, true);
  } catch (const CompileError& refusal) {
    // The defaults may switch the refused code off. If not, this throws.
    Output fixed = textOutput(target, entry, false);
    warn(refusal.location(), refusal.what());
    return fixed;
  }
  if (extrasOf(open) == 0) return open;
  // Hosts rely on the arguments that the defaults give.
  Output fixed = textOutput(target, entry, false);
  if (extrasOf(fixed) == extrasOf(open)) return open;
  warn(entry.declaration.location, "the kernel would take more arguments");
  return fixed;
}

Output Translator::textOutput(Target target, const Entry& entry, bool keepsConstants) {
  const bool isPlain = !optimized_ || (entry.tessellation && entry.tessellation->needsPlainModule(target));
  try {
    return textOutput(target, entry, keepsConstants, isPlain ? plain_ : *optimized_);
  } catch (const CompileError&) {
    // Assembly loses its line numbers in the optimiser, so the plain module may place the same error better.
    if (optimized_ && !loaded_.assemblyLines.empty()) textOutput(target, entry, keepsConstants, plain_);
    throw;
  }
}

Translator::Reading Translator::read(const Entry& entry, const spirv::Binary& binary, const spirv::ReadPolicy& policy) {
  Reading reading{&entry, &binary, policy, spirv::read(binary, entry.declaration, entry.interface, policy),
                  entry.reflection};
  ir::Module& module = *reading.module;
  restorePushConstants(module, entry.reflection);
  passes_.after("read", module);
  reading.reflection.printFormats = module.printFormats;
  reflectOpenConstants(module, reading.reflection);
  if (!entry.tessellation) backend::tidy({module, options_, passes_, reading.reflection, files_});
  return reading;
}

Translator::Reading Translator::readingFor(Target target, const Entry& entry, const spirv::Binary& binary,
                                           const spirv::ReadPolicy& policy) {
  auto known = std::ranges::find_if(readings_, [&](const Reading& each) {
    return each.entry == &entry && each.binary == &binary && each.policy == policy;
  });
  if (known == readings_.end()) known = readings_.insert(known, read(entry, binary, policy));
  const auto later = std::ranges::find(options_.targets, target) + 1;
  if (!std::all_of(later, options_.targets.end(), isSpirv)) {
    return {&entry, &binary, policy, ir::copyOf(*known->module), known->reflection};
  }
  Reading last = std::move(*known);
  readings_.erase(known);
  return last;
}

Output Translator::textOutput(Target target, const Entry& entry, bool keepsConstants, const spirv::Binary& binary) {
  constexpr TargetVersion kComputeDerivatives = {6, 6};
  spirv::ReadPolicy policy = readPolicyOf(options_, keepsConstants);
  policy.keepsDerivatives = target == Target::Hlsl && spirv::mayTakeDerivatives(binary, entry.declaration) &&
                            options_.shaderModel.value_or(kComputeDerivatives) >= kComputeDerivatives;
  Reading reading = readingFor(target, entry, binary, policy);
  Output output{.target = target};
  Reflection& reflection = output.reflections.emplace_back(std::move(reading.reflection));
  reflection.target = target;
  const backend::Job job{*reading.module, options_, passes_, reflection, files_, !entry.tessellation, &loaded_.texels};
  output.code = entry.tessellation       ? entry.tessellation->translate(target, job)
                : target == Target::Hlsl ? backend::translateToHlsl(job)
                : target == Target::Msl  ? backend::translateToMsl(job)
                                         : backend::translateToCuda(job);
  return output;
}

}  // namespace shadeport::driver
