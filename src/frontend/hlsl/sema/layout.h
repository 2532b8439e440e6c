#pragma once

#include <cstdint>

#include "frontend/hlsl/sema/types.h"
#include "ir/layout.h"

namespace shadeport::hlsl {

enum class Packing : uint8_t {
  Registers,  ///< Direct3D's constant buffers: 16-byte registers, with no padding after the last thing in one.
  Tight,      ///< Direct3D's other buffers, and Vulkan's scalar layout.
  Std140,     ///< Vulkan's, with a vector aligned like its scalar unless it would cross 16 bytes.
  Std430,
};

struct Placement {
  ir::Layout layout;
  uint64_t size = 0;
  uint32_t alignment = 1;

  uint64_t stride() const { return (size + alignment - 1) / alignment * alignment; }
};

/// The layout has the shape of the type as it is stored: one child for each slot of a struct, and an array of rows
/// or of columns for a matrix that is not native. Fails where explicit offsets overlap.
Placement layOut(const Type* type, Order order, Packing packing);

/// Direct3D packs a member into the padding after a matrix's last row. SPIR-V's validator counts that padding as part
/// of a matrix, though not of an array, so each such matrix in a constant buffer's struct becomes an array.
void separatePaddedRows(Record& record);

}  // namespace shadeport::hlsl
