#include "passes/stored_type.h"

#include <algorithm>
#include <numeric>
#include <utility>

namespace shadeport::passes {
namespace {

using namespace ir;

constexpr uint32_t kWord = 4;
constexpr uint32_t kRegister = 16;
constexpr uint32_t kUnbounded = UINT32_MAX;

uint32_t roundUp(uint32_t value, uint32_t alignment) { return (value + alignment - 1) / alignment * alignment; }

bool isEmpty(const Type* type) {
  return !contains(type, [](const Type* part) { return !part->is(TypeKind::Struct) && !part->is(TypeKind::Array); });
}

/// Where a value must fit.
struct Spot {
  uint32_t alignment = kRegister;  ///< Every address that the value can have is a multiple of this.
  uint32_t room = kUnbounded;      ///< The bytes before the next value.
  uint32_t padTo = 0;              ///< The size that a struct should take.
  bool fullRegisters = false;      ///< In a constant buffer, nothing may be packed into the value's last register.
  uint32_t dimensions = 0;         ///< Of the arrays around the value, within its member.

  Spot at(uint32_t offset, uint32_t newRoom) const { return {std::gcd(alignment, offset), newRoom}; }
};

class Search {
 public:
  Search(Types& types, const PackingRules& rules) : types_(types), rules_(rules) {}

  std::optional<StoredType> find(const Type* type, const Layout& layout, const Spot& spot, bool isTop = false) {
    const bool startsRegister = is(Packing::HlslConstant) && !type->isScalarOrVector();
    if (startsRegister && spot.alignment < kRegister) return std::nullopt;
    std::optional<StoredType> stored;
    switch (type->kind) {
      case TypeKind::Vector: stored = vector(type, spot); break;
      case TypeKind::Matrix: stored = matrix(type, layout, spot); break;
      case TypeKind::Array: stored = array(type, type->element, layout.children[0], layout.stride, spot); break;
      case TypeKind::Struct: stored = structure(type, layout, spot, isTop); break;
      default: stored = {type, kWord};
    }
    if (stored && startsRegister) stored->alignment = kRegister;
    if (stored && stored->size <= spot.room) return stored;
    return isHlsl() || isTop || type->isScalarOrVector() ? std::nullopt : words(type, layout, spot);
  }

 private:
  bool is(Packing packing) const { return rules_.packing == packing; }
  bool isHlsl() const { return is(Packing::HlslStructured) || is(Packing::HlslConstant); }

  /// Direct3D puts the next member in the padding of an array's last element, which no struct in C++ can do.
  std::optional<StoredType> words(const Type* type, const Layout& layout, const Spot& spot) const {
    const auto size = static_cast<uint32_t>(extent(type, layout));
    if (size > spot.room || size == 0 || contains(type, [](const Type* part) { return part->isRuntimeArray(); }))
      return std::nullopt;
    return StoredType{.type = types_.array(types_.u32(), size / kWord),
                      .size = size,
                      .isLogical = false,
                      .isDense = false,
                      .asWords = layout};
  }

  StoredType naturalVector(const Type* type) const {
    StoredType stored{.type = type, .size = type->count * kWord, .children = {{type->element, kWord}}};
    const uint32_t wide = type->count == 2 ? 8 : 16;
    if (is(Packing::Metal)) {
      stored.isDense = type->count != 3;
      stored.size = stored.alignment = wide;
    }
    if ((is(Packing::Cuda) && type->count != 3) || (is(Packing::HlslStructured) && rules_.portable))
      stored.alignment = wide;
    return stored;
  }

  bool fits(const StoredType& stored, const Spot& spot) const {
    return stored.alignment <= spot.alignment && stored.size <= spot.room && (stored.isDense || !rules_.isWritable);
  }

  std::optional<StoredType> vector(const Type* type, const Spot& spot) const {
    StoredType stored = naturalVector(type);
    if (fits(stored, spot)) return stored;
    if (isHlsl()) return std::nullopt;
    const Type* tight =
        is(Packing::Metal) ? types_.packedVector(type->element, type->count) : types_.array(type->element, type->count);
    return StoredType{.type = tight, .size = type->count * kWord, .isLogical = false, .children = stored.children};
  }

