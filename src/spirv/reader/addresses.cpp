#include "spirv/reader/addresses.h"

#include <algorithm>
#include <bit>

#include "ir/constant.h"

namespace shadeport::spirv {
namespace {

using namespace ir;

/// No access is wider, so no target gains from knowing more.
constexpr uint32_t kLargestAlignment = 16;

}  // namespace

bool isDevicePointer(const Binary& binary, Id type) {
  const Instruction& definition = binary.definition(type);
  return definition.op == spv::Op::OpTypePointer &&
         static_cast<spv::StorageClass>(definition.operands[0]) == spv::StorageClass::PhysicalStorageBuffer;
}

Inst* advance(Builder& b, Inst* address, Inst* index, uint32_t stride) {
  if (isZeroConstant(index)) return address;
  Inst* steps = b.convert(address->type, b.bitcast(TypeKind::Int, index));
  return b.add(address, stride == 1 ? steps : b.mul(steps, b.number(address->type, stride)));
}

DevicePlace Addresses::placeAt(Inst* address, Id pointerType) const {
  const Id pointee = declarations_.binary().definition(pointerType).operands[1];
  return {.address = address, .pointerType = pointerType, .access = declarations_.accessOf(0, pointee)};
}

std::pair<const Type*, Layout> Addresses::pointeeOf(const DevicePlace& place, Location usedAt) {
  const Id id = declarations_.binary().definition(place.pointerType).operands[1];
  const Type* type = declarations_.type(id, usedAt);
  declarations_.fixLengths(type);
  const Type* inner = declarations_.type(declarations_.withoutArrays(id), usedAt);
  if (inner->is(TypeKind::Matrix)) refuse(usedAt, "an address of a matrix, which says nothing of its layout,");
  return {type, declarations_.layoutOf(id)};
}

Addresses::Offset Addresses::offsetOf(const DevicePlace& place, Location usedAt) {
  const auto [whole, wholeLayout] = pointeeOf(place, usedAt);
  const Type* type = whole;
  const Layout* layout = &wholeLayout;
  Offset offset;
  for (Inst* index : place.indices) {
    if (type->is(TypeKind::Struct)) {
      layout = &layout->children[index->bits];
      offset.constant += layout->offset;
      type = type->child(static_cast<uint32_t>(index->bits));
      continue;
    }
    // A column keeps its matrix's layout, in which its components are a stride apart if that is row-major.
    const bool isStrided = type->is(TypeKind::Array) || type->is(TypeKind::Matrix) != layout->rowMajor;
    const uint32_t stride = isStrided ? layout->stride : scalarBytes(type);
    if (index->is(Op::Constant)) {
      offset.constant += static_cast<uint64_t>(signedValue(index)) * stride;
    } else {
      offset.indicesAndStrides.emplace_back(index, stride);
    }
    if (type->is(TypeKind::Array)) layout = layout->children.data();
    type = type->element;
  }
  return offset;
}

Inst* Addresses::addressOf(Builder& b, const DevicePlace& place) {
  if (place.indices.empty()) return place.address;
  const Offset offset = offsetOf(place, b.location);
  Inst* address = advance(b, place.address, b.module().scalarConstant(place.address->type, offset.constant), 1);
  for (const auto& [index, stride] : offset.indicesAndStrides) address = advance(b, address, index, stride);
  return address;
}

Inst* Addresses::pointerTo(Builder& b, const DevicePlace& place, uint32_t alignment) {
  auto [type, layout] = pointeeOf(place, b.location);
  Operands indices = place.indices;
  if (!type->is(TypeKind::Struct)) {
    type = b.types().structure("Pointee", {{"value", type}});
    layout = {.children = {layout}};
    indices.insert(indices.begin(), b.u32(0));
  }
  GlobalInfo info = place.access;
  info.layout = std::move(layout);
  Inst* root = b.pointerAt(place.address, type, std::move(info), 1);
  Inst* pointer = b.access(root, indices);

  const Offset offset = offsetOf(place, b.location);
  uint64_t offsetBits = offset.constant | kLargestAlignment;
  for (const auto& term : offset.indicesAndStrides) offsetBits |= term.second;
  const uint32_t visible = 1U << std::countr_zero(offsetBits);
  Alignment& known = alignments_[place.pointerType];
  known.pointers.push_back(root);
  if (alignment != 0 && alignment < visible) known.atMost = std::min(known.atMost, alignment);
  // An atomic operation states no alignment, and has that of its scalar.
  known.atLeast =
      std::max(known.atLeast, std::min(visible, alignment != 0 ? alignment : scalarBytes(pointer->pointee())));
  return pointer;
}

void Addresses::settleAlignments() {
  for (const auto& [type, known] : alignments_) {
    for (Inst* pointer : known.pointers) pointer->literals[0] = std::min(known.atLeast, known.atMost);
  }
}

}  // namespace shadeport::spirv
