#include <algorithm>

#include "frontend/hlsl/sema/context.h"
#include "frontend/hlsl/spelling.h"

namespace shadeport::hlsl::sema {
namespace {

/// `first` is a method's resource or an atomic's target.
const Expr* makeIntrinsic(Context& c, const IntrinsicRow& row, const Signature& signature, const Expr* first,
                          const Exprs& arguments, Position position) {
  matchArguments(c, signature.parameters, arguments);
  Exprs operands = passArguments(c, signature.parameters, arguments);
  if (first != nullptr) operands.insert(operands.begin(), first);
  const auto firstOut = std::ranges::find(signature.parameters, true, &Parameter::isOut);
  Expr* call = c.addExpr(ExprKind::Intrinsic, signature.result, position, std::move(operands));
  call->intrinsic = &row;
  call->isConstant &= isPure(row.id);
  call->index = static_cast<uint32_t>(firstOut - signature.parameters.begin()) + (first != nullptr ? 1 : 0);
  if (firstOut != signature.parameters.end()) call->workType = firstOut->type;
  return call;
}

Signature resolveMul(Context& c, const IntrinsicRow& row, const Exprs& arguments, Position position) {
  if (arguments.size() != 2) failArgumentCount(position, row.name, 2, 2, arguments.size());
  const Scalar scalar = commonScalarOf(c, arguments, row);
  const Type* left = c.types.withScalar(arguments[0]->type, scalar);
  const Type* right = c.types.withScalar(arguments[1]->type, scalar);
  if (left->is(TypeKind::Scalar)) return {right, {{left}, {right}}};
  if (right->is(TypeKind::Scalar)) return {left, {{left}, {right}}};
  // As in DXC, the longer side is cut to fit.
  const bool leftIsMatrix = left->is(TypeKind::Matrix);
  const bool rightIsMatrix = right->is(TypeKind::Matrix);
  const uint32_t inner = std::min(left->columns, rightIsMatrix ? right->rows : right->columns);
  const Type* line = c.types.vector(scalar, inner);
  const Type* a = leftIsMatrix ? c.types.matrix(scalar, left->rows, inner) : line;
  const Type* b = rightIsMatrix ? c.types.matrix(scalar, inner, right->columns) : line;
  if (leftIsMatrix && rightIsMatrix) return {c.types.matrix(scalar, a->rows, b->columns), {{a}, {b}}};
  if (!leftIsMatrix && !rightIsMatrix) return {c.types.scalar(scalar), {{a}, {b}}};
  return {c.types.vector(scalar, leftIsMatrix ? a->rows : b->columns), {{a}, {b}}};
}

Signature resolveTranspose(Context& c, const Exprs& arguments, Position position) {
  if (arguments.size() != 1) failArgumentCount(position, "transpose", 1, 1, arguments.size());
  const Type* type = arguments[0]->type;
  if (!type->is(TypeKind::Matrix)) fail(arguments[0]->position, "'transpose' takes a matrix, not '{}'", spell(type));
  return {c.types.matrix(type->scalar, type->columns, type->rows), {{type}}};
}

Signature resolveFunction(Context& c, const IntrinsicRow& row, const Exprs& arguments, Position position) {
  if (row.id == Intrinsic::Mul) return resolveMul(c, row, arguments, position);
  if (row.id == Intrinsic::Transpose) return resolveTranspose(c, arguments, position);
  if (row.direct == ir::Op::Select && arguments.size() == 3 && arguments[0]->type->isSingleNumber()) {
    const Type* type = arguments[1]->type;
    const Type* truth = c.types.scalar(Scalar::Bool);
    if (type == arguments[2]->type && type->kind >= TypeKind::Enum) {
      requireComplete(type, position);
      return {type, {{truth}, {type}, {type}}};
    }
  }
  Signature signature = resolveSignature(c, row, arguments, nullptr, position);
  const Type* first = arguments.empty() ? nullptr : signature.parameters[0].type;
  if (row.id == Intrinsic::Determinant && (!first->is(TypeKind::Matrix) || first->rows != first->columns)) {
    fail(arguments[0]->position, "'determinant' takes a square matrix, not '{}'", spell(first));
  }
  if (row.id == Intrinsic::AddUint64 && first->columns % 2 != 0) fail(position, "'AddUint64' takes uint2 or uint4");
  if (row.direct == ir::Op::Select && arguments[0]->type->isSingleNumber())
    signature.parameters[0].type = c.types.scalar(Scalar::Bool);
  return signature;
}

/// `asuint` alone has two forms.
const IntrinsicRow& rowFor(std::string_view name, size_t arguments) {
  if (name != "asuint" || arguments != 3) return *findIntrinsic(name);
  return *std::ranges::find(allIntrinsics(), Intrinsic::SplitDouble, &IntrinsicRow::id);
}

void checkAtomicTarget(const Context& c, const IntrinsicRow& row, const Expr* target) {
  const Type* type = target->type;
  const bool takesFloat = row.scalars == ScalarClass::Float || row.id == Intrinsic::AtomicExchange;
  const bool isFloat32 = isFloat(type->scalar) && info(type->scalar).bits == 32;
  const bool isWideInteger = isInteger(type->scalar) && info(type->scalar).bits >= 32;
  if (!type->isSingleNumber() || !((isFloat32 && takesFloat) || (isWideInteger && row.scalars != ScalarClass::Float))) {
    fail(target->position, "'{}' cannot work on a '{}'", row.name, spell(type));
  }
  if (target->is(ExprKind::Word)) return;
  requireWritable(target);
  if (target->is(ExprKind::Member) && target->operands[0]->type->record->fields[target->index].bitWidth != 0) {
    fail(target->position, "'{}' cannot work on a bit field", row.name);
  }
  const Expr* root = rootOf(target);
  if (root->is(ExprKind::Texel)) {
    if (row.scalars == ScalarClass::Float)
      refuse(target->position,
             fmt::format("'{}' is not supported on a texel: Vulkan compares only integers", row.name));
    if (root->type->leaves != 1)
      fail(target->position, "an atomic operation needs a resource of scalars, not '{}'", spell(root->type));
    root->operands[0]->type->hasAtomics = true;
  }
  Variable* variable = root->variable;
  if (variable == nullptr) return;
  const bool isReference = variable->isOut || (c.site.function != nullptr && variable == c.site.function->self);
  if (variable->storage != Storage::GroupShared && !isReference) {
    fail(target->position, "the target of '{}' must be groupshared or in a writable resource", row.name);
  }
  variable->isAtomicTarget = true;
}

const Expr* callAtomic(Context& c, const IntrinsicRow& row, const Expr* target, const Exprs& values,
                       Position position) {
  checkAtomicTarget(c, row, target);
  Signature signature;
  try {
    signature = resolveSignature(c, row, values, nullptr, position, target->type->scalar);
  } catch (const Failure&) {
    fail(position, "'{}' takes a target, then {}", row.name, row.signature.substr(row.signature.find('(')));
  }
  return makeIntrinsic(c, row, signature, target, values, position);
}

const Expr* callByteAtomic(Context& c, const Expr* buffer, const ast::NamePart& name, const Exprs& arguments) {
  std::string_view text = name.text;
  const bool isWide = text.ends_with("64");
  const bool isFloating = text.find("Float") != std::string_view::npos;
  if (isWide || text == "InterlockedExchangeFloat") text.remove_suffix(isWide ? 2 : 5);
  const IntrinsicRow* row = findIntrinsic(text);
  if (row == nullptr || !isAtomic(row->id) || arguments.size() < 2) return nullptr;
  const bool comparesOrder = row->id == Intrinsic::AtomicMin || row->id == Intrinsic::AtomicMax;
  const bool isSigned = comparesOrder && !isUnsigned(concrete(c, arguments[1])->type->scalar);
  const Type* type = c.types.scalar(isFloating ? Scalar::Float : integerScalar(isWide ? 64 : 32, !isSigned));
  buffer->type->hasCompanion |= isWide;
  const Expr* word =
      c.addExpr(ExprKind::Word, type, name.position, {buffer, convert(c, arguments[0], c.types.scalar(Scalar::Uint))});
  return callAtomic(c, *row, word, Exprs(arguments.begin() + 1, arguments.end()), name.position);
}

Signature resolveImageSize(Context& c, const ResourceInfo& image, const Exprs& arguments, Position position) {
  const Type* number = c.types.scalar(Scalar::Uint);
  const size_t plain = image.extents() + (image.multisampled ? 1 : 0);
  const bool takesLevel = image.hasMips() && arguments.size() == plain + 2;
  if (arguments.size() != plain && !takesLevel) {
    fail(position, "'GetDimensions' of a {} takes {} arguments{}", image.name, plain,
         image.hasMips() ? fmt::format(", or {} with a mip level first and the number of levels last", plain + 2) : "");
  }
  Signature signature{c.voidType(), std::vector<Parameter>(arguments.size(), {number, false, true})};
  if (takesLevel) signature.parameters[0] = {number};
  return signature;
}

/// The `T` of `Load<T>`, `Store<T>` and their kin. Without one it is `fallback`.
const Type* accessedType(Context& c, const ast::NamePart& name, const Type* fallback) {
  const TemplateValues given = resolveTemplateArguments(c, name);
  if (name.hasArguments && (given.size() != 1 || given[0].type == nullptr))
    fail(name.position, "'{}' takes one type", name.text);
  const Type* type = name.hasArguments ? given[0].type : fallback;
  requireComplete(type, name.position);
  if (type->holdsResources) fail(name.position, "a buffer cannot hold resources");
  return type;
}

/// A load takes a place; a store takes a place and a value, whose type is the default for `T`.
Signature resolveAccess(Context& c, const ast::NamePart& name, const Exprs& arguments, bool isLoad, Scalar place) {
  const Type* type =
      accessedType(c, name, isLoad ? c.types.scalar(Scalar::Uint) : concrete(c, contentsOf(c, arguments[1]))->type);
  const Parameter where{c.types.scalar(place)};
  return isLoad ? Signature{type, {where}} : Signature{c.voidType(), {where, {type}}};
}

Signature resolveTypedBytes(Context& c, const IntrinsicRow& row, const ast::NamePart& name, const Exprs& arguments) {
  const bool isLoad = row.id == Intrinsic::LoadBytes;
  if (isLoad && arguments.size() == 2) refuseStatus(arguments.back()->position);
  if (arguments.size() != (isLoad ? 1 : 2))
    failArgumentCount(name.position, name.text, isLoad ? 1 : 2, isLoad ? 1 : 2, arguments.size());
  return resolveAccess(c, name, arguments, isLoad, Scalar::Uint);
}

/// `vk::RawBufferLoad` and `vk::RawBufferStore` may end with an alignment.
const Expr* callAtAddress(Context& c, const IntrinsicRow& row, const ast::NamePart& name, const Exprs& arguments) {
  const size_t required = row.id == Intrinsic::LoadAtAddress ? 1 : 2;
  if (arguments.size() != required && arguments.size() != required + 1)
    failArgumentCount(name.position, name.text, required, required + 1, arguments.size());
  Signature signature = resolveAccess(c, name, arguments, required == 1, Scalar::Uint64);
  if (arguments.size() > required) signature.parameters.push_back({c.types.scalar(Scalar::Uint)});
  return makeIntrinsic(c, row, signature, nullptr, arguments, name.position);
}

/// The format is not an operand: its index among the program's strings is the call's number.
const Expr* callPrintf(Context& c, const IntrinsicRow& row, const Exprs& arguments, Position position) {
  Exprs values;
  for (const Expr* argument : arguments) values.push_back(concrete(c, argument));
  if (!c.options.debugPrintf) {
    c.warn(position, "'printf' prints nothing without --hlsl-printf; only its arguments are evaluated");
    return c.addExpr(ExprKind::Comma, c.voidType(), position, std::move(values));
  }
  if (values.empty() || !values[0]->is(ExprKind::Literal) || !values[0]->type->is(TypeKind::String))
    fail(position, "'printf' needs a format first");
  const Number format = values[0]->number;
  values.erase(values.begin());
  for (const Expr* value : values) {
    if (!value->type->is(TypeKind::Scalar) && !value->type->is(TypeKind::Vector))
      fail(value->position, "'printf' takes scalars and vectors, not '{}'", spell(value->type));
  }
  Expr* call = c.addExpr(ExprKind::Intrinsic, c.voidType(), position, std::move(values));
  call->intrinsic = &row;
  call->isConstant = false;
  call->index = static_cast<uint32_t>(call->operands.size());
  call->number = format;
  return call;
}

bool takesAddress(Intrinsic id) { return id == Intrinsic::LoadAtAddress || id == Intrinsic::StoreAtAddress; }

Signature resolveMethod(Context& c, const IntrinsicRow& row, const Type* type, const ast::NamePart& name,
                        const Exprs& arguments) {
  if (row.id == Intrinsic::ImageSize) return resolveImageSize(c, *type->resource, arguments, name.position);
  if (row.name == "Store" || (row.id == Intrinsic::LoadBytes && name.hasArguments))
    return resolveTypedBytes(c, row, name, arguments);
  if (name.hasArguments) fail(name.position, "'{}' is not a template", name.text);
  if (row.id == Intrinsic::IncrementCounter || row.id == Intrinsic::DecrementCounter || row.id == Intrinsic::Append ||
      row.id == Intrinsic::Consume) {
    type->hasCompanion = true;
  }
  const bool compares =
      row.id == Intrinsic::GatherCmp || (row.id >= Intrinsic::SampleCmp && row.id <= Intrinsic::SampleCmpGrad);
  if (compares && !isFloat(type->element->scalar)) fail(name.position, "'{}' needs a texture of floats", name.text);
  return resolveSignature(c, row, arguments, type, name.position);
}

}  // namespace

std::optional<uint64_t> intrinsicCost(Context& c, std::string_view name, const Exprs& arguments) {
  const IntrinsicRow& row = rowFor(name, arguments.size());
  if (row.id == Intrinsic::Printf || takesAddress(row.id)) return std::nullopt;
  if (isAtomic(row.id))
    return arguments.size() > 1 && arguments[0]->type->isSingleNumber() ? std::optional(~uint64_t{0}) : std::nullopt;
  try {
    return matchArguments(c, resolveFunction(c, row, arguments, {}).parameters, arguments);
  } catch (const Failure&) {
    return std::nullopt;
  }
}

const Expr* callIntrinsic(Context& c, const ast::NamePart& name, const Exprs& arguments) {
  const IntrinsicRow& row = rowFor(name.text, arguments.size());
  if (takesAddress(row.id)) return callAtAddress(c, row, name, arguments);
  if (name.hasArguments) fail(name.position, "'{}' is not a template", name.text);
  if (row.id == Intrinsic::Printf) return callPrintf(c, row, arguments, name.position);
  if (isAtomic(row.id)) {
    if (arguments.empty()) fail(name.position, "'{}' needs a target", name.text);
    return callAtomic(c, row, arguments[0], Exprs(arguments.begin() + 1, arguments.end()), name.position);
  }
  const Signature signature = resolveFunction(c, row, arguments, name.position);
  for (size_t i = 0; i < arguments.size(); ++i) {
    if (row.scalars == ScalarClass::Float && arguments[i]->type->scalar == Scalar::Double &&
        signature.parameters[i].isIn) {
      c.warn(arguments[i]->position, "'{}' has no form for doubles, so this is rounded to a float", row.name);
    }
  }
  return makeIntrinsic(c, row, signature, nullptr, arguments, name.position);
}

const Expr* callMethod(Context& c, const Expr* resource, const ast::NamePart& name, const Exprs& arguments) {
  const Type* type = resource->type;
  if (type->is(ResourceFamily::Bytes) && type->resource->isWritable() && name.text.starts_with("Interlocked")) {
    if (const Expr* call = callByteAtomic(c, resource, name, arguments)) return call;
  }
  for (const IntrinsicRow& row : allIntrinsics()) {
    if (row.name != name.text || !row.isMethodOf(*type->resource)) continue;
    return makeIntrinsic(c, row, resolveMethod(c, row, type, name, arguments), resource, arguments, name.position);
  }
  if (isOneOf(name.text, "GatherCmpGreen GatherCmpBlue GatherCmpAlpha GatherRaw")) {
    refuse(name.position, fmt::format("'{}' is not supported: Vulkan has nothing like it", name.text));
  }
  Suggestion suggestion(name.text);
  for (const IntrinsicRow& row : allIntrinsics()) {
    if (row.isMethodOf(*type->resource)) suggestion.consider(row.name);
  }
  fail(name.position, "'{}' has no method named '{}'{}", spell(type), name.text, suggestion.text());
}

}  // namespace shadeport::hlsl::sema
