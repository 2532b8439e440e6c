// Direct3D packs a constant buffer into 16-byte registers. An aggregate and each array element starts one, and a vector
// never crosses from one into the next.
#include <algorithm>

#include "passes/stored_type_search.h"

namespace shadeport::passes {
namespace {

using namespace ir;

class RegisterSearch : public TypeSearch {
 public:
  using TypeSearch::TypeSearch;

  std::optional<StoredType> find(const Type* type, const Layout& layout, const Spot& spot, bool isTop) override {
    if (type->is(TypeKind::Vector) && tightSize(type) > kRegisterBytes) return std::nullopt;
    if (type->isScalarOrVector()) return TypeSearch::find(type, layout, spot, isTop);
    if (spot.alignment < kRegisterBytes) return std::nullopt;
    std::optional<StoredType> stored = TypeSearch::find(type, layout, spot, isTop);
    if (stored) stored->alignment = kRegisterBytes;
    return stored;
  }

 private:
  uint32_t strideOf(const StoredType& element) const override { return roundUp(element.size, kRegisterBytes); }

  std::optional<StoredType> array(const Type* type, const Layout& elementLayout, uint32_t stride,
                                  const Spot& spot) override {
    if (stride % kRegisterBytes != 0) return std::nullopt;
    std::optional<StoredType> stored = TypeSearch::array(type, elementLayout, stride, spot);
    if (!stored || !stored->wrapped) return stored;
    const StoredType& element = stored->children[0];
    const bool endsRagged = !element.type->isScalarOrVector() && element.size % kRegisterBytes != 0;
    if (!endsRagged) return stored;
    if (spot.fullRegisters) return std::nullopt;
    return array(type, elementLayout, stride, {spot.alignment, spot.room, 0, true, spot.dimensions});
  }

  /// Direct3D packs a member into the last register of an aggregate, and Vulkan does not. Padding would have to suit
  /// both, so the aggregate fills its register instead.
  std::optional<StoredType> member(const Type* type, const Layout& layout, Spot spot,
                                   const Surroundings& around) override {
    if (type->isScalarOrVector()) {
      const bool crosses = around.offset % kRegisterBytes + tightSize(type) > kRegisterBytes;
      return crosses ? std::nullopt : find(type, layout, spot, false);
    }
    const bool isPadded = around.whole.fullRegisters || around.whole.padTo > roundUp(around.extent, kRegisterBytes);
    spot.fullRegisters = around.next == nullptr && isPadded;
    std::optional<StoredType> stored = find(type, layout, spot, false);
    if (!stored || stored->size % kRegisterBytes == 0) return stored;
    const bool nextFollows =
        around.next == nullptr ? !spot.fullRegisters : placement(stored->size, {around.next}) == spot.room;
    const bool nextShares = spot.room < roundUp(stored->size, kRegisterBytes);
    if (nextFollows && !rules().fillsRegisters && !(nextShares && rules().portable)) return stored;
    spot.fullRegisters = true;
    return find(type, layout, spot, false);
  }

  uint32_t placement(uint32_t end, const StoredType& member) const override {
    const bool sharesRegister =
        member.type->isScalarOrVector() && end % kRegisterBytes + tightSize(member.type) <= kRegisterBytes;
    return sharesRegister || rules().fillsRegisters ? end : roundUp(end, kRegisterBytes);
  }

  uint32_t paddedSize(const StoredType& stored, const Spot& spot, bool /*isTop*/) const override {
    const uint32_t wanted = std::max(spot.padTo, stored.size);
    const bool isPadded = spot.fullRegisters || wanted > roundUp(stored.size, kRegisterBytes);
    return isPadded ? roundUp(wanted, kRegisterBytes) : stored.size;
  }

  // Every array element would take a register.
  void pad(std::vector<StructMember>& members, uint32_t from, uint32_t to, uint32_t /*widest*/) const override {
    while (from < to) {
      if (const uint32_t registers = from % kRegisterBytes == 0 ? (to - from) / kRegisterBytes : 0) {
        addPadding(members, types().vector(types().u32(), 4), registers);
        from += registers * kRegisterBytes;
        continue;
      }
      const uint32_t bytes = from % kWordBytes == 0 && to - from >= kWordBytes ? kWordBytes : 2;
      addPadding(members, types().number(TypeKind::Uint, bytes * 8), 1);
      from += bytes;
    }
  }
};

}  // namespace

std::optional<StoredType> findInRegisters(Types& types, const Type* type, const Layout& layout,
                                          const PackingRules& rules) {
  return RegisterSearch(types, rules).find(type, layout, {}, true);
}

}  // namespace shadeport::passes
