#pragma once

#include <array>
#include <optional>
#include <string>
#include <vector>

#include "backend/backend.h"
#include "backend/common/namer.h"
#include "backend/common/target_limits.h"
#include "passes/print/print_form.h"

// The steps that every back end takes, in this order, around its own passes.
namespace shadeport::backend {

/// Folds constants and removes what is dead or says nothing.
void cleanUp(const Job& job);

/// Brings the module as it was read back to the shape of its source.
void tidy(const Job& job);

/// Tidies the module, then throws CompileError if it is past the target's limits. After this no function
/// takes an image or a sampler: each is loaded from its global.
void tidyAndCheck(const Job& job, const TargetLimits& limits);

/// Simplifies what the target's passes have left, and settles the form of statements and expressions.
/// `lastPass`, if given, runs when nothing will be simplified any more.
void finishForPrinting(const Job& job, passes::NeedsName needsName, void (*lastPass)(ir::Module&) = nullptr);

/// The arguments of the source's `[WaveSize]`: a size, or the least, the most and perhaps the preferred one.
std::vector<int64_t> requestedWaveSizes(const Reflection& reflection);

/// The entry point's own name where the target allows it.
std::string kernelName(const std::string& entry, const ReservedWords& reserved);

}  // namespace shadeport::backend
