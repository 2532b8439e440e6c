#pragma once

#include <map>
#include <optional>

#include "passes/buffer_places.h"
#include "passes/lower_buffers.h"

// The first half of lowerBuffers: what each buffer is declared as.
namespace shadeport::passes {

/// A buffer's new declaration, and the way to it from the old one.
struct LoweredBuffer {
  ir::Inst* root = nullptr;  ///< A Global or a PointerAt; or an address, where that has no stored type.
  std::optional<StoredType> stored;
  RawMemory raw;            ///< Where there is no stored type; without its base.
  bool dropsBlock = false;  ///< The root is the block's one array.
  bool isWrapped = false;   ///< The block, or its words, are child 0 of the root.
};

using LoweredBuffers = std::map<const ir::Inst*, LoweredBuffer>;

/// Adds the new globals. Each old one that must go is in the result, with no root if nothing uses it.
LoweredBuffers declareBuffers(ir::Module& module, const BufferTarget& target);
LoweredBuffer declareAddress(ir::Builder& b, const ir::Inst* pointerAt, const BufferTarget& target);

/// The root that a load, store, atomic operation or length query reaches; null for any other instruction.
const ir::Inst* accessedRoot(const ir::Inst* inst);
/// A buffer's struct, without the arrays of descriptors around it.
const ir::Type* blockOf(const ir::Inst* buffer);
uint32_t alignmentOf(const ir::Inst* buffer);

}  // namespace shadeport::passes
