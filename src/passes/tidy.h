#pragma once

#include <set>
#include <span>

#include "ir/module.h"

// Passes that undo the habits of SPIR-V producers, so that the output reads like its source. One file each.
namespace shadeport::passes {

/// Where a call passes an image, a sampler or a part of a global, calls a copy of the callee that names that global
/// itself, and passes only the indices. Calls that pass the same globals share a copy.
void specializeCalls(ir::Module& module);

/// Inlines the calls whose pointer arguments are not distinct local variables, as only for those does HLSL's copying
/// agree with a reference; and the call that a compiler's wrapper makes to the real entry point.
void inlineAwkwardCalls(ir::Module& module);

/// Passes by value what is passed by pointer but not for writing, and passes a variable itself in place of the
/// temporary that is copied to and from it.
void simplifyArguments(ir::Module& module);

/// Replaces a nameless variable that is assigned once by its value, and a constant table by a global. False
/// if there was none.
bool promoteLocals(ir::Module& module);

/// Folds constants, and rewrites small expressions in their shortest form.
void simplify(ir::Module& module);

/// Moves each variable down to its first use, and makes a first assignment its initialiser.
void sinkDeclarations(ir::Module& module);
/// True if every path through the instruction assigns the whole variable before it reads it. A call does if
/// the variable is for one of the parameters in `outputs`.
bool definitelyAssigns(const ir::Inst* inst, const ir::Inst* variable, const std::set<const ir::Inst*>& outputs = {});
/// The same for the first of the statements that uses the variable, if none returns before it.
bool assignsFirst(std::span<ir::Inst* const> statements, const ir::Inst* variable,
                  const std::set<const ir::Inst*>& outputs);

/// Folds a fence into the barrier beside it. A device-wide fence stays, unless the target's barriers reach that far.
void mergeFences(ir::Module& module, bool barriersReachDevice);

}  // namespace shadeport::passes
