#pragma once

#include "spirv/reader/declarations.h"

// The steps that turn code as it was read into IR that keeps to the rules. They run before repairScopes.
namespace shadeport::spirv {

/// Inlines the calls that return a handle, or pass a pointer to a texel or to a stage's input or output.
void inlineInterfaceArguments(ir::Module& module);

/// Gives a depth type to each image that is read with a comparison. A descriptor array that is also read without one
/// may hold images of both kinds, and gets a second global at its binding.
void markDepthImages(ir::Module& module);

/// Makes coherent or volatile each root that such an access leads into.
void markCoherentRoots(ir::Module& module);

/// Builds derivatives, and the gradients of implicit levels, from quad operations.
void lowerDerivatives(ir::Module& module);

/// Replaces each pointer that is selected, stored, offset or compared by numbers that say where it leads.
void resolveVariablePointers(ir::Module& module);

/// Gives a tessellation stage's inputs and outputs their locations and built-ins, splits each block into a global for
/// each member, and turns initialisers into stores. `variables` are the ids of those inputs and outputs.
void shapeStageInterface(Declarations& declarations, const std::map<Id, Location>& variables);

/// Inlines the calls that `shouldInline` picks, and drops the functions that are no longer called.
void inlineAndDrop(ir::Module& module, const std::function<bool(const ir::Inst*)>& shouldInline);

/// The Global or other root that a pointer, an image or a texel comes from.
ir::Inst* originOf(ir::Inst* value);

}  // namespace shadeport::spirv
