#pragma once

#include <cstdint>

#include "ir/module.h"

namespace shadeport::spirv::writer {

/// Builds the operations that this version of Vulkan's SPIR-V lacks, or lacks for their types, from those it has.
void polyfillOperations(ir::Module& module, uint32_t version);

}  // namespace shadeport::spirv::writer
