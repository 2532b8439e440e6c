#include "fuzz/findings.h"

#include <cstdlib>
#include <iostream>
#include <string>

namespace shadeport::fuzz {

void reportFinding(std::string_view what) {
  std::cerr << "FINDING: " << what << '\n';
  std::abort();
}

void forbid(const Result& result, std::string_view input, std::string_view words) {
  // libFuzzer learns the words from this comparison, and `#error` repeats them.
  if (input.find(words) != std::string_view::npos) return;
  for (const Diagnostic& diagnostic : result.diagnostics) {
    if (diagnostic.message.starts_with(words)) reportFinding(toText(diagnostic));
  }
}

void checkResult(const Result& result, std::string_view input) {
  forbid(result, input, "internal error, which is a fault in Shadeport");
  if (result.ok() == result.outputs.empty()) reportFinding("there are both errors and outputs, or neither");
  for (const Diagnostic& diagnostic : result.diagnostics) {
    if (toText(diagnostic).empty() || diagnostic.line == 0) reportFinding("a message has no place");
  }
  for (const Output& output : result.outputs) toJson(output.reflections);
}

}  // namespace shadeport::fuzz
