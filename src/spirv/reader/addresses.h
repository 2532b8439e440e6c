#pragma once

#include <map>

#include "spirv/reader/declarations.h"

namespace shadeport::spirv {

/// Where a PhysicalStorageBuffer pointer leads: a buffer address, and a way into what lies there.
struct DevicePlace {
  ir::Inst* address = nullptr;
  Id pointerType = 0;  ///< Of the address.
  ir::Operands indices;
  ir::GlobalInfo access;
};

bool isDevicePointer(const Binary& binary, Id type);

/// Turns places into what the IR has for them: a pointer for each access, and a u64 for every other use.
class Addresses {
 public:
  explicit Addresses(Declarations& declarations) : declarations_(declarations) {}

  DevicePlace placeAt(ir::Inst* address, Id pointerType) const;
  ir::Inst* addressOf(ir::Builder& b, const DevicePlace& place);
  /// `alignment` is what the access says of its own address, or 0.
  ir::Inst* pointerTo(ir::Builder& b, const DevicePlace& place, uint32_t alignment);
  /// Gives each PointerAt its alignment, once all accesses are known.
  void settleAlignments();

 private:
  struct Offset {
    uint64_t constant = 0;
    std::vector<std::pair<ir::Inst*, uint32_t>> indicesAndStrides;
  };

  /// What the accesses through one pointer type show of its addresses. An access shows their alignment only up to
  /// that of its own offset.
  struct Alignment {
    uint32_t atLeast = 1;
    uint32_t atMost = UINT32_MAX;
    ir::Operands pointers;
  };

  std::pair<const ir::Type*, ir::Layout> pointeeOf(const DevicePlace& place, Location usedAt);
  Offset offsetOf(const DevicePlace& place, Location usedAt);

  Declarations& declarations_;
  std::map<Id, Alignment> alignments_;
};

/// `address` moved by a signed number of strides.
ir::Inst* advance(ir::Builder& b, ir::Inst* address, ir::Inst* index, uint32_t stride);

}  // namespace shadeport::spirv
