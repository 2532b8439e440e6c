#pragma once

#include <cstdint>
#include <optional>

#include "ir/module.h"

namespace shadeport::tess {

/// An instruction's use of a buffer or a storage image, which all invocations share.
struct MemoryUse {
  std::optional<uint64_t> binding;  ///< Absent if it may be any memory.
  bool writes = false;

  /// True if the order of the two matters.
  bool conflictsWith(const MemoryUse& other) const {
    return (writes || other.writes) && (!binding || !other.binding || binding == other.binding);
  }
};

std::optional<MemoryUse> memoryUseOf(const ir::Inst* inst);

/// True if both use one element of a buffer that the id picks, so that neither meets another invocation in the other.
bool useOneOwnPlace(const ir::Inst* a, const ir::Inst* b, const ir::Inst* id);

/// True if each invocation must run the instruction just once: it writes memory, or gives another result each time.
bool isEffect(const ir::Inst* inst);
bool hasEffects(const ir::Module& module);

}  // namespace shadeport::tess
