#pragma once

#include <span>
#include <string>

#include "backend/common/expr.h"

// What shading languages spell alike.
namespace shadeport::backend {

/// Such as `uint`, `half3`, `uchar4`, `long2` or, with the columns first, `float4x3`.
std::string commonNumberType(const ir::Type* type);
/// The same with another name for the scalar.
std::string numberTypeOf(std::string_view scalarName, const ir::Type* type);

/// The functions that have one name and meaning in HLSL and MSL.
std::span<const Intrinsic> shadingIntrinsics();

}  // namespace shadeport::backend