  std::optional<StoredType> matrix(const Type* type, const Layout& layout, const Spot& spot) {
    const Type* lines =
        layout.rowMajor ? types_.matrix(types_.vector(type->scalar(), type->count), type->element->count) : type;
    const StoredType line = naturalVector(lines->element);
    std::optional<StoredType> stored = StoredType{lines, (lines->count - 1) * layout.stride + line.size, line.alignment,
                                                  true, line.isDense && line.size == layout.stride};
    stored->children = {line};
    const bool isWhole = !spot.fullRegisters || line.size == kRegister;
    // DXC writes invalid SPIR-V for matrices in an array of arrays.
    const bool isTooDeep = isHlsl() && spot.dimensions > 1;
    if (strideOf(line) != layout.stride || !fits(*stored, spot) || !isWhole || isTooDeep) {
      stored = array(lines, lines->element, {}, layout.stride, spot);
    }
    if (stored && layout.rowMajor) stored->isLogical = false;
    if (stored) stored->transposed = layout.rowMajor;
    return stored;
  }

  /// Zero where the layouts that must agree do not.
  uint32_t strideOf(const StoredType& element) const {
    if (is(Packing::HlslConstant)) return roundUp(element.size, kRegister);
    return element.size % element.alignment == 0 ? element.size : 0;
  }

  std::optional<StoredType> array(const Type* type, const Type* elementType, const Layout& elementLayout,
                                  uint32_t stride, const Spot& spot) {
    if (stride == 0 || (is(Packing::HlslConstant) && stride % kRegister != 0)) return std::nullopt;
    Spot inner = spot.at(stride, stride);
    inner.padTo = stride;
    inner.dimensions = spot.dimensions + (type->count == 0 ? 0 : 1);
    inner.fullRegisters = spot.fullRegisters;
    std::optional<StoredType> element = find(elementType, elementLayout, inner);
    if (!element) return std::nullopt;

    StoredType stored{.alignment = element->alignment, .isDense = element->isDense && element->size == stride};
    const Type* slot = element->type;
    uint32_t slotSize = element->size;
    stored.wrapped = strideOf(*element) != stride || (spot.fullRegisters && slotSize != stride);
    if (stored.wrapped) {
      const bool endsRagged = is(Packing::HlslConstant) && !slot->isScalarOrVector() && slotSize % kRegister != 0;
      if (endsRagged)
        return spot.fullRegisters ? std::nullopt
                                  : array(type, elementType, elementLayout, stride,
                                          {spot.alignment, spot.room, 0, true, spot.dimensions});
      std::vector<StructMember> members = {{"value", slot}};
      pad(members, slotSize, stride);
      slot = types_.structure("Padded", std::move(members));
      slotSize = stride;
    }
    const uint64_t size = type->count == 0 ? 0 : uint64_t{type->count - 1} * stride + slotSize;
    if (size >= kUnbounded) return std::nullopt;
    stored.type = types_.array(slot, type->count);
    stored.size = static_cast<uint32_t>(size);
    stored.isLogical = stored.type == type && element->isLogical;
    stored.children = {*element};
    return stored;
  }

  void pad(std::vector<StructMember>& members, uint32_t from, uint32_t to) const {
    const auto add = [&](const Type* type, uint32_t count) {
      members.push_back({"pad", count == 1 ? type : types_.array(type, count)});
    };
    if (!is(Packing::HlslConstant) && from < to) return add(types_.u32(), (to - from) / kWord);
    // In a constant buffer, every array element takes a register.
    while (from < to) {
      const uint32_t registers = from % kRegister == 0 ? (to - from) / kRegister : 0;
      add(registers > 0 ? types_.vector(types_.u32(), 4) : types_.u32(), std::max(registers, 1U));
      from += registers > 0 ? registers * kRegister : kWord;
    }
  }

  /// Where the target puts a member that follows `end`, when there is no padding.
  uint32_t placement(uint32_t end, const Type* type, uint32_t alignment) const {
    if (is(Packing::HlslStructured)) return end;
    if (!is(Packing::HlslConstant)) return roundUp(end, alignment);
    const bool sharesRegister = type->isScalarOrVector() && end % kRegister + type->width() * kWord <= kRegister;
    return sharesRegister || rules_.fillsRegisters ? end : roundUp(end, kRegister);
  }

