#include "frontend/hlsl/lower/emitter.h"
#include "support/text.h"

namespace shadeport::hlsl::lower {
namespace {

const ir::Type* scalarType(Unit& unit, Scalar scalar) {
  ir::Types& types = unit.module.types;
  return scalar == Scalar::Bool ? types.boolean() : types.number(info(scalar).kind, info(scalar).bits);
}

const ir::Type* numericType(Unit& unit, const Type* type) {
  ir::Types& types = unit.module.types;
  const ir::Type* row = types.vector(scalarType(unit, type->scalar), type->columns);
  if (type->rows == 1) return row;
  return type->isNativeMatrix() ? types.matrix(row, type->rows) : types.array(row, type->rows);
}

const ir::Type* structType(Unit& unit, const Type* type) {
  if (const auto known = unit.structs.find(type); known != unit.structs.end()) return known->second;
  std::vector<ir::StructMember> members;
  for (const Field& field : type->record->fields) {
    if (!field.startsSlot()) {
      members.back().name += "_" + field.name;
    } else if (field.bitWidth != 0) {
      members.push_back({field.name, scalarType(unit, integerScalar(info(field.type->scalar).bits, true))});
    } else {
      members.push_back({identifierFor(field.name), storedType(unit, field.type, field.order)});
    }
  }
  return unit.structs[type] = unit.module.types.structure(identifierFor(type->record->name), std::move(members));
}

const ir::Type* resourceType(Unit& unit, const Type* type) {
  ir::Types& types = unit.module.types;
  const ResourceInfo& resource = *type->resource;
  if (resource.isSampler()) return types.sampler();
  if (!resource.isBuffer()) return imageType(unit, type);
  const ir::Type* buffer =
      types.pointer(resource.registerClass == 'b' ? ir::Space::Uniform : ir::Space::Storage, blockType(unit, type));
  if (!type->hasCompanion) return buffer;
  return types.structure(
      blockType(unit, type)->name + "_handle",
      {{"buffer", buffer}, {"companion", types.pointer(ir::Space::Storage, companionBlockType(unit, type))}});
}

const ir::Type* runtimeArrayBlock(Unit& unit, std::string name, const ir::Type* element) {
  return unit.module.types.structure(std::move(name), {{"data", unit.module.types.array(element, 0)}});
}

}  // namespace

const ir::Type* irType(Unit& unit, const Type* type) {
  if (type->isNumeric()) return numericType(unit, type);
  switch (type->kind) {
    case TypeKind::Array: return unit.module.types.array(irType(unit, type->element), type->count);
    case TypeKind::Struct: return structType(unit, type);
    case TypeKind::Resource: return resourceType(unit, type);
    default: return unit.module.types.voidType();
  }
}

bool isStoredTransposed(const Type* type, Order order) {
  const Type* element = type->withoutArrays();
  return order == Order::ColumnMajor && element->is(TypeKind::Matrix) && !element->isNativeMatrix() &&
         element->leaves > 1;
}

bool isStoredAsItIs(const Type* type, Order order) {
  return order == Order::SeparateRows ? !type->withoutArrays()->isNativeMatrix() : !isStoredTransposed(type, order);
}

const ir::Type* storedType(Unit& unit, const Type* type, Order order) {
  if (isStoredAsItIs(type, order)) return irType(unit, type);
  if (type->is(TypeKind::Array)) return unit.module.types.array(storedType(unit, type->element, order), type->count);
  if (order == Order::SeparateRows) return unit.module.types.array(irType(unit, type)->element, type->rows);
  return irType(unit, unit.types.matrix(type->scalar, type->columns, type->rows));
}

const ir::Type* blockType(Unit& unit, const Type* resource) {
  if (resource->is(ResourceFamily::Constants)) return irType(unit, resource->element);
  const std::string name = identifierFor(spell(resource)) + (resource->order == Order::RowMajor ? "_row_major" : "");
  if (resource->is(ResourceFamily::Bytes)) return runtimeArrayBlock(unit, name + "_t", unit.module.types.u32());
  return runtimeArrayBlock(unit, name, storedType(unit, resource->element, resource->order));
}

const ir::Type* companionBlockType(Unit& unit, const Type* resource) {
  ir::Types& types = unit.module.types;
  if (resource->is(ResourceFamily::Bytes))
    return runtimeArrayBlock(unit, "WideWords", types.number(ir::TypeKind::Uint, 64));
  return types.structure("Counter", {{"count", types.u32()}});
}

const ir::Type* imageType(Unit& unit, const Type* resource, std::string format) {
  const ResourceInfo& image = *resource->resource;
  const Scalar texel = resource->element->scalar;
  const bool isWide = info(texel).bits == 64;
  const Scalar scalar =
      isFloat(texel) ? Scalar::Float : integerScalar(isWide ? 64 : 32, texel == Scalar::Bool || isUnsigned(texel));
  // On Direct3D the view decides the format. Vulkan allows that too, except for atomics.
  if (format.empty() && resource->hasAtomics) {
    format = fmt::format("r{}{}", info(scalar).bits, isFloat(scalar) ? "f" : isUnsigned(scalar) ? "ui" : "i");
  }
  const ir::Type* type = unit.module.types.image(
      scalarType(unit, scalar),
      {image.dimension, image.arrayed, image.multisampled, image.isWritable(), std::move(format)});
  return image.combined ? unit.module.types.sampledImage(type) : type;
}

std::string identifierFor(std::string_view name) {
  std::string identifier;
  bool separated = false;
  for (const char letter : name) {
    if (isIdentifierCharacter(letter)) {
      if (std::exchange(separated, false)) identifier += '_';
      identifier += letter;
    } else {
      separated = true;
    }
  }
  return identifier;
}

}  // namespace shadeport::hlsl::lower
