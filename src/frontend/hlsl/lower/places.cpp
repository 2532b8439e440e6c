#include "frontend/hlsl/lower/emitter.h"

namespace shadeport::hlsl::lower {
namespace {

using Kind = Place::Kind;

Place derived(Kind kind, const Type* type, const Place& base, Inst* inst = nullptr) {
  return {.kind = kind, .type = type, .inst = inst, .base = std::make_shared<Place>(base)};
}

Place within(Emitter& e, const Place& outer, const Type* type, const ir::Operands& indices) {
  Place place = outer;
  place.type = type;
  place.inst = e.b.access(outer.inst, indices);
  return place;
}

bool isKnownIndex(const Inst* index, const Type* type) {
  return index->is(Op::Constant) && index->bits < indexCount(type);
}

Place memberOf(Emitter& e, const Place& object, uint32_t index) {
  const Field& field = object.type->record->fields[index];
  if (object.is(Kind::Split)) return variablePlace(e, *object.variable->parts[index]);
  if (!object.is(Kind::Pointer)) return valuePlace(field.type, fieldOf(e, load(e, object), field));
  Place member = within(e, object, field.type, {e.b.u32(field.slot)});
  member.order = field.order;
  member.field = &field;
  if (field.bitWidth != 0) member.kind = Kind::BitField;
  return member;
}

Place elementOfValue(Emitter& e, const Type* type, Inst* value, Inst* index) {
  const Type* element = e.types().elementOf(type);
  if (isKnownIndex(index, type)) return valuePlace(element, e.b.extract(value, static_cast<uint32_t>(index->bits)));
  if (type->is(TypeKind::Vector)) return valuePlace(element, e.b.op(Op::ExtractDynamic, {value, index}));
  Place memory =
      pointerPlace(type, value->is(Op::Constant) ? constantTable(e, value) : e.b.var(value->type, "", value));
  memory.isReadOnly = true;
  return elementOf(e, memory, index);
}

/// Component `index` of a scalar, a vector, or a matrix taken row by row.
Place componentPlace(Emitter& e, const Place& place, Inst* index) {
  if (place.type->is(TypeKind::Vector)) return elementOf(e, place, index);
  if (!place.type->is(TypeKind::Matrix)) return place;
  Inst* columns = e.b.number(index->type, place.type->columns);
  return elementOf(e, elementOf(e, place, e.b.div(index, columns)), e.b.op(Op::Rem, {index, columns}));
}

Place elementOfSwizzle(Emitter& e, const Place& swizzle, Inst* index) {
  ir::Operands choices;
  for (const uint32_t component : swizzle.components) choices.push_back(e.b.u32(component));
  const Type* type = e.types().vector(Scalar::Uint, swizzle.type->columns);
  const Place all = valuePlace(type, e.b.construct(irType(e.unit, type), choices));
  return componentPlace(e, *swizzle.base, elementOf(e, all, index).inst);
}

Place swizzleOf(Emitter& e, const Place& base, const Expr& swizzle) {
  if (swizzle.components.size() == 1) {
    Place component = componentPlace(e, base, e.b.u32(swizzle.components[0]));
    component.type = swizzle.type;
    return component;
  }
  Place place = derived(Kind::Swizzle, swizzle.type, base.is(Kind::Swizzle) ? *base.base : base);
  for (const uint32_t component : swizzle.components) {
    place.components.push_back(base.is(Kind::Swizzle) ? base.components[component] : component);
  }
  return place;
}

Place lowerIndex(Emitter& e, const Expr& expr) {
  const Place base = lowerPlace(e, *expr.operands[0]);
  bool isNonUniform = false;
  const Override watching(e.nonUniformIndex, base.is(Kind::Descriptor) ? &isNonUniform : nullptr);
  Place element = elementOf(e, base, lowerValue(e, *expr.operands[1]));
  element.isNonUniform |= isNonUniform;
  return element;
}

Place lowerBufferContents(Emitter& e, const Expr& expr) {
  const Type* resource = expr.operands[0]->type;
  Place place = pointerPlace(expr.type, resourcePointer(e, lowerPlace(e, *expr.operands[0])));
  place.isReadOnly = !resource->resource->isWritable();
  place.order = resource->order;
  if (expr.is(ExprKind::Element)) place.inst = e.b.access(place.inst, {e.b.u32(0), lowerValue(e, *expr.operands[1])});
  return place;
}

Place lowerTexel(Emitter& e, const Expr& expr) {
  Place texel = derived(Kind::Texel, expr.type, lowerPlace(e, *expr.operands[0]));
  for (size_t i = 1; i < expr.operands.size(); ++i) texel.indices.push_back(lowerValue(e, *expr.operands[i]));
  return texel;
}

Inst* loadComponents(Emitter& e, const Place& place) {
  ir::Operands components;
  for (uint32_t i = 0; i < place.type->columns; ++i) components.push_back(load(e, elementOf(e, place, e.b.u32(i))));
  return e.b.construct(irType(e.unit, place.type), std::move(components));
}

Inst* loadSplit(Emitter& e, const Variable& variable) {
  size_t next = 0;
  const auto part = [&] { return load(e, variablePlace(e, *variable.parts[next++])); };
  if (variable.type->is(TypeKind::Struct)) return buildStruct(e, variable.type, [&](const Field&) { return part(); });
  ir::Operands elements;
  while (next < variable.parts.size()) elements.push_back(part());
  return e.b.construct(irType(e.unit, variable.type), std::move(elements));
}

void storeTexelSwizzle(Emitter& e, const Place& swizzle, Inst* value) {
  const Place& texel = *swizzle.base;
  const bool coversAll = swizzle.components.size() == texel.type->columns;
  Inst* whole = coversAll ? value : load(e, texel);
  for (uint32_t i = 0; i < swizzle.components.size(); ++i) {
    const uint32_t component = swizzle.components[i];
    if (!coversAll || component != i) whole = e.b.op(Op::Insert, {whole, e.b.extract(value, i)}, {component});
  }
  store(e, texel, whole);
}

}  // namespace

Place elementOf(Emitter& e, const Place& place, Inst* index) {
  const Type* element = e.types().elementOf(place.type);
  const bool isTransposed =
      place.is(Kind::Pointer) && place.type->is(TypeKind::Matrix) && isStoredTransposed(place.type, place.order);
  if (isTransposed) return derived(Kind::Row, element, place, index);
  if (place.is(Kind::Row)) {
    const Place& matrix = *place.base;
    ir::Operands indices;
    if (matrix.type->columns > 1) indices.push_back(index);
    if (matrix.type->rows > 1) indices.push_back(place.inst);
    return within(e, matrix, element, indices);
  }
  Place inner = place;
  inner.type = element;
  // With one row or one component, the IR has no level for it.
  if (place.type->isNumeric() && indexCount(place.type) == 1) return inner;
  switch (place.kind) {
    case Kind::Pointer: return within(e, place, element, {index});
    case Kind::Descriptor: inner.indices.push_back(index); return inner;
    case Kind::Swizzle: return elementOfSwizzle(e, place, index);
    case Kind::Texel: return derived(Kind::Component, element, place, index);
    case Kind::Split:
      if (isKnownIndex(index, place.type)) return variablePlace(e, *place.variable->parts[index->bits]);
      [[fallthrough]];
    default: return elementOfValue(e, place.type, load(e, place), index);
  }
}

Place lowerPlace(Emitter& e, const Expr& expr) {
  const auto here = e.at(expr.position);
  switch (expr.kind) {
    case ExprKind::Variable: return variablePlace(e, *expr.variable);
    case ExprKind::Member: return memberOf(e, lowerPlace(e, *expr.operands[0]), expr.index);
    case ExprKind::Index: return lowerIndex(e, expr);
    case ExprKind::Swizzle: return swizzleOf(e, lowerPlace(e, *expr.operands[0]), expr);
    case ExprKind::Contents:
    case ExprKind::Element: return lowerBufferContents(e, expr);
    case ExprKind::Word: return wordPlace(e, expr);
    case ExprKind::Texel: return lowerTexel(e, expr);
    default: return valuePlace(expr.type, lowerValue(e, expr));
  }
}

Inst* load(Emitter& e, const Place& place) {
  switch (place.kind) {
    case Kind::Value: return place.inst;
    case Kind::Pointer: return fromStored(e, e.b.load(place.inst), place.type, place.order);
    case Kind::Descriptor: return loadDescriptor(e, place);
    case Kind::Split: return loadSplit(e, *place.variable);
    case Kind::Swizzle:
      if (!place.base->type->is(TypeKind::Matrix)) return e.b.swizzle(load(e, *place.base), place.components);
      [[fallthrough]];
    case Kind::Row: return loadComponents(e, place);
    case Kind::Component: return elementOfValue(e, place.base->type, load(e, *place.base), place.inst).inst;
    case Kind::BitField: return readBitField(e, e.b.load(place.inst), *place.field);
    case Kind::Texel: return loadTexel(e, place);
  }
  return nullptr;
}

void store(Emitter& e, const Place& place, Inst* value) {
  switch (place.kind) {
    case Kind::Pointer:
      value = toStored(e, value, place.type, place.order);
      requireSameType(e, place.inst->pointee(), value);
      e.b.store(place.inst, value);
      return;
    case Kind::Swizzle:
      if (place.base->is(Kind::Texel)) return storeTexelSwizzle(e, place, value);
      [[fallthrough]];
    case Kind::Row:
      // One store for each component, because other threads may be writing the others.
      for (uint32_t i = 0; i < place.type->columns; ++i)
        store(e, elementOf(e, place, e.b.u32(i)), e.b.extract(value, i));
      return;
    case Kind::Component: {
      Inst* whole = load(e, *place.base);
      return store(e, *place.base,
                   isKnownIndex(place.inst, place.base->type)
                       ? e.b.op(Op::Insert, {whole, value}, {static_cast<uint32_t>(place.inst->bits)})
                       : e.b.op(Op::InsertDynamic, {whole, value, place.inst}));
    }
    case Kind::BitField: e.b.store(place.inst, writeBitField(e, e.b.load(place.inst), *place.field, value)); return;
    case Kind::Texel: return storeTexel(e, place, value);
    default: fail(e.position(), "cannot assign to this expression");
  }
}

void storeConverted(Emitter& e, const Place& place, Inst* value, const Type* type) {
  store(e, place, convert(e, value, type, place.type));
}

}  // namespace shadeport::hlsl::lower
