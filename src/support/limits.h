#pragma once

#include <cstddef>
#include <cstdint>

// Input past one of these is refused. docs/limits.md lists them.
namespace shadeport::limits {

inline constexpr size_t kFileBytes = size_t{64} << 20;
inline constexpr uint32_t kIncludeDepth = 200;
inline constexpr uint32_t kNestingDepth = 256;
inline constexpr uint32_t kSpirvIdBound = 1U << 22;
inline constexpr uint32_t kIrInstructions = 1U << 22;
inline constexpr uint32_t kTypeBytes = 1U << 30;

}  // namespace shadeport::limits
