#include "passes/buffer_places.h"

namespace shadeport::passes {

using namespace ir;

TypedPlace TypedPlace::child(Builder& b, Inst* index) const {
  if (stored->asWords) {
    const RawMemory words{.base = pointer, .unit = 4, .byAtomics = byAtomics};
    const RawPlace next = word.value_or(RawPlace{type, &*stored->asWords, words}).child(b, index);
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

Inst* TypedPlace::address(Builder& b) const { return word ? word->address(b) : pointer; }

Inst* TypedPlace::load(Builder& b) const {
  if (stored->asWords) return word ? word->load(b) : nullptr;
  if (byAtomics) return type->isScalar() ? b.op(Op::AtomicLoad, {pointer}) : nullptr;
  if (column != nullptr) return nullptr;
  if (stored->isLogical) return b.load(pointer);
  if (stored->type->packed) return b.convert(type, b.load(pointer));
  return stored->type->is(TypeKind::Matrix) ? b.op(Op::Transpose, {b.load(pointer)}) : nullptr;
}

Inst* TypedPlace::store(Builder& b, Inst* value) const {
  if (stored->asWords) return word ? word->store(b, value) : nullptr;
  if (byAtomics) return type->isScalar() ? b.op(Op::AtomicStore, {pointer, value}) : nullptr;
  if (column != nullptr || !stored->isDense) return nullptr;
  if (stored->isLogical) return b.store(pointer, value);
  if (stored->type->packed) return b.store(pointer, b.convert(stored->type, value));
  return stored->type->is(TypeKind::Matrix) ? b.store(pointer, b.op(Op::Transpose, {value})) : nullptr;
}

}  // namespace shadeport::passes
