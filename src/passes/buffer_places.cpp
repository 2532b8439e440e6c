#include "passes/buffer_places.h"

namespace shadeport::passes {

using namespace ir;

TypedPlace TypedPlace::child(Builder& b, Inst* index) const {
  if (stored->asWords) {
    const RawPlace next = word.value_or(RawPlace{type, &*stored->asWords, pointer, nullptr, 0, 4, 4}).child(b, index);
    return {next.type, stored, pointer, byAtomics, nullptr, next};
  }
  if (type->is(TypeKind::Struct)) {
    const auto member = static_cast<uint32_t>(index->bits);
    return {type->child(member), &stored->children[member], b.access(pointer, {b.u32(stored->memberIndex[member])}),
            byAtomics};
  }
  if (stored->transposed && column == nullptr) return {type->element, stored, pointer, byAtomics, index};
  Operands path = {index};
  if (stored->wrapped) path.push_back(b.u32(0));
  const StoredType* element = stored->children.data();
  if (column != nullptr) {
    path.push_back(column);
    element = element->children.data();
  }
  return {type->element, element, b.access(pointer, path), byAtomics};
}

Inst* TypedPlace::address(Builder& b) const { return word ? b.access(pointer, {word->offset(b)}) : pointer; }

Inst* TypedPlace::load(Builder& b) const {
  if (stored->asWords) {
    return type->isScalar() ? b.bitcast(type, b.op(byAtomics ? Op::AtomicLoad : Op::Load, {address(b)})) : nullptr;
  }
  if (byAtomics) return type->isScalar() ? b.op(Op::AtomicLoad, {pointer}) : nullptr;
  if (column != nullptr) return nullptr;
  if (stored->isLogical) return b.load(pointer);
  if (stored->type->packed) return b.convert(type, b.load(pointer));
  return stored->type->is(TypeKind::Matrix) ? b.op(Op::Transpose, {b.load(pointer)}) : nullptr;
}

Inst* TypedPlace::store(Builder& b, Inst* value) const {
  if (stored->asWords) {
    if (!type->isScalar()) return nullptr;
    return b.op(byAtomics ? Op::AtomicStore : Op::Store, {address(b), b.bitcast(TypeKind::Uint, value)});
  }
  if (byAtomics) return type->isScalar() ? b.op(Op::AtomicStore, {pointer, value}) : nullptr;
  if (column != nullptr || !stored->isDense) return nullptr;
  if (stored->isLogical) return b.store(pointer, value);
  if (stored->type->packed) return b.store(pointer, b.convert(stored->type, value));
  return stored->type->is(TypeKind::Matrix) ? b.store(pointer, b.op(Op::Transpose, {value})) : nullptr;
}

RawPlace RawPlace::child(Builder& b, Inst* index) const {
  RawPlace next = *this;
  if (type->is(TypeKind::Struct)) {
    const auto member = static_cast<uint32_t>(index->bits);
    next.type = type->child(member);
    next.layout = &layout->children[member];
    next.fixedOffset += next.layout->offset / unit;
    return next;
  }
  next.type = type->element;
  uint32_t stride = type->is(TypeKind::Vector) ? componentStride : layout->stride;
  if (type->is(TypeKind::Array)) next.layout = layout->children.data();
  if (type->is(TypeKind::Matrix) && layout->rowMajor) std::swap(stride, next.componentStride);
  Inst* step = b.mul(b.bitcast(TypeKind::Uint, index), b.u32(stride / unit));
  if (step->is(Op::Constant)) {
    next.fixedOffset += static_cast<uint32_t>(step->bits);
  } else {
    next.variableOffset = variableOffset == nullptr ? step : b.add(variableOffset, step);
    next.variableOffset->name = "offset";
    next.variableOffset->flags |= kNameIsHint;
  }
  return next;
}

Inst* RawPlace::offset(Builder& b) const {
  if (variableOffset == nullptr) return b.u32(fixedOffset);
  return fixedOffset == 0 ? variableOffset : b.add(variableOffset, b.u32(fixedOffset));
}

Inst* RawPlace::load(Builder& b) const {
  if (!buffer->global->raw) {
    if (!type->isScalar()) return nullptr;
    Inst* word = b.div(offset(b), b.u32(4));
    return b.bitcast(type,
                     b.load(b.access(buffer, {b.u32(0), b.div(word, b.u32(4)), b.op(Op::Rem, {word, b.u32(4)})})));
  }
  if (!isContiguous()) return nullptr;
  return b.bitcast(type, b.emit(Op::RawLoad, b.types().withKind(type, TypeKind::Uint), {buffer, offset(b)}));
}

Inst* RawPlace::store(Builder& b, Inst* value) const {
  return isContiguous() ? b.op(Op::RawStore, {buffer, offset(b), b.bitcast(TypeKind::Uint, value)}) : nullptr;
}

Inst* RawPlace::address(Builder& b) const {
  return b.emit(Op::RawAddress, b.types().pointer(Space::Storage, type), {buffer, offset(b)});
}

}  // namespace shadeport::passes
