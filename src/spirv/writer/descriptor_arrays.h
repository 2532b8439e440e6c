#pragma once

#include "ir/module.h"

namespace shadeport::spirv::writer {

/// True if an index on the way to the pointer is marked as differing between lanes.
bool isNonUniform(const ir::Inst* pointer);

/// Builds an array of images or samplers that is loaded whole from loads of its elements.
void splitDescriptorArrayLoads(ir::Module& module);

/// Gives each array of descriptors one dimension, as Vulkan has no other kind.
void flattenDescriptorArrays(ir::Module& module);

}  // namespace shadeport::spirv::writer
