#pragma once

#include <cstdint>
#include <vector>

#include "ir/module.h"
#include "shadeport/options.h"
#include "support/source_files.h"

namespace shadeport::spirv {

/// Writes every entry point as one Vulkan module, with names and source lines. It first rewrites, in `module`, what
/// Vulkan's SPIR-V cannot say: exits over several levels, and resources held in variables, parameters and structs.
/// Throws CompileError where a resource cannot be traced to one declaration.
std::vector<uint32_t> write(ir::Module& module, const SourceFiles& files, VulkanVersion version);

}  // namespace shadeport::spirv
