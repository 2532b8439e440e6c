#pragma once

#include <string>

#include "support/words.h"

namespace shadeport::test {

/// The values that follow each ` => ` in a shader, then kUntouched up to `words`. A value with a point is a float.
Expected expectedFromArrows(const std::string& text, size_t words);

}  // namespace shadeport::test
