#pragma once

#include <string>

#include "run/kernel.h"
#include "run/sim/outline.h"

// What the Metal simulator does with a kernel's text before clang sees it. Each throws a Fault for what Metal refuses.
namespace shadeport::run::sim {

/// The version that the kernel is compiled as: the job's, else the one that its reflection asks for, else the latest.
TargetVersion metalVersionOf(const Kernel& kernel);

/// Looks for library names and attributes that the kernel's version lacks on its platform.
void checkMetalVersion(const Kernel& kernel, const Outline& outline);

/// The arguments for a call of the kernel, from its parameters' attributes.
std::string metalArguments(const Reflection& reflection, const Declaration& function);

/// The code, with a value for each function constant and an answer for each `is_function_constant_defined`.
std::string withFunctionConstants(const Kernel& kernel, const Outline& outline);

/// The tokens before the first that is `text`.
Tokens before(Tokens tokens, std::string_view text);

}  // namespace shadeport::run::sim
