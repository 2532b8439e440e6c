#pragma once

#include <array>
#include <optional>
#include <string>
#include <vector>

#include "backend/backend.h"
#include "backend/common/namer.h"
#include "passes/print/print_form.h"

// The steps that every back end takes, in this order, around its own passes.
namespace shadeport::backend {

/// How a target's own vectors are aligned in shared memory.
enum class VectorPadding : uint8_t { None, Metal, Cuda };

struct TargetLimits {
  std::string_view name;
  std::array<uint32_t, 3> groupSize;
  uint32_t threads;
  uint32_t sharedMemoryBytes;
  std::optional<uint32_t> waveSize;  ///< Absent if a shader can ask for its own.
  VectorPadding padding = VectorPadding::None;
};

/// Tidies the module as it was read, then throws CompileError if it is past the target's limits. After this no function
/// takes an image or a sampler: each is loaded from its global.
void tidyAndCheck(const Job& job, const TargetLimits& limits);

/// Simplifies what the target's passes have left, and settles the form of statements and expressions.
/// `lastPass`, if given, runs when nothing will be simplified any more.
void finishForPrinting(const Job& job, passes::NeedsName needsName, void (*lastPass)(ir::Module&) = nullptr);

/// The arguments of the source's `[WaveSize]`: a size, or the least, the most and perhaps the preferred one.
std::vector<int64_t> requestedWaveSizes(const Reflection& reflection);

/// The buffers by set and binding, then the push constants.
std::vector<ir::Inst*> buffersInOrder(const ir::Module& module);

/// Lists the buffers and then their sizes as the kernel's parameters, in slots of one kind that count from 0.
void reflectParametersInOrder(const Job& job, const std::string& slotKind);

/// The entry point's own name where the target allows it.
std::string kernelName(const std::string& entry, const ReservedWords& reserved);

}  // namespace shadeport::backend
