#include <bit>

#include "frontend/hlsl/lower/emitter.h"
#include "frontend/hlsl/sema/layout.h"

namespace shadeport::hlsl::lower {
namespace {

using enum Intrinsic;

/// A byte-address buffer is an array of words. A value in it is packed as in a structured buffer.
class ByteAccess {
 public:
  ByteAccess(Emitter& e, Inst* buffer, Inst* address) : b_(e.b), buffer_(buffer), address_(address) {}

  Inst* load(const ir::Type* type, const ir::Layout& layout, uint32_t offset) {
    if (type->isScalar()) return loadScalar(type, offset);
    ir::Operands parts;
    for (uint32_t i = 0; i < type->childCount(); ++i) {
      const auto [inner, start] = child(type, layout, i);
      parts.push_back(load(type->child(i), inner, offset + start));
    }
    return b_.construct(type, std::move(parts));
  }

  void store(Inst* value, const ir::Layout& layout, uint32_t offset) {
    if (value->type->isScalar()) return storeScalar(value, offset);
    for (uint32_t i = 0; i < value->type->childCount(); ++i) {
      const auto [inner, start] = child(value->type, layout, i);
      store(b_.extract(value, i), inner, offset + start);
    }
  }

 private:
  /// The layout that a vector gets here has the distance between its components as its stride, or else 0.
  static std::pair<ir::Layout, uint32_t> child(const ir::Type* type, const ir::Layout& layout, uint32_t index) {
    switch (type->kind) {
      case ir::TypeKind::Struct: return {layout.children[index], layout.children[index].offset};
      case ir::TypeKind::Array: return {layout.children[0], index * layout.stride};
      case ir::TypeKind::Matrix:
        if (layout.rowMajor) return {{.stride = layout.stride}, index * ir::scalarBytes(type)};
        return {{}, index * layout.stride};
      default: return {{}, index * (layout.stride != 0 ? layout.stride : ir::scalarBytes(type))};
    }
  }

  Inst* plus(Inst* base, uint32_t amount) { return amount == 0 ? base : b_.add(base, b_.u32(amount)); }
  Inst* pointerAt(Inst* index) { return b_.access(buffer_, {b_.u32(0), index}); }

  Inst* word(uint32_t offset) {
    if (firstWord_ == nullptr) firstWord_ = b_.shr(address_, b_.u32(2));
    return pointerAt(plus(firstWord_, offset / 4));
  }

  /// The word that holds a 16-bit value, and the value's place in it in bits.
  std::pair<Inst*, Inst*> halfWord(uint32_t offset) {
    Inst* address = plus(address_, offset);
    return {pointerAt(b_.shr(address, b_.u32(2))), b_.shl(b_.bitAnd(address, b_.u32(2)), b_.u32(3))};
  }

  Inst* loadScalar(const ir::Type* type, uint32_t offset) {
    ir::Types& types = b_.types();
    if (type->bits == 16) {
      const auto [pointer, shift] = halfWord(offset);
      return b_.bitcast(type, b_.convert(types.number(ir::TypeKind::Uint, 16), b_.shr(b_.load(pointer), shift)));
    }
    Inst* bits = b_.load(word(offset));
    if (type->bits == 64) bits = b_.construct(types.vector(types.u32(), 2), {bits, b_.load(word(offset + 4))});
    return type->holdsBools() ? b_.convert(type, bits) : b_.bitcast(type, bits);
  }

  void storeScalar(Inst* value, uint32_t offset) {
    ir::Types& types = b_.types();
    if (value->type->bits == 16) {
      // Another thread may be writing the other half.
      const auto [pointer, shift] = halfWord(offset);
      b_.op(Op::AtomicAnd, {pointer, b_.invert(b_.shl(b_.u32(0xffff), shift))});
      b_.op(Op::AtomicOr, {pointer, b_.shl(b_.convert(types.u32(), b_.bitcast(ir::TypeKind::Uint, value)), shift)});
      return;
    }
    const uint32_t words = value->type->bits == 64 ? 2 : 1;
    Inst* bits = value->type->holdsBools() ? b_.convert(types.u32(), value)
                                           : b_.bitcast(types.vector(types.u32(), words), value);
    for (uint32_t i = 0; i < words; ++i) {
      Inst* pointer = word(offset + 4 * i);
      b_.store(pointer, b_.extract(bits, i));
    }
  }

