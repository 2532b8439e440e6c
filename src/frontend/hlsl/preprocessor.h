#pragma once

#include <deque>
#include <memory>
#include <span>
#include <string>
#include <string_view>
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

/// What a rehearsal asks of the preprocessor that it stands in for.
class ForeignPreprocessor {
 public:
  virtual ~ForeignPreprocessor() = default;

  /// Throws CompileError.
  virtual FileId findInclude(std::string_view name, bool angled, Location from) = 0;
  virtual bool mayPredefine(std::string_view name) const = 0;
  /// A number, or nothing for no macro. `version` is what follows `#version`. This may be slow.
  virtual std::string predefinedValue(std::string_view name, std::string_view version) = 0;
};

/// Foresees what the preprocessor of another language will do, such as GLSL's. It follows only conditions, macros,
/// includes and `#line`. Throws CompileError past a limit; after any other fatal fault, the stream holds only End.
TokenStream rehearse(SourceFiles& files, std::span<const Define> defines, ForeignPreprocessor& foreign);

}  // namespace shadeport::hlsl
