#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>

#include "spirv/binary.h"

namespace shadeport::spirv {

/// Throws CompileError for the first limit that a module is past, and for recursion. It takes linear time, and any
/// words that have a header, so that it can stand before the validator, which some small modules keep busy for hours.
/// `locate` is given the index of an instruction.
void checkLimits(WordSpan words, uint32_t controlDepth, const std::function<Location(size_t)>& locate);

/// For assembly, before the time is spent on assembling it.
void checkInstructionCount(std::span<const Location> instructions);

}  // namespace shadeport::spirv
