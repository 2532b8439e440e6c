#include "frontend/hlsl/sema/context.h"
#include "support/limits.h"

namespace shadeport::hlsl::sema {
namespace {

constexpr int64_t kMostControlPoints = 32;

void requireArguments(const ast::NamePart& name, size_t fewest, size_t most) {
  const size_t given = name.arguments.size();
  if (given < fewest || given > most) failArgumentCount(name.position, name.text, fewest, most, given);
}

QualifiedType typeArgument(Context& c, const ast::NamePart& name, size_t index) {
  const ast::TemplateArgument& argument = name.arguments[index];
  if (argument.type != nullptr) return resolveType(c, *argument.type);
  if (argument.value->kind == ast::ExprKind::Name) return resolveType(c, {.name = argument.value->name});
  fail(argument.value->position, "argument {} of '{}' must be a type", index + 1, name.text);
}

uint32_t sizeArgument(Context& c, const ast::NamePart& name, size_t index, int64_t most) {
  const ast::Expr* value = name.arguments[index].value;
  if (value == nullptr) fail(name.position, "argument {} of '{}' must be a number", index + 1, name.text);
  const int64_t size = evaluateInteger(c, *value, "the size");
  if (size < 1 || size > most) fail(value->position, "the size must be from 1 to {}, not {}", most, size);
  return static_cast<uint32_t>(size);
}

const Type* resolveNumeric(Context& c, const NumericName& numeric, const ast::NamePart& name) {
  requireArguments(name, 0, 0);
  if (info(numeric.scalar).bits == 16 && !c.options.native16BitTypes) {
    fail(name.position, "'{}' needs 16-bit types; pass --16bit-types", name.text);
  }
  const Scalar scalar = applyWidthOption(c, numeric.scalar);
  if (numeric.rows != 0) return c.types.matrix(scalar, numeric.rows, numeric.columns);
  return numeric.columns != 0 ? c.types.vector(scalar, numeric.columns) : c.types.scalar(scalar);
}

const Type* resolveVectorOrMatrix(Context& c, const ast::NamePart& name) {
  const bool isVector = name.text == "vector";
  requireArguments(name, 0, isVector ? 2 : 3);
  const Type* element = name.arguments.empty() ? c.types.scalar(Scalar::Float) : typeArgument(c, name, 0).type;
  if (!element->is(TypeKind::Scalar)) fail(name.position, "a {} holds scalars, not '{}'", name.text, spell(element));
  const auto size = [&](size_t index) { return index < name.arguments.size() ? sizeArgument(c, name, index, 4) : 4; };
  return isVector ? c.types.vector(element->scalar, size(1)) : c.types.matrix(element->scalar, size(1), size(2));
}

const Type* resolveImage(Context& c, const ResourceInfo& image, const ast::NamePart& name) {
  requireArguments(name, 0, image.multisampled ? 2 : 1);
  const Type* texel = name.arguments.empty() ? c.types.vector(Scalar::Float, 4) : typeArgument(c, name, 0).type;
  if (!texel->is(TypeKind::Scalar) && !texel->is(TypeKind::Vector)) {
    refuse(name.position, fmt::format("'{}' can hold only scalars or vectors, not '{}'", name.text, spell(texel)));
  }
  if (texel->scalar == Scalar::Double) refuse(name.position, "textures and typed buffers of doubles are not supported");
  return c.types.resource(image, texel);
}

const Type* resolveResource(Context& c, const ResourceInfo& resource, const ast::NamePart& name) {
  if (resource.family == ResourceFamily::Image) return resolveImage(c, resource, name);
  if (resource.isSampler() || resource.family == ResourceFamily::Bytes) {
    requireArguments(name, 0, 0);
    return c.types.resource(resource, nullptr);
  }
  requireArguments(name, 1, 1);
  const QualifiedType element = typeArgument(c, name, 0);
  requireComplete(element.type, name.position);
  if (element.type->holdsResources) fail(name.position, "a buffer cannot hold resources");
  if (resource.family == ResourceFamily::Constants && !element.type->is(TypeKind::Struct)) {
    fail(name.position, "'{}' holds a struct, not '{}'", name.text, spell(element.type));
  }
  const ast::TypeName* written = name.arguments[0].type;
  const bool hasOrder = written != nullptr && element.type->withoutArrays()->is(TypeKind::Matrix);
  return c.types.resource(resource, element.type, hasOrder ? orderOf(c, element, *written) : Order::ColumnMajor);
}

const Type* resolvePatch(Context& c, const ast::NamePart& name) {
  requireArguments(name, 2, 2);
  const Type* point = typeArgument(c, name, 0).type;
  requireComplete(point, name.position);
  return c.types.array(point, sizeArgument(c, name, 1, kMostControlPoints),
                       name.text == "InputPatch" ? Patch::Input : Patch::Output);
}

/// An ordinary struct, which shaders that trace rays in software use too.
const Type* declareRayDesc(Context& c, Position position) {
  Record& record = *c.types.addRecord(TypeKind::Struct, "RayDesc", position);
  record.scope = c.addScope(nullptr);
  record.scope->record = &record;
  for (const char* name : {"Origin", "TMin", "Direction", "TMax"}) {
    const auto slot = static_cast<uint32_t>(record.fields.size());
    record.fields.push_back({name, position, c.types.scalarOrVector(Scalar::Float, slot % 2 == 0 ? 3 : 1), {}, slot});
    record.scope->symbols[name].fieldOf = &record;
  }
  complete(record);
  c.scopes.front().symbols["RayDesc"].type = {record.type};
  return record.type;
}

const Type* resolveBuiltin(Context& c, const ast::NamePart& name) {
  if (const std::optional<NumericName> numeric = findNumericName(name.text)) return resolveNumeric(c, *numeric, name);
  if (name.text == "void") return c.voidType();
  if (name.text == "vector" || name.text == "matrix") return resolveVectorOrMatrix(c, name);
  if (name.text == "InputPatch" || name.text == "OutputPatch") return resolvePatch(c, name);
  if (name.text == "RayDesc") return declareRayDesc(c, name.position);
  if (name.text == "auto") fail(name.position, "'auto' is allowed only for a variable with an initialiser");
  const ResourceInfo* resource = findResource(name.text);
  return resource != nullptr ? resolveResource(c, *resource, name) : nullptr;
}

QualifiedType resolveName(Context& c, const ast::Name& name) {
  const std::vector<const Symbol*> found = lookUp(c, name, Wanted::Type);
  if (!found.empty()) return resolveNamedType(c, *found.front(), name.last);
  const Type* builtin = mayBeBuiltin(name) ? resolveBuiltin(c, name.last) : nullptr;
  if (builtin == nullptr) failUndeclared(c, name, Wanted::Type);
  const bool namesTexel = builtin->is(ResourceFamily::Image) && !name.last.arguments.empty();
  return {.type = builtin,
          .normalisation = namesTexel ? typeArgument(c, name.last, 0).normalisation : Normalisation::None};
}

const Type* withoutSign(Context& c, const Type* type, Position position) {
  if (!type->isNumeric() || !isInteger(type->scalar)) fail(position, "'{}' cannot be unsigned", spell(type));
  if (type->scalar == Scalar::Min16Int) return c.types.withScalar(type, Scalar::Min16Uint);
  return isUnsigned(type->scalar) ? type : c.types.withScalar(type, integerScalar(info(type->scalar).bits, true));
}

}  // namespace

Scalar applyWidthOption(const Context& c, Scalar scalar) {
  if (!c.options.native16BitTypes) return scalar;
  if (scalar == Scalar::Half || scalar == Scalar::Min16Float) return Scalar::Float16;
  if (scalar == Scalar::Min16Int || scalar == Scalar::Min16Uint) return integerScalar(16, isUnsigned(scalar));
  return scalar;
}

QualifiedType resolveNamedType(Context& c, const Symbol& symbol, const ast::NamePart& name) {
  if (symbol.typeTemplate != nullptr && (name.hasArguments || symbol.type.type == nullptr)) {
    return instantiateType(c, *symbol.typeTemplate, name);
  }
  if (symbol.type.type == nullptr) fail(name.position, "'{}' is not a type", name.text);
  if (name.hasArguments) fail(name.position, "'{}' is not a template", name.text);
  return symbol.type;
}

QualifiedType resolveType(Context& c, const ast::TypeName& name) {
  const Deeper deeper = c.deeper(name.position());
  QualifiedType result =
      name.definition ? QualifiedType{declareRecord(c, *name.definition)} : resolveName(c, name.name);
  if (name.has(ast::kUnsigned)) result.type = withoutSign(c, result.type, name.position());
  if (name.has(ast::kRowMajor) || name.has(ast::kColumnMajor)) {
    if (name.has(ast::kRowMajor) && name.has(ast::kColumnMajor)) fail(name.position(), "a matrix has only one order");
    if (!result.type->withoutArrays()->is(TypeKind::Matrix)) {
      fail(name.position(), "only a matrix can be row_major or column_major, not '{}'", spell(result.type));
    }
    result.order = name.has(ast::kRowMajor) ? Order::RowMajor : Order::ColumnMajor;
  }
  if (name.has(ast::kUnorm) || name.has(ast::kSnorm))
    result.normalisation = name.has(ast::kUnorm) ? Normalisation::Unsigned : Normalisation::Signed;
  result.isConst |= name.has(ast::kConst);
  result.type = withDimensions(c, result.type, name.dimensions, name.position());
  return result;
}

const Type* withDimensions(Context& c, const Type* element, const ast::Dimensions& dimensions, Position position) {
  for (auto size = dimensions.rbegin(); size != dimensions.rend(); ++size) {
    requireComplete(element, position);
    const int64_t count = *size != nullptr ? evaluateInteger(c, **size, "an array's size") : 0;
    if (*size != nullptr && (count < 1 || count > limits::kTypeBytes)) {
      fail((*size)->position, "an array's size must be from 1 to {}, not {}", limits::kTypeBytes, count);
    }
    element = c.types.array(element, static_cast<uint32_t>(count));
    requireWithinLimits(element, position);
  }
  return element;
}

Order defaultOrder(const Context& c) { return c.options.rowMajorByDefault ? Order::RowMajor : Order::ColumnMajor; }

Order orderOf(const Context& c, const QualifiedType& type, const ast::TypeName& written) {
  if (type.order) return *type.order;
  if (written.pragmaOrder == 0) return defaultOrder(c);
  return written.pragmaOrder == ast::kRowMajor ? Order::RowMajor : Order::ColumnMajor;
}

void requireComplete(const Type* type, Position position) {
  if (type->is(TypeKind::Void) || (type->is(TypeKind::Struct) && !type->record->isComplete)) {
    fail(position, "'{}' is an incomplete type", spell(type));
  }
  if (type->isUnbounded()) fail(position, "this array needs a size");
  if (type->kind > TypeKind::Resource) fail(position, "a {} cannot be kept as a value", spell(type));
}

}  // namespace shadeport::hlsl::sema
