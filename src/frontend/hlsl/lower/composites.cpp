#include "frontend/hlsl/lower/emitter.h"

namespace shadeport::hlsl::lower {
namespace {

Inst* fromRows(Emitter& e, const ir::Operands& rows) {
  const ir::Type* row = rows.front()->type;
  const auto count = static_cast<uint32_t>(rows.size());
  if (count == 1) return rows.front();
  const bool isNative = row->holdsFloats() && row->is(ir::TypeKind::Vector);
  return e.b.construct(isNative ? e.irTypes().matrix(row, count) : e.irTypes().array(row, count), rows);
}

Inst* fromComponents(Emitter& e, const ir::Operands& components) {
  return e.b.construct(e.irTypes().vector(components.front()->type, static_cast<uint32_t>(components.size())),
                       components);
}

Inst* reorder(Emitter& e, Inst* value, const Type* type, Order order, bool isStored) {
  if (isStoredAsItIs(type, order)) return value;
  requireFlattenable(e, type);
  const bool isArray = type->is(TypeKind::Array);
  if (!isArray && order != Order::SeparateRows) {
    return transpose(e, value, isStored ? e.types().matrix(type->scalar, type->columns, type->rows) : type);
  }
  ir::Operands parts;
  for (uint32_t i = 0; i < indexCount(type); ++i) {
    Inst* part = e.b.extract(value, i);
    parts.push_back(isArray ? reorder(e, part, type->element, order, isStored) : part);
  }
  return e.b.construct(isStored ? irType(e.unit, type) : storedType(e.unit, type, order), std::move(parts));
}

uint64_t maskOf(const Field& field) { return ~uint64_t{0} >> (64 - field.bitWidth); }

}  // namespace

Inst* rowOf(Emitter& e, Inst* matrix, const Type* type, uint32_t row) {
  return type->rows == 1 ? matrix : e.b.extract(matrix, row);
}

Inst* componentOf(Emitter& e, Inst* value, const Type* type, uint32_t index) {
  return e.b.extract(rowOf(e, value, type, index / type->columns), index % type->columns);
}

Inst* mapRows(Emitter& e, const Type* result, const std::vector<Place>& operands,
              const std::function<Inst*(const ir::Operands&)>& compute) {
  ir::Operands rows;
  for (uint32_t row = 0; row < result->rows; ++row) {
    ir::Operands parts;
    for (const Place& operand : operands) parts.push_back(rowOf(e, operand.inst, operand.type, row));
    rows.push_back(compute(parts));
  }
  return fromRows(e, rows);
}

Inst* mapComponents(Emitter& e, const ir::Operands& vectors, const std::function<Inst*(const ir::Operands&)>& compute) {
  ir::Operands components;
  for (uint32_t i = 0; i < vectors.front()->type->width(); ++i) {
    ir::Operands parts;
    for (Inst* vector : vectors) parts.push_back(e.b.extract(vector, i));
    components.push_back(compute(parts));
  }
  return fromComponents(e, components);
}

Inst* transpose(Emitter& e, Inst* matrix, const Type* type) {
  if (type->isNativeMatrix() && !matrix->is(Op::Constant)) return e.b.op(Op::Transpose, {matrix});
  ir::Operands oldRows;
  for (uint32_t row = 0; row < type->rows; ++row) oldRows.push_back(rowOf(e, matrix, type, row));
  ir::Operands rows;
  for (uint32_t column = 0; column < type->columns; ++column) {
    ir::Operands components;
    for (Inst* row : oldRows) components.push_back(e.b.extract(row, column));
    rows.push_back(fromComponents(e, components));
  }
  return fromRows(e, rows);
}

Inst* toStored(Emitter& e, Inst* value, const Type* type, Order order) { return reorder(e, value, type, order, false); }

Inst* fromStored(Emitter& e, Inst* stored, const Type* type, Order order) {
  return reorder(e, stored, type, order, true);
}

Inst* readBitField(Emitter& e, Inst* word, const Field& field) {
  ir::Builder& b = e.b;
  const ir::Type* type = irType(e.unit, field.type);
  if (type->holdsSigned()) {
    const uint32_t spare = word->type->bits - field.bitWidth;
    return b.shr(b.bitcast(type, b.shl(word, b.u32(spare - field.bitOffset))), b.u32(spare));
  }
  Inst* lowered = field.bitOffset == 0 ? word : b.shr(word, b.u32(field.bitOffset));
  return b.convert(type, b.bitAnd(lowered, b.module().scalarConstant(word->type, maskOf(field))));
}

Inst* writeBitField(Emitter& e, Inst* word, const Field& field, Inst* value) {
  ir::Builder& b = e.b;
  const auto bits = [&](uint64_t pattern) {
    return ir::integerConstant(b.module(), word->type, static_cast<int64_t>(pattern));
  };
  Inst* own = b.bitAnd(b.convert(word->type, value), bits(maskOf(field)));
  Inst* others = b.bitAnd(word, bits(~(maskOf(field) << field.bitOffset)));
  return b.bitOr(others, field.bitOffset == 0 ? own : b.shl(own, b.u32(field.bitOffset)));
}

Inst* fieldOf(Emitter& e, Inst* value, const Field& field) {
  Inst* slot = e.b.extract(value, field.slot);
  return field.bitWidth != 0 ? readBitField(e, slot, field) : fromStored(e, slot, field.type, field.order);
}

Inst* buildStruct(Emitter& e, const Type* type, const std::function<Inst*(const Field&)>& valueOf) {
  const ir::Type* result = irType(e.unit, type);
  ir::Operands slots;
  for (const Field& field : type->record->fields) {
    if (field.bitWidth == 0) {
      slots.push_back(toStored(e, valueOf(field), field.type, field.order));
      requireSameType(e, result->child(field.slot), slots.back());
      continue;
    }
    if (field.startsSlot()) slots.push_back(e.unit.module.zero(result->child(field.slot)));
    if (!field.isPadding) slots.back() = writeBitField(e, slots.back(), field, valueOf(field));
  }
  return e.b.construct(result, std::move(slots));
}

void requireSameType(Emitter& e, const ir::Type* expected, const Inst* value) {
  if (value->type == expected) return;
  fail(e.position(), "a resource with vk::image_format or vk::push_constant cannot be mixed with one that lacks it");
}

}  // namespace shadeport::hlsl::lower
