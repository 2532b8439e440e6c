#pragma once

#include <spirv/unified1/spirv.hpp11>

// Debian 12's SPIRV-Headers predate these.
namespace shadeport::spirv {

inline constexpr auto kOpFma = static_cast<spv::Op>(4427);
inline constexpr auto kOpConstantCompositeReplicate = static_cast<spv::Op>(4461);
inline constexpr auto kOpSpecConstantCompositeReplicate = static_cast<spv::Op>(4462);
inline constexpr auto kOpCompositeConstructReplicate = static_cast<spv::Op>(4463);
inline constexpr auto kOpQuadAll = static_cast<spv::Op>(5110);
inline constexpr auto kOpQuadAny = static_cast<spv::Op>(5111);
inline constexpr auto kOpTypeVectorId = static_cast<spv::Op>(5288);

}  // namespace shadeport::spirv
