#include <fmt/format.h>

#include <filesystem>

#include "backend/backend.h"
#include "driver/check_portability.h"
#include "driver/load.h"
#include "driver/move_bindings.h"
#include "driver/reflect.h"
#include "shadeport/shadeport.h"
#include "spirv/edit.h"
#include "spirv/reader.h"
#include "spirv/tools.h"
#include "support/text.h"

namespace shadeport {
namespace {

using spirv::Binary;

bool isSpirv(Target target) { return target == Target::Spirv || target == Target::SpirvAssembly; }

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

/// One valid module, and the outputs made from it.
class Translator {
 public:
  Translator(const driver::LoadedModule& loaded, const Options& options, SourceFiles& files, Diagnostics& diagnostics,
             passes::PassRunner& passes)
      : loaded_(loaded),
        options_(options),
        files_(files),
        passes_(passes),
        plain_(loaded.words, files, loaded.assemblyLines) {
    declarations_ = driver::chooseEntryPoints(plain_, options);
    for (const spirv::EntryPointDeclaration& declaration : declarations_) {
      Entry& entry = entries_.emplace_back(Entry{declaration, spirv::interfaceOf(plain_, declaration)});
      entry.reflection = driver::reflect(*spirv::readInterface(plain_, declaration, entry.interface), loaded);
      entry.reflection.usesWaveOperations = spirv::usesWaveOperations(plain_, declaration);
    }
    if (options.optimize) {
      optimizedWords_ = spirv::optimize(spirv::keepEntryPoints(loaded.words, declarations_), diagnostics);
      optimized_.emplace(optimizedWords_, files);
    }
  }

  void translate(Target target, std::vector<Output>& outputs) {
    if (isSpirv(target)) return outputs.push_back(spirvOutput(target));
    for (const Entry& entry : entries_) {
      try {
        outputs.push_back(textOutput(target, optimized_ ? *optimized_ : plain_, entry));
      } catch (const CompileError&) {
        // Assembly loses its line numbers in the optimiser, so the plain module may place the same error better.
        if (optimized_ && !loaded_.assemblyLines.empty()) textOutput(target, plain_, entry);
        throw;
      }
    }
  }

  void checkPortability(Diagnostics& diagnostics) const {
    for (const Entry& entry : entries_) {
      if (entry.reflection.stage != Stage::Compute) continue;
      std::unique_ptr<ir::Module> module;
      try {
        module = spirv::read(plain_, entry.declaration, entry.interface);
      } catch (const CompileError& refusal) {
        // It is an error only for a text target, which reports it itself.
        if (!std::ranges::all_of(options_.targets, isSpirv)) continue;
        diagnostics.warning(refusal.location(), refusal.what(), "target-limit");
        continue;
      }
      passes::PassRunner undumped(options_);
      Reflection reflection = entry.reflection;
      driver::checkPortability({*module, options_, undumped, reflection, files_}, diagnostics);
    }
  }

 private:
  struct Entry {
    spirv::EntryPointDeclaration declaration;
    std::map<spirv::Id, Location> interface;
    Reflection reflection;
  };

  Output spirvOutput(Target target) const {
    spirv::Words words = optimized_ ? optimizedWords_ : spirv::keepEntryPoints(loaded_.words, declarations_);
    if (options_.stripDebugInfo) {
      words = spirv::stripDebugInfo(words);
    } else if (loaded_.language == Language::Glsl || loaded_.language == Language::Hlsl) {
      // Folders would make the bytes depend on where the compiler was run.
      words = spirv::renameFiles(
          words, [](const std::string& path) { return std::filesystem::path(path).filename().string(); });
    }
    Output output{target};
    const bool needsScalarLayout = spirv::needsScalarBlockLayout(words);
    for (const Entry& entry : entries_) {
      Reflection& reflection = output.reflections.emplace_back(entry.reflection);
      reflection.target = target;
      if (needsScalarLayout) reflection.requiredFeatures.emplace_back("scalarBlockLayout");
    }
    driver::moveBindings(words, output.reflections, options_);
    output.code = target == Target::Spirv ? spirv::toBytes(words) : spirv::disassemble(words);
    return output;
  }

  Output textOutput(Target target, const Binary& binary, const Entry& entry) {
    const auto module = spirv::read(binary, entry.declaration, entry.interface);
    restorePushConstants(*module, entry.reflection);
    passes_.after("read", *module);
    Output output{.target = target, .reflections = {entry.reflection}};
    output.reflections[0].target = target;
    const backend::Job job{*module, options_, passes_, output.reflections[0], files_};
    output.code = target == Target::Hlsl  ? backend::translateToHlsl(job)
                  : target == Target::Msl ? backend::translateToMsl(job)
                                          : backend::translateToCuda(job);
    return output;
  }

  const driver::LoadedModule& loaded_;
  const Options& options_;
  const SourceFiles& files_;
  passes::PassRunner& passes_;
  Binary plain_;
  spirv::Words optimizedWords_;
  std::optional<Binary> optimized_;
  std::vector<spirv::EntryPointDeclaration> declarations_;
  std::vector<Entry> entries_;
};

/// Turns what `step` throws into a diagnostic, unless an earlier target met the same error.
template <typename Step>
void reporting(Diagnostics& diagnostics, const Step& step) {
  try {
    step();
  } catch (const CompileError& error) {
    if (std::ranges::count(diagnostics.all(), error.what(), &Diagnostic::message) == 0) {
      diagnostics.error(error.location(), error.what());
      if (const auto& note = error.note()) diagnostics.note(note->location, note->message);
    }
  } catch (const std::exception& fault) {
    diagnostics.error({}, fmt::format("internal error, which is a fault in Shadeport: {}", fault.what()));
  }
}

void warnOfUnknownPasses(const Options& options, const passes::PassRunner& passes, Diagnostics& diagnostics) {
  for (const std::string& name : options.dumpIr) {
    if (name == "all" || std::ranges::count(passes.namesRun(), name) > 0) continue;
    const std::string known = passes.namesRun().empty() ? "none, as only HLSL, MSL and CUDA output has passes"
                                                        : join(passes.namesRun(), ", ");
    diagnostics.warning({}, fmt::format("no pass '{}' ran; these did: {}", name, known));
  }
}

}  // namespace

bool Result::ok() const { return std::ranges::count(diagnostics, Severity::Error, &Diagnostic::severity) == 0; }

Result compile(const Source& source, const Options& options) {
  SourceFiles files(options.includeCallback);
  files.name(source.path);
  Diagnostics diagnostics(files);
  passes::PassRunner passes(options);
  Result result;
  reporting(diagnostics, [&] {
    const auto loaded = driver::load(source, options, files, diagnostics);
    if (!loaded) return;
    Translator translator(*loaded, options, files, diagnostics, passes);
    if (options.checkPortability) translator.checkPortability(diagnostics);
    for (const Target target : options.targets) {
      reporting(diagnostics, [&] { translator.translate(target, result.outputs); });
    }
  });
  if (diagnostics.errorCount() > 0) {
    result.outputs.clear();
  } else {
    warnOfUnknownPasses(options, passes, diagnostics);
  }
  result.diagnostics = diagnostics.all();
  result.dependencies = files.dependencies();
  result.irDump = passes.dump();
  return result;
}

}  // namespace shadeport
