#pragma once

#include <deque>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "frontend/hlsl/reporter.h"
#include "frontend/hlsl/token.h"
#include "shadeport/options.h"

namespace shadeport::hlsl {

/// Text that no source file holds, such as pasted tokens. It never moves.
using TextPool = std::deque<std::string>;

struct TokenStream {
  std::vector<Token> tokens;  ///< Ends with TokenKind::End.
  std::shared_ptr<TextPool> texts;
};

/// Lexes and preprocesses file 0 of `files`. `defines` includes the predefined macros; a name may have parameters, as
/// in `MAX(a,b)`, and a later one replaces an earlier one. After an error that spoils all the rest, such as a missing
/// include, the stream holds only End. The stream must live as long as `reporter` is used.
TokenStream preprocess(SourceFiles& files, Reporter& reporter, std::span<const Define> defines,
                       std::span<const std::string> includeDirectories);

}  // namespace shadeport::hlsl
