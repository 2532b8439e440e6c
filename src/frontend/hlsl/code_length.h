#pragma once

#include <fmt/core.h>

#include <span>

#include "frontend/hlsl/token.h"
#include "support/diagnostics.h"

namespace shadeport::hlsl {

/// Refuses code before a parser spends seconds and a gigabyte on it. Commas do not count, for the sake of long tables.
inline void checkCodeLength(std::span<const Token> preprocessed) {
  constexpr size_t kMostTokens = size_t{1} << 19;
  if (preprocessed.size() <= kMostTokens) return;
  size_t count = 0;
  for (const Token& token : preprocessed) {
    if (token.text == "," || ++count <= kMostTokens) continue;
    throw CompileError(token.position.location,
                       fmt::format("the code has more tokens, commas apart, than the limit of {}", kMostTokens));
  }
}

}  // namespace shadeport::hlsl