  ir::Builder& b_;
  Inst* buffer_;
  Inst* address_;
  Inst* firstWord_ = nullptr;
};

Order defaultOrder(const Unit& unit) { return unit.options.rowMajorByDefault ? Order::RowMajor : Order::ColumnMajor; }

Packing structuredPacking(const Unit& unit) {
  return unit.options.layout == HlslLayout::Vulkan ? Packing::Std430 : Packing::Tight;
}

Inst* accessBytes(Emitter& e, const IntrinsicCall& call) {
  const Order order = defaultOrder(e.unit);
  const Type* type = call.id == LoadBytes ? call.expr.type : call.operands[2].type;
  requireFlattenable(e, type);
  const ir::Layout layout = layOut(type, order, Packing::Tight).layout;
  ByteAccess access(e, resourcePointer(e, call.operands[0]), call.value(1));
  if (call.id == LoadBytes) return fromStored(e, access.load(storedType(e.unit, type, order), layout, 0), type, order);
  access.store(toStored(e, call.value(2), type, order), layout, 0);
  return nullptr;
}

Place elementAt(Emitter& e, const Place& buffer, Inst* index) {
  Place element = pointerPlace(buffer.type->element, e.b.access(resourcePointer(e, buffer), {e.b.u32(0), index}));
  element.order = buffer.type->order;
  return element;
}

/// Gives the index of the element that was added or removed.
Inst* stepCounter(Emitter& e, const Place& buffer, bool isUp) {
  Inst* one = e.b.u32(1);
  Inst* old =
      e.b.op(isUp ? Op::AtomicAdd : Op::AtomicSub, {e.b.access(companionPointer(e, buffer), {e.b.u32(0)}), one});
  return isUp ? old : e.b.sub(old, one);
}

Inst* measure(Emitter& e, const IntrinsicCall& call) {
  const Place& buffer = call.operands[0];
  Inst* length = e.b.op(Op::ArrayLength, {e.b.access(resourcePointer(e, buffer), {e.b.u32(0)})});
  storeConverted(e, call.operands[1], call.id == ByteCount ? e.b.mul(length, e.b.u32(4)) : length, call.expr.workType);
  if (call.id == ByteCount) return nullptr;
  const uint64_t stride = layOut(buffer.type->element, buffer.type->order, structuredPacking(e.unit)).stride();
  storeConverted(e, call.operands[2], e.b.u32(static_cast<uint32_t>(stride)), call.expr.workType);
  return nullptr;
}

}  // namespace

Inst* lowerBufferMethod(Emitter& e, const IntrinsicCall& call) {
  const Place& buffer = call.operands[0];
  switch (call.id) {
    case LoadElement: return load(e, elementAt(e, buffer, call.value(1)));
    case IncrementCounter:
    case DecrementCounter: return stepCounter(e, buffer, call.id == IncrementCounter);
    case Append: store(e, elementAt(e, buffer, stepCounter(e, buffer, true)), call.value(1)); return nullptr;
    case Consume: return load(e, elementAt(e, buffer, stepCounter(e, buffer, false)));
    case ElementCount:
    case ByteCount: return measure(e, call);
    default: return accessBytes(e, call);
  }
}

Inst* lowerAtAddress(Emitter& e, const IntrinsicCall& call) {
  const bool isLoad = call.id == LoadAtAddress;
  const Type* type = isLoad ? call.expr.type : call.operands[1].type;
  const Order order = defaultOrder(e.unit);
  const Placement placement = layOut(type, order, structuredPacking(e.unit));
  const Inst* alignment = call.optional(isLoad ? 1 : 2);
  if (alignment == nullptr) alignment = e.b.u32(4);
  if (!alignment->is(Op::Constant) || !std::has_single_bit(alignment->bits))
    fail(e.position(), "the alignment must be a constant power of two");
  // Vulkan wants every scalar at a multiple of its own size, whatever the call says.
  const uint32_t bytes =
      std::max(static_cast<uint32_t>(alignment->bits), layOut(type, order, Packing::Tight).alignment);
  const ir::Type* block = e.irTypes().structure("Addressed", {{"value", storedType(e.unit, type, order)}});
  Inst* pointer = e.b.pointerAt(call.value(0), block, {.layout = {.children = {placement.layout}}}, bytes);
  Place place = pointerPlace(type, e.b.access(pointer, {e.b.u32(0)}));
  place.order = order;
  if (isLoad) return load(e, place);
  store(e, place, call.value(1));
  return nullptr;
}

Place wordPlace(Emitter& e, const Expr& word) {
  const Place buffer = lowerPlace(e, *word.operands[0]);
  const bool isWide = info(word.type->scalar).bits == 64;
  Inst* index = e.b.shr(lowerValue(e, *word.operands[1]), e.b.u32(isWide ? 3 : 2));
  return pointerPlace(
      word.type, e.b.access(isWide ? companionPointer(e, buffer) : resourcePointer(e, buffer), {e.b.u32(0), index}));
}

}  // namespace shadeport::hlsl::lower
