#pragma once

#include <string>

#include "shadeport/shadeport.h"

namespace shadeport::test {

/// Compiles HLSL to SPIR-V assembly.
inline Result compileHlslText(std::string text, Options options = {}) {
  options.targets = {Target::SpirvAssembly};
  options.validateIr = true;
  return compile({"a.hlsl", std::move(text)}, options);
}

/// Each diagnostic's first line.
inline std::string messagesOf(const Result& result) {
  std::string messages;
  for (const Diagnostic& diagnostic : result.diagnostics) {
    const std::string text = toText(diagnostic);
    messages += text.substr(0, text.find('\n') + 1);
  }
  return messages;
}

}  // namespace shadeport::test
