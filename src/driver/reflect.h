#pragma once

#include "frontend/frontend.h"
#include "ir/module.h"
#include "shadeport/reflection.h"

namespace shadeport::driver {

/// A type's spelling in reflection, such as "float3".
std::string typeName(const ir::Type* type);

/// What is the same on every target, from a module that `spirv::readInterface` gave. Slots are Vulkan's.
Reflection reflect(const ir::Module& interface, const frontend::Module& source);

}  // namespace shadeport::driver
