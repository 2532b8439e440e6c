#pragma once

#include "ir/module.h"

// The passes that only HLSL needs. One file each.
namespace shadeport::backend {

/// Gives the push constants the first free binding of set 0, as they take a register too. If the shader asks for the
/// number of workgroups, reads it from a new constant buffer at the next free one.
void bindConstants(ir::Module& module, std::optional<uint32_t>& groupCountBinding);

/// Leaves only the atomic operations that HLSL has an Interlocked function for.
void lowerHlslAtomics(ir::Module& module);

/// Gives a variable to each array or struct constant that is used outside an initialiser, as HLSL has no such literal.
void nameAggregateConstants(ir::Module& module);

}  // namespace shadeport::backend
