#pragma once

#include <cstdint>
#include <string>

#include "shadeport/api.h"

namespace shadeport {

enum class Severity { Note, Warning, Error };

/// One message. A note explains the warning or error before it.
struct Diagnostic {
  Severity severity = Severity::Error;
  std::string file;
  uint32_t line = 1;
  uint32_t column = 1;  ///< In bytes, from 1.
  std::string message;
  std::string sourceLine;  ///< Empty when the source is not at hand.
  std::string rule;        ///< The kind of a portability warning, such as "wave-size"; else empty.
};

/// `file:line:column: error: message`, then the source line and a caret. Ends in a newline.
SHADEPORT_API std::string toText(const Diagnostic& diagnostic);

}  // namespace shadeport
