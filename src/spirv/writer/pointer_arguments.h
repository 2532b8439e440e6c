#pragma once

#include "ir/module.h"

namespace shadeport::spirv::writer {

/// Leaves only calls that SPIR-V allows: with no resource in their signature, and whose pointers are whole variables.
/// A part of a local variable is copied in and out where nothing can tell the difference; other calls are inlined.
void legalisePointerArguments(ir::Module& module);

}  // namespace shadeport::spirv::writer
