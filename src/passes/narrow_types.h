#pragma once

#include "ir/module.h"

namespace shadeport::passes {

/// Keeps each number of fewer than `narrowestBits` bits, which is 16 or 32, in a 32-bit one with the same value.
/// Buffers must hold none by now, and the operations of `isOnNoTarget` must be gone. Shared memory grows.
void emulateNarrowTypes(ir::Module& module, uint32_t narrowestBits);

}  // namespace shadeport::passes
