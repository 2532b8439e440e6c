#pragma once

#include <map>

#include "backend/backend.h"

namespace shadeport::backend {

using Registers = std::map<const ir::Inst*, Slot>;

/// A global that the host binds, as HLSL declares it.
struct Declared {
  const ir::Type* resource = nullptr;  ///< A handle, a constant buffer's struct, or a storage buffer's runtime array.
  std::vector<uint32_t> sizes;         ///< Of a descriptor array, outermost first; zero if it is unbounded.
};
Declared declared(const ir::Inst* global);

/// Chooses a register for each global that the host binds, and lists them in reflection.
///
/// A register's number is the binding and its space is the set. An array takes a range of registers, and a binding can
/// have several declarations; what would overlap another gets register 0 of a space of its own.
Registers assignRegisters(const Job& job);

}  // namespace shadeport::backend
