#include "cli/translate.h"

#include <fmt/format.h>

#include <stdexcept>

#include "cli/words.h"

namespace shadeport::cli {
namespace {

/// SPIR-V input keeps its version.
void warnOfNewerSpirv(const Source& source, VulkanVersion vulkan, Result& result) {
  constexpr int kNewestMinor[] = {3, 5, 6};
  constexpr size_t kMinorByte = 5;
  for (const Output& output : result.outputs) {
    if (output.target != Target::Spirv) continue;
    const int minor = static_cast<unsigned char>(output.code[kMinorByte]);
    if (minor <= kNewestMinor[static_cast<size_t>(vulkan)]) continue;
    const std::string message = fmt::format("this module is SPIR-V 1.{}, which needs --target-env vulkan1.{}", minor,
                                            minor <= kNewestMinor[1] ? 2 : 3);
    result.diagnostics.push_back({.severity = Severity::Warning, .file = source.path, .message = message});
  }
}

}  // namespace

void Warnings::set(const std::string& word) {
  if (word == "error" || word == "no-error") {
    areErrors = word == "error";
  } else if (word == "portability" || word == "all" || word == "extra" || word == "no-portability") {
    checkPortability = word != "no-portability";
  } else if (word == "none") {
    areOff = true;
  } else if (word.starts_with("no-")) {
    // As in C compilers, any name may be turned off, so that another compiler's flags can stay.
    rulesOff.insert(word.substr(3));
  } else {
    throw std::runtime_error(fmt::format("'{}' is not one of error|portability|none|no-RULE{}", word,
                                         suggestion(word, {"error", "portability", "none"})));
  }
}

void Warnings::applyTo(Result& result) const {
  std::vector<Diagnostic> kept;
  bool isDropping = false;
  for (Diagnostic& diagnostic : result.diagnostics) {
    const bool isWarning = diagnostic.severity == Severity::Warning;
    if (diagnostic.severity != Severity::Note) isDropping = isWarning && (areOff || rulesOff.contains(diagnostic.rule));
    if (isWarning && areErrors) diagnostic.severity = Severity::Error;
    if (!isDropping) kept.push_back(std::move(diagnostic));
  }
  result.diagnostics = std::move(kept);
  if (!result.ok()) result.outputs.clear();
}

Result translate(const Source& source, Options options, const Warnings& warnings) {
  options.checkPortability = warnings.checkPortability;
  Result result = compile(source, options);
  if (warnings.checkSpirvVersion) warnOfNewerSpirv(source, options.vulkanVersion, result);
  warnings.applyTo(result);
  return result;
}

}  // namespace shadeport::cli
