#pragma once

#include "spirv/binary.h"

namespace shadeport::spirv {

/// glslang computes `table[specialised]` in a function, but takes the result for a specialisation constant. So it puts
/// what is computed from that among the constants, where the operand is unknown. This moves it into the function.
Words mendStraySpecOperations(Words words, SourceFiles& files);

}  // namespace shadeport::spirv
