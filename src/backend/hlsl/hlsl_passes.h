#pragma once

#include <set>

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

/// Gives the storage images that have no format the texels that their HLSL source declares. SPIR-V must write every
/// channel that the view has, so `forVulkan` keeps all four.
void declareTexels(ir::Module& module, const DeclaredTexels& texels, bool forVulkan);

/// Leaves only the atomic operations that HLSL has an Interlocked function for.
void lowerHlslAtomics(ir::Module& module);

/// Makes each load and store through an address a raw one, at offset 0 of its PointerAt, as HLSL does them by calls.
void lowerAddressAccesses(ir::Module& module);

/// Gives a variable to each array or struct constant that is used outside an initialiser, as HLSL has no such literal.
void nameAggregateConstants(ir::Module& module);

/// Removes what HLSL implies or cannot have: the mask on a shift's count, a constant buffer's block around one struct,
/// and fences on shared memory in a stage without a group.
void dropNeedless(ir::Module& module);

/// `mad` may round twice. Where the source insists on one rounding, which the reader marks by a literal on the Fma, a
/// helper computes at twice the width.
void fuseProducts(ir::Module& module);

/// Direct3D converts to a half towards zero. Where the source insists on the nearest half, which the reader marks by a
/// literal on the Convert, the float is rounded to it first.
void roundHalves(ir::Module& module);

/// Puts a copy of an array or a struct in a variable marked kVolatile, if its original may change while it is in use.
void markLastingCopies(ir::Module& module);
/// Has each such variable written twice. Runs on the form that is printed, where no pass takes the first write away.
void zeroLastingCopies(ir::Module& module);

/// Reaches into a matrix inside a reference parameter only by way of a copy of the whole matrix.
void isolateMatrices(ir::Module& module);

/// DXC copies an array of matrices without regard to their order, so all in such a module must have the same.
bool copiesMatrixArrays(const ir::Module& module);

using OutputParameters = std::set<const ir::Inst*>;

/// Finds the references that can be `out`, and leaves the variables unset that are passed to them. Runs on the form
/// that is printed.
void findOutputs(ir::Module& module, OutputParameters& outputs);

/// Keeps `[unroll]` only on the loops that DXC can unroll, and quickly. A loop whose step is zero until the host sets a
/// specialisation constant gets a test of that step, so that it is not endless. Runs on the form that is printed.
void legalizeLoops(ir::Module& module);

}  // namespace shadeport::backend
