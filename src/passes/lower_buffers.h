#pragma once

#include "ir/module.h"

namespace shadeport::passes {

enum class BufferModel {
  Metal,
  Cuda,
  Hlsl,
  /// HLSL whose declarations have the same offsets under Vulkan's layout rules.
  PortableHlsl,
};

/// Gives each buffer a type that the target lays out as SPIR-V's offsets and strides say, and rewrites its accesses.
///
/// A storage buffer that holds one array becomes a runtime array, with its stride in `GlobalInfo::layout`; in HLSL so
/// does a small struct. Where HLSL has no such type, a storage buffer becomes raw and a constant buffer an array of
/// registers. Stores leave padding alone. In Metal and CUDA, a coherent buffer is accessed by relaxed atomics,
/// and the stride of the push constants is their struct's size, with its padding at the end.
void lowerBuffers(ir::Module& module, BufferModel model);

}  // namespace shadeport::passes
