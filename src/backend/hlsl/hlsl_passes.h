#pragma once

#include "ir/module.h"

// The passes that only HLSL needs. One file each.
namespace shadeport::backend {

/// Gives the push constants the first free binding of set 0, as they take a register too. If the shader asks for the
/// number of workgroups, reads it from a new constant buffer at the next free one.
void bindConstants(ir::Module& module);

/// Makes a group one row if its derivatives pair runs of four threads, as Direct3D would pair tiles in any other.
void straightenDerivatives(ir::Module& module);

/// Leaves only the image operations that HLSL has a method for, after `splitSampledImages`. A storage cube becomes a
/// 2D array, a texel has its format's channels, and a comparison gets a sampler of its own type.
void lowerHlslImages(ir::Module& module);

/// Leaves only the atomic operations that HLSL has an Interlocked function for.
void lowerHlslAtomics(ir::Module& module);

/// Makes each load and store through an address a raw one, at offset 0 of its PointerAt, as HLSL does them by calls.
void lowerAddressAccesses(ir::Module& module);

/// Gives a variable to each array or struct constant that is used outside an initialiser, as HLSL has no such literal.
void nameAggregateConstants(ir::Module& module);

/// Keeps `[unroll]` only on the loops that DXC can unroll, and quickly. A loop whose step is zero until the host sets a
/// specialisation constant gets a test of that step, so that it is not endless. Runs on the form that is printed.
void legalizeLoops(ir::Module& module);

}  // namespace shadeport::backend