  /// Direct3D packs a member into the last register of an aggregate, and Vulkan does not. Padding would have to suit
  /// both, so the aggregate fills its register instead.
  std::optional<StoredType> member(const Type* type, const Layout& layout, Spot spot, const Type* next) {
    std::optional<StoredType> stored = find(type, layout, spot);
    if (!stored || !is(Packing::HlslConstant) || type->isScalarOrVector() || stored->size % kRegister == 0)
      return stored;
    const bool nextFollows = next == nullptr ? !spot.fullRegisters : placement(stored->size, next, kWord) == spot.room;
    const bool nextShares = spot.room < roundUp(stored->size, kRegister);
    if (nextFollows && !rules_.fillsRegisters && !(nextShares && rules_.portable)) return stored;
    spot.fullRegisters = true;
    return find(type, layout, spot);
  }

  std::optional<StoredType> structure(const Type* type, const Layout& layout, const Spot& spot, bool isTop) {
    std::vector<uint32_t> order(type->childCount());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, {}, [&](uint32_t i) { return layout.children[i].offset; });
    std::erase_if(order, [&](uint32_t i) { return isEmpty(type->child(i)); });
    if (order.empty() && !isTop) return std::nullopt;

    // A struct's size is a multiple of its alignment, so a tight spot may allow less than the address does.
    const auto extentOfAll = static_cast<uint32_t>(extent(type, layout));
    Spot inside = spot;
    while (!isHlsl() && inside.alignment > kWord && roundUp(extentOfAll, inside.alignment) > spot.room)
      inside.alignment /= 2;

    StoredType stored{.children = std::vector<StoredType>(type->childCount()),
                      .memberIndex = std::vector<uint32_t>(type->childCount())};
    std::vector<StructMember> members;
    uint32_t end = 0;
    for (size_t position = 0; position < order.size(); ++position) {
      const uint32_t i = order[position];
      const uint32_t offset = layout.children[i].offset;
      const bool isLast = position + 1 == order.size();
      Spot place = inside.at(offset, (isLast ? spot.room : layout.children[order[position + 1]].offset) - offset);
      place.fullRegisters =
          isLast && is(Packing::HlslConstant) && (spot.fullRegisters || spot.padTo > roundUp(extentOfAll, kRegister));
      const auto child =
          member(type->child(i), layout.children[i], place, isLast ? nullptr : type->child(order[position + 1]));
      if (!child || offset < end) return std::nullopt;
      if (placement(end, child->type, child->alignment) != offset) pad(members, end, offset);
      if (is(Packing::HlslConstant) && child->type->is(TypeKind::Vector) &&
          offset % kRegister + child->size > kRegister) {
        return std::nullopt;
      }
      stored.isDense = stored.isDense && child->isDense && offset == end;
      stored.isLogical = stored.isLogical && child->isLogical;
      stored.alignment = std::max(stored.alignment, child->alignment);
      stored.memberIndex[i] = static_cast<uint32_t>(members.size());
      stored.children[i] = *child;
      members.push_back({type->members[i].name, child->type});
      end = offset + child->size;
    }

    // An empty member has no words, so nothing is ever loaded or stored through it.
    for (uint32_t i = 0; i < type->childCount(); ++i) {
      if (isEmpty(type->child(i)))
        stored.children[i] = {.isLogical = false, .isDense = false, .asWords = layout.children[i]};
    }
    if (members.empty()) pad(members, std::exchange(end, kWord), kWord);
    stored.size = isHlsl() ? end : roundUp(end, stored.alignment);
    uint32_t wanted = std::max(spot.padTo, stored.size);
    if (is(Packing::HlslStructured) && !isTop) wanted = roundUp(wanted, stored.alignment);
    if (is(Packing::HlslConstant)) {
      wanted = spot.fullRegisters || wanted > roundUp(end, kRegister) ? roundUp(wanted, kRegister) : end;
    }
    if (wanted != stored.size) pad(members, end, wanted);
    stored.size = wanted;
    stored.isDense = stored.isDense && wanted == end;
    stored.isLogical = stored.isLogical && members == type->members;
    stored.type =
        stored.isLogical ? type : types_.structure(isTop ? type->name : type->name + "_stored", std::move(members));
    return stored;
  }

  Types& types_;
  const PackingRules& rules_;
};

}  // namespace

std::optional<StoredType> findStoredType(Types& types, const Type* type, const Layout& layout,
                                         const PackingRules& rules) {
  if (extent(type, layout) >= kUnbounded / 2) return std::nullopt;
  return Search(types, rules).find(type, layout, {}, true);
}

}  // namespace shadeport::passes
