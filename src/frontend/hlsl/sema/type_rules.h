#pragma once

#include <cstdint>

#include "frontend/hlsl/sema/types.h"

// Which types convert to which, and at what cost. These follow DXC.
namespace shadeport::hlsl {

/// The scalar in which an operation on the two is done.
Scalar commonScalar(Scalar a, Scalar b);

/// The one of two numeric types whose shape the other takes: a scalar spreads, and the longer vector is cut. Null if
/// there is none.
const Type* commonShape(const Type* a, const Type* b);

/// Whether one numeric type's shape converts to the other's without a cast.
bool shapeConverts(const Type* from, const Type* to);

enum class Cast : uint8_t { Implicit, Explicit };

/// Before HLSL 2021, structs with the same scalars convert implicitly.
bool converts(const Type* from, const Type* to, Cast cast, uint32_t version);

/// For ranking overloads. Costs add up over a call's arguments; each kind of conversion outweighs any number of
/// milder ones.
uint64_t conversionCost(const Type* from, const Type* to);

}  // namespace shadeport::hlsl
