#include <algorithm>

#include "frontend/hlsl/sema/context.h"
#include "frontend/hlsl/spelling.h"
#include "support/text.h"

namespace shadeport::hlsl::sema {
namespace {

/// A parameter or the result, as intrinsics.def writes it.
struct Slot {
  std::string_view element;
  char shape = 0;
  bool isOut = false;
  bool startsOptional = false;

  bool isSampler() const { return element == "sampler" || element == "comparison"; }
};

Slot parseSlot(std::string_view text) {
  Slot slot;
  slot.startsOptional = text.starts_with('?');
  if (slot.startsOptional) text.remove_prefix(1);
  slot.isOut = text.starts_with("out ");
  if (slot.isOut) text.remove_prefix(4);
  slot.element = text.substr(0, text.find('<'));
  if (slot.element.size() < text.size()) slot.shape = text[slot.element.size() + 1];
  return slot;
}

struct Form {
  Slot result;
  std::vector<Slot> parameters;
  size_t required = 0;
};

Form parseForm(std::string_view signature, const ResourceInfo* resource) {
  const size_t open = signature.find('(');
  Form form{parseSlot(signature.substr(0, open))};
  bool isOptional = false;
  for (const std::string_view text : split(signature.substr(open + 1, signature.size() - open - 2), ',')) {
    const Slot slot = parseSlot(text);
    isOptional |= slot.startsOptional;
    if (resource != nullptr && ((slot.shape == 'o' && resource->isCube()) || (slot.isSampler() && resource->combined)))
      continue;
    form.parameters.push_back(slot);
    if (!isOptional) ++form.required;
  }
  return form;
}

void requireNumeric(const Expr* argument, std::string_view function) {
  if (argument->type->isNumeric()) return;
  fail(argument->position, "'{}' takes scalars, vectors or matrices, not '{}'", function, spell(argument->type));
}

const Type* commonShapeOf(Context& c, const Exprs& arguments, const IntrinsicRow& row, bool wantsVector) {
  const Type* shape = c.types.scalar(Scalar::Int);
  for (const Expr* argument : arguments) {
    requireNumeric(argument, row.name);
    const Type* common = commonShape(shape, argument->type);
    if (common == nullptr) {
      fail(argument->position, "'{}' cannot combine '{}' with '{}'", row.name, spell(shape), spell(argument->type));
    }
    shape = common;
    if (!wantsVector || !shape->is(TypeKind::Matrix)) continue;
    if (shape->rows > 1 && shape->columns > 1)
      fail(argument->position, "'{}' takes vectors, not '{}'", row.name, spell(shape));
    shape = c.types.vector(shape->scalar, shape->rows * shape->columns);
  }
  return shape;
}

struct Generics {
  Scalar scalar = Scalar::Float;
  const Type* shape = nullptr;
  const Type* resource = nullptr;
};

const Type* typeOf(Context& c, const Slot& slot, const Generics& generics) {
  if (slot.element == "void") return c.voidType();
  if (slot.element == "E") return generics.resource->element;
  if (slot.isSampler()) {
    return c.types.resource(*findResource(slot.element == "sampler" ? "SamplerState" : "SamplerComparisonState"),
                            nullptr);
  }
  Scalar scalar = slot.element == "S" ? generics.resource->element->scalar : generics.scalar;
  if (const std::optional<NumericName> named = findNumericName(slot.element)) scalar = named->scalar;
  switch (slot.shape) {
    case 0: return c.types.scalar(scalar);
    case '*':
    case 'n': return c.types.withScalar(generics.shape, scalar);
    case 'c': return c.types.scalarOrVector(scalar, generics.resource->resource->coordinates());
    case 'l': return c.types.vector(scalar, generics.resource->resource->coordinates() + 1);
    case 'd':
    case 'o': return c.types.scalarOrVector(scalar, generics.resource->resource->axes());
    default: return c.types.vector(scalar, static_cast<uint32_t>(slot.shape - '0'));
  }
}

/// A method's last argument may be an `out uint` for CheckAccessFullyMapped.
bool looksLikeStatus(const Expr* argument) {
  return argument->is(ExprKind::Variable) && !argument->variable->isConst && argument->type->is(TypeKind::Scalar) &&
         argument->type->scalar == Scalar::Uint;
}

}  // namespace

void refuseStatus(Position position) {
  refuse(position, "a status argument is not supported: it belongs to tiled resources");
}

void failArgumentCount(Position position, std::string_view name, size_t fewest, size_t most, size_t given) {
  const std::string range = fewest == most ? std::to_string(most) : fmt::format("{} to {}", fewest, most);
  fail(position, "'{}' takes {} argument{}, but {} {} given", name, range, range == "1" ? "" : "s", given,
       given == 1 ? "is" : "are");
}

Scalar commonScalarOf(Context& c, const Exprs& arguments, const IntrinsicRow& row) {
  if (arguments.empty()) return Scalar::Float;
  Scalar scalar = arguments[0]->type->scalar;
  for (const Expr* argument : arguments) {
    requireNumeric(argument, row.name);
    scalar = commonScalar(scalar, argument->type->scalar);
  }
  if (isLiteral(scalar)) {
    scalar = Scalar::Int;
    for (const Expr* argument : arguments) scalar = std::max(scalar, concrete(c, argument)->type->scalar);
  }
  switch (row.scalars) {
    case ScalarClass::Any: return scalar;
    case ScalarClass::Numeric: return scalar == Scalar::Bool ? Scalar::Float : scalar;
    case ScalarClass::AnyFloat: return isFloat(scalar) ? scalar : Scalar::Float;
    case ScalarClass::Float: return isFloat(scalar) && scalar != Scalar::Double ? scalar : Scalar::Float;
    case ScalarClass::Integer: return isInteger(scalar) ? scalar : Scalar::Int;
    default: break;
  }
  const uint32_t bits = row.scalars == ScalarClass::Bits16 ? 16 : 32;
  if (arguments[0]->type->isLiteral() && bits == 16) return isFloat(scalar) ? Scalar::Float16 : Scalar::Uint16;
  if (info(scalar).bits != bits) {
    fail(arguments[0]->position, "'{}' takes {}-bit values, not '{}'", row.name, bits, spell(arguments[0]->type));
  }
  return scalar == Scalar::Bool ? Scalar::Uint : scalar;
}

Signature resolveSignature(Context& c, const IntrinsicRow& row, const Exprs& arguments, const Type* resource,
                           Position position, std::optional<Scalar> fixed) {
  const Form form = parseForm(row.signature, resource != nullptr ? resource->resource : nullptr);
  const bool readsResource = resource != nullptr && form.result.element != "void" && form.required != 0;
  const bool isGatherStatus = row.id >= Intrinsic::GatherRed && arguments.size() == form.required + 2;
  if (readsResource && (arguments.size() == form.parameters.size() + 1 || isGatherStatus) &&
      looksLikeStatus(arguments.back())) {
    refuseStatus(arguments.back()->position);
  }
  if (arguments.size() < form.required || arguments.size() > form.parameters.size()) {
    failArgumentCount(position, row.name, form.required, form.parameters.size(), arguments.size());
  }
  if (row.id >= Intrinsic::GatherRed && arguments.size() > form.required + 1 &&
      arguments.size() < form.parameters.size()) {
    fail(position, "'{}' takes one offset or four", row.name);
  }
  Exprs giveScalar;
  Exprs giveShape;
  bool wantsVector = false;
  for (size_t i = 0; i < arguments.size(); ++i) {
    const Slot& slot = form.parameters[i];
    if (slot.isOut) continue;
    if (slot.element == "T") giveScalar.push_back(arguments[i]);
    if (slot.shape == '*' || slot.shape == 'n') giveShape.push_back(arguments[i]);
    wantsVector |= slot.shape == 'n';
  }
  const Generics generics{fixed ? *fixed : commonScalarOf(c, giveScalar, row),
                          commonShapeOf(c, giveShape, row, wantsVector), resource};
  Signature signature{typeOf(c, form.result, generics)};
  for (size_t i = 0; i < arguments.size(); ++i) {
    const Slot& slot = form.parameters[i];
    signature.parameters.push_back({typeOf(c, slot, generics), !slot.isOut, slot.isOut});
  }
  return signature;
}

uint64_t matchArguments(Context& c, const std::vector<Parameter>& parameters, const Exprs& arguments) {
  uint64_t cost = 0;
  for (size_t i = 0; i < arguments.size(); ++i) {
    const auto step = [&](const Type* from, const Type* to) {
      if (converts(from, to, Cast::Implicit, c.options.version)) return conversionCost(from, to);
      const Type* shown = from->isLiteral() ? concrete(c, arguments[i])->type : from;
      fail(arguments[i]->position, "argument {} cannot be converted from '{}' to '{}'", i + 1, spell(shown), spell(to));
    };
    const Type* given = arguments[i]->type;
    const Parameter& parameter = parameters[i];
    const bool isBase = derivesFrom(given, parameter.type);
    if (parameter.isIn || isBase) cost += step(given, parameter.type);
    if (parameter.isOut && !isBase) cost += step(parameter.type, given);
  }
  return cost;
}

Exprs passArguments(Context& c, const std::vector<Parameter>& parameters, const Exprs& arguments) {
  Exprs passed;
  for (size_t i = 0; i < arguments.size(); ++i) {
    const Parameter& parameter = parameters[i];
    if (parameter.isOut) requireWritable(arguments[i]);
    const bool convertsNow = !parameter.isOut || derivesFrom(arguments[i]->type, parameter.type);
    passed.push_back(convertsNow ? convert(c, arguments[i], parameter.type) : arguments[i]);
  }
  return passed;
}

}  // namespace shadeport::hlsl::sema
