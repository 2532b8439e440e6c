#pragma once

#include <string_view>

#include "frontend/glsl/tokens.h"
#include "shadeport/options.h"

// glslang compares arrays and structs part by part. It copies them so too, if they hold a bool or the target is
// Vulkan 1.1. One line can thus ask for a billion instructions.
namespace shadeport::frontend {

/// False for nearly all real shaders, which spares them the printing of their syntax tree.
bool mayHaveHugeValues(const Outline& code);

/// Throws CompileError if the tree, as glslang prints it, would spell out too many parts.
void checkWholeValues(std::string_view tree, const Outline& code, VulkanVersion version);

}  // namespace shadeport::frontend
