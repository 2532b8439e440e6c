#pragma once

#include "spirv/binary.h"

namespace shadeport::spirv {

/// Unknown if it would be bearable, but for loops whose counts are computed.
enum class Growth { Bearable, Unknown, TooMuch };

/// How a valid module would grow if all its calls were inlined and its unroll hints followed. The
/// optimiser does both without asking, in quadratic time and memory.
Growth estimateGrowth(WordSpan words);

}  // namespace shadeport::spirv
