#pragma once

#include "ir/module.h"

namespace shadeport::spirv::writer {

/// Takes resources out of variables and composites, where Vulkan allows none. What is kept in a resource's place is a
/// number for its declaration, with its indices if that is an array. A use goes straight to the declaration where
/// only one can reach it, and otherwise switches on the number:
///
///     buffer = a; if (c) buffer = b;      buffer = 0; if (c) buffer = 1;
///     buffer[i] = x;                      switch (buffer) { case 0: a[i] = x; break; default: b[i] = x; }
///
/// No function's signature may hold a resource. Throws CompileError at a use that no resource can reach.
void resolveResources(ir::Module& module);

}  // namespace shadeport::spirv::writer
