#pragma once

#include <span>
#include <string>

#include "backend/common/expr.h"

// What shading languages spell alike.
namespace shadeport::backend {

/// Such as `uint`, `float3` or, with the columns first, `float4x3`.
std::string commonNumberType(const ir::Type* type);

/// The functions that have one name and meaning in HLSL and MSL.
std::span<const Intrinsic> shadingIntrinsics();

}  // namespace shadeport::backend
