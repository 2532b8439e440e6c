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

struct BufferTarget {
  /// In HLSL, a number of fewer than `narrowestHlslBits` bits is reached as a part of a word.
  BufferTarget(BufferModel model, uint32_t narrowestHlslBits = 16)
      : model(model), narrowestBits(isHlsl() ? narrowestHlslBits : 8) {}

  bool isHlsl() const { return model == BufferModel::Hlsl || model == BufferModel::PortableHlsl; }

  BufferModel model;
  uint32_t narrowestBits;
};

/// Gives each buffer a type that the target lays out as SPIR-V's offsets and strides say, and rewrites its accesses.
///
/// A storage buffer that holds one array becomes a runtime array, with its stride in `GlobalInfo::layout`; in HLSL so
/// does a small struct. Where HLSL has no such type, a storage buffer becomes raw and a constant buffer an array of
/// registers. Stores leave padding alone. In Metal and CUDA, a coherent buffer is accessed by relaxed atomics,
/// and the stride of the push constants is their struct's size, with its padding at the end.
///
/// Declarations that share a binding become one buffer: with views of it where nothing writes it and the target can
/// cast pointers, and else raw. Addresses get stored types too, and overlaid blocks of shared memory become one array
/// of words.
void lowerBuffers(ir::Module& module, BufferTarget target);

}  // namespace shadeport::passes
