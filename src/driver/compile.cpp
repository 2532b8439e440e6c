#include <fmt/format.h>

#include <algorithm>

#include "driver/translator.h"
#include "shadeport/shadeport.h"
#include "support/text.h"

namespace shadeport {
namespace {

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
    driver::Translator translator(*loaded, options, files, diagnostics, passes);
    if (options.checkPortability) translator.checkPortability();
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
