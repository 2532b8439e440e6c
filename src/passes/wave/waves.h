#pragma once

#include "ir/module.h"

// The passes for wave operations. One file each.
namespace shadeport::passes {

inline constexpr uint32_t kCudaLanes = 32;
inline constexpr uint32_t kFullMask = UINT32_MAX;

/// Turns each switch that holds a wave operation into a chain of Ifs, so that lanes whose labels share a case run
/// it together on every target.
void lowerWaveSwitches(ir::Module& module);

/// Gives each wave operation the mask of the lanes that run it together, as its last operand. Waves are 32
/// consecutive threads, and no switch may hold a wave operation. docs/waves.md has the rules and an example.
void synthesizeMasks(ir::Module& module);

enum class WaveTarget { Vulkan, Hlsl, Msl, Cuda };

/// Builds the wave operations and built-ins that the target lacks from those that it has. For CUDA, the operations
/// must have their masks. For Vulkan, only matches and partitions are replaced.
void lowerWaves(ir::Module& module, WaveTarget target);

/// Makes each quad a 2 x 2 tile of the group, as in Shader Model 6.6, by renumbering the threads. It leaves alone a
/// group with an odd side, and a shader with no quad operation or with derivatives, for which the driver makes tiles.
void tileQuads(ir::Module& module, const ir::EntryPoint& entry);

/// Computes the wave's index in its group and the number of waves, which HLSL does not supply.
void numberWaves(ir::Module& module);

}  // namespace shadeport::passes
