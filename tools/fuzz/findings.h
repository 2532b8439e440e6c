#pragma once

#include <string_view>

#include "shadeport/shadeport.h"

// The faults that no sanitizer sees.
namespace shadeport::fuzz {

/// Ends the program as a crash does, so that libFuzzer saves the input.
[[noreturn]] void reportFinding(std::string_view what);

/// It is a finding if a message starts with these words, and the input does not hold them.
void forbid(const Result& result, std::string_view input, std::string_view words);

/// A result has either outputs or errors, none of them internal, and all of it can be printed.
void checkResult(const Result& result, std::string_view input);

}  // namespace shadeport::fuzz
