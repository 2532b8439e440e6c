#include <fmt/format.h>

#include <numeric>

#include "passes/buffer_places.h"
#include "passes/polyfill_recipes.h"

namespace shadeport::passes {
namespace {

using namespace ir;
using Kind = RawMemory::Kind;

Inst* hinted(std::string_view name, Inst* value) {
  if (!value->is(Op::Constant)) named(name, value)->flags |= kNameIsHint;
  return value;
}

}  // namespace

RawPlace RawPlace::child(Builder& b, Inst* index) const {
  RawPlace next = *this;
  if (type->is(TypeKind::Struct)) {
    const auto member = static_cast<uint32_t>(index->bits);
    next.type = type->child(member);
    next.layout = &layout->children[member];
    next.fixedOffset += next.layout->offset;
    return next;
  }
  next.type = type->element;
  uint32_t stride = componentStride != 0 ? componentStride : scalarBytes(type);
  if (!type->is(TypeKind::Vector) && !(type->is(TypeKind::Matrix) && layout->rowMajor)) stride = layout->stride;
  if (type->is(TypeKind::Matrix) && layout->rowMajor) next.componentStride = layout->stride;
  if (type->is(TypeKind::Array)) next.layout = layout->children.data();
  if (index->is(Op::Constant) &&
      (memory.kind != Kind::Address || index->bits < UINT32_MAX / 2 / std::max(stride, 1U))) {
    next.fixedOffset += static_cast<uint32_t>(index->bits) * stride;
    return next;
  }
  next.baseAlignment = std::gcd(baseAlignment, stride);
  if (memory.kind == Kind::Address) {
    Inst* step = b.mul(b.convert(memory.base->type, index), like(b, memory.base, stride));
    next.memory.base = hinted("address", b.add(memory.base, step));
    return next;
  }
  Inst* step = b.mul(b.convert(b.types().u32(), b.bitcast(TypeKind::Uint, index)), b.u32(stride / memory.unit));
  next.variableOffset = hinted("offset", variableOffset == nullptr ? step : b.add(variableOffset, step));
  return next;
}

// Vulkan demands that a scalar behind an address is aligned, whatever is known of the address.
uint32_t RawPlace::alignment() const {
  return std::max(std::gcd(baseAlignment, fixedOffset), memory.kind == Kind::Address ? scalarBytes(type) : 1);
}

Inst* RawPlace::position(Builder& b) const {
  Inst* variable = memory.kind == Kind::Address ? memory.base : variableOffset;
  const uint32_t fixed = fixedOffset / memory.unit;
  if (variable == nullptr) return b.u32(fixed);
  return fixed == 0 ? variable : b.add(variable, like(b, variable, fixed));
}

bool RawPlace::movesWhole(uint32_t narrowestBits) const {
  const uint32_t bytes = scalarBytes(type);
  if (memory.kind == Kind::Registers || memory.kind == Kind::Words) return type->isScalar() && bytes == 4;
  if (bytes * 8 < narrowestBits || alignment() < bytes) return false;
  if (type->isScalar()) return true;
  return !memory.byAtomics && (!memory.alignsVectors || (type->count != 3 && alignment() >= tightSize(type)));
}

bool RawPlace::coversWords() const {
  const uint32_t bytes = scalarBytes(type);
  return alignment() >= 4 && tightSize(type) % 4 == 0 && (bytes < 4 || (bytes > 4 && type->isScalar()));
}

RawPlace RawPlace::asWords(Builder& b) const {
  RawPlace words = *this;
  words.type = b.types().vector(b.types().u32(), static_cast<uint32_t>(tightSize(type) / 4));
  words.componentStride = 0;
  return words;
}

Inst* RawPlace::address(Builder& b) const {
  Inst* at = position(b);
  switch (memory.kind) {
    case Kind::Bytes:
      return b.emit(Op::RawAddress, b.types().pointer(memory.base->type->space, type), {memory.base, at});
    case Kind::Words: return b.access(memory.base, {memory.unit == 4 ? at : b.div(at, b.u32(4))});
    case Kind::Registers: {
      Inst* word = b.div(at, b.u32(4));
      return b.access(memory.base, {b.u32(0), b.div(word, b.u32(4)), b.op(Op::Rem, {word, b.u32(4)})});
    }
    default:
      return b.pointerAt(at, type, {.readOnly = memory.info->readOnly, .coherent = memory.info->coherent}, alignment());
  }
}

Inst* RawPlace::loadWhole(Builder& b) const {
  if (memory.byAtomics) return b.bitcast(type, b.op(Op::AtomicLoad, {address(b)}));
  if (memory.kind != Kind::Bytes) return b.bitcast(type, b.load(address(b)));
  const bool isOfWords = !memory.alignsVectors && scalarBytes(type) == 4;
  const Type* moved = isOfWords ? b.types().withKind(type, TypeKind::Uint) : type;
  return b.bitcast(type, b.emit(Op::RawLoad, moved, {memory.base, position(b)}));
}

Inst* RawPlace::storeWhole(Builder& b, Inst* value) const {
  if (memory.kind != Kind::Bytes || memory.byAtomics) {
    Inst* pointer = address(b);
    return b.op(memory.byAtomics ? Op::AtomicStore : Op::Store, {pointer, b.bitcast(pointer->pointee(), value)});
  }
  const bool isOfWords = !memory.alignsVectors && scalarBytes(type) == 4;
  return b.op(Op::RawStore, {memory.base, position(b), isOfWords ? b.bitcast(TypeKind::Uint, value) : value});
}

std::pair<RawPlace, Inst*> RawPlace::enclosingWord(Builder& b) const {
  RawPlace word = *this;
  word.type = b.types().u32();
  if (baseAlignment >= 4) {
    word.fixedOffset &= ~3U;
    return {word, b.u32(fixedOffset % 4 * 8)};
  }
  Inst* at = position(b);
  Inst*& start = memory.kind == Kind::Address ? word.memory.base : word.variableOffset;
  // The others divide the offset by four, which drops these bits anyway.
  const bool countsBytes = memory.kind == Kind::Bytes || memory.kind == Kind::Address;
  start = countsBytes ? hinted("word", b.bitAnd(at, scalarLike(b, at, ~uint64_t{3}))) : at;
  word.fixedOffset = 0;
  word.baseAlignment = 4;
  return {word, hinted("shift", b.mul(b.bitAnd(b.convert(word.type, at), b.u32(3)), b.u32(8)))};
}

// Another thread may be writing the rest of the word, so a store clears and sets its own bits atomically.
Inst* RawPlace::accessPart(Builder& b, Inst* value) const {
  const auto [word, shift] = enclosingWord(b);
  const Type* bits = type->holdsFloats() ? b.types().withKind(type, TypeKind::Uint) : type;
  if (value == nullptr) return b.bitcast(type, b.convert(bits, b.shr(word.loadWhole(b), shift)));
  Inst* pointer = word.address(b);
  b.op(Op::AtomicAnd, {pointer, b.invert(b.shl(b.u32((1U << type->bits) - 1), shift))});
  return b.op(Op::AtomicOr, {pointer, b.shl(b.convert(word.type, b.bitcast(TypeKind::Uint, value)), shift)});
}

Inst* RawPlace::accessPartByCall(Builder& b, Inst* value) const {
  const bool stores = value != nullptr;
  if (!memory.base->is(Op::Global) || memory.partFunctions == nullptr || (!stores && baseAlignment >= 4))
    return accessPart(b, value);
  Function*& function = (*memory.partFunctions)[{memory.base, type, stores}];
  if (function == nullptr) {
    function =
        b.module().addFunction(fmt::format("{}_{}_{}", stores ? "store" : "load", memory.base->name, toString(type)),
                               stores ? b.types().voidType() : type, b.location);
    const RawPlace anywhere{type, layout, memory, 1, b.module().addParameter(function, "offset", b.types().u32())};
    Builder inside = b.in(function->body);
    Inst* result = anywhere.accessPart(inside, stores ? b.module().addParameter(function, "value", type) : nullptr);
    if (!stores) inside.ret(result);
  }
  return b.call(function, stores ? Operands{position(b), value} : Operands{position(b)});
}

Inst* RawPlace::load(Builder& b) const {
  if (!isContiguous()) return nullptr;
  if (movesWhole(memory.narrowestLoad)) return loadWhole(b);
  if (!coversWords() && (!type->isScalar() || type->bits < 32)) {
    return type->isScalar() ? accessPartByCall(b, nullptr) : nullptr;
  }
  const RawPlace words = asWords(b);
  if (words.type->isScalar() || words.movesWhole(32)) return b.bitcast(type, words.loadWhole(b));
  Inst* low = words.child(b, b.u32(0)).loadWhole(b);
  return b.bitcast(type, b.construct(words.type, {low, words.child(b, b.u32(1)).loadWhole(b)}));
}

Inst* RawPlace::store(Builder& b, Inst* value) const {
  if (!isContiguous()) return nullptr;
  if (movesWhole(memory.narrowestStore)) return storeWhole(b, value);
  if (!coversWords() && (!type->isScalar() || type->bits < 32)) {
    return type->isScalar() ? accessPartByCall(b, value) : nullptr;
  }
  const RawPlace words = asWords(b);
  Inst* bits = b.bitcast(words.type, value);
  if (words.type->isScalar() || words.movesWhole(32)) return words.storeWhole(b, bits);
  words.child(b, b.u32(0)).storeWhole(b, b.extract(bits, 0));
  return words.child(b, b.u32(1)).storeWhole(b, b.extract(bits, 1));
}

}  // namespace shadeport::passes
