#pragma once

#include <cstdint>
#include <string_view>

#include "support/source_files.h"

namespace shadeport::hlsl {

enum class TokenKind : uint8_t {
  End,
  Identifier,  ///< Keywords too.
  Number,      ///< As written, with its suffix; the parser works out its value.
  String,      ///< With its quotes.
  Character,   ///< With its quotes.
  Punctuator,  ///< The longest match, so `>>` is one token and `[[` is two.
  Pragma,      ///< `#pragma pack_matrix`; the text is "row_major" or "column_major".
  Unknown,     ///< A stray character, which is an error only if it reaches the parser.
};

/// Where a token or a piece of syntax came from.
struct Position {
  Location location;    ///< For a macro's own tokens, where the outermost macro was used.
  uint32_t origin = 0;  ///< Its chain of macros and includes, known to the Reporter; 0 is the input itself.
};

struct Token {
  TokenKind kind = TokenKind::End;
  bool startsLine = false;
  bool followsSpace = false;
  bool neverExpands = false;  ///< The name of a macro, met inside the expansion of that macro.
  std::string_view text;
  Position position;
};

}  // namespace shadeport::hlsl
