#include "frontend/hlsl/sema/type_rules.h"

#include <algorithm>

namespace shadeport::hlsl {
namespace {

// A conversion is priced as two steps, from the argument and from the parameter to the scalar that they have in
// common. The first two costs only break ties that DXC would call ambiguous.
enum Cost : uint64_t {
  kOtherKindOfShape = 1,
  kUnusualTypeForLiteral = 1,
  kSpread = 1ULL << 7,
  kArgumentPromoted = 1ULL << 14,
  kParameterSignChanged = 1ULL << 21,
  kArgumentSignChanged = 1ULL << 28,
  kParameterChanged = 1ULL << 35,
  kArgumentChanged = 1ULL << 42,
  kTruncation = 1ULL << 49,
};

bool isMinimumPrecision(Scalar scalar) { return info(scalar).precision == 16 && info(scalar).bits == 32; }

Scalar commonInteger(Scalar a, Scalar b) {
  const bool withoutSign = isUnsigned(a) || isUnsigned(b);
  if (isMinimumPrecision(a) && isMinimumPrecision(b)) return withoutSign ? Scalar::Min16Uint : Scalar::Min16Int;
  return integerScalar(std::max(info(a).precision, info(b).precision), withoutSign);
}

bool isPromotion(Scalar from, Scalar to) {
  if (from == Scalar::Bool || isLiteral(from) || isFloat(from) != isFloat(to)) return false;
  if (isFloat(from)) return to > from;
  return info(to).precision > info(from).precision && (!isMinimumPrecision(from) || isUnsigned(from) == isUnsigned(to));
}

uint64_t stepCost(Scalar from, Scalar to, Cost signChange, Cost change) {
  if (from == to) return 0;
  if (isLiteral(from) && to != Scalar::Bool && isFloat(from) == isFloat(to) && !isMinimumPrecision(to)) {
    return to == Scalar::Int || to == Scalar::Float ? 0 : uint64_t{kUnusualTypeForLiteral};
  }
  const bool onlySign = isInteger(from) && isInteger(to) && info(from).precision == info(to).precision &&
                        !isMinimumPrecision(from) && !isMinimumPrecision(to);
  return onlySign ? signChange : change;
}

bool isLine(const Type* type) { return type->rows == 1 || type->columns == 1; }
bool isPlainEnum(const Type* type) { return type->is(TypeKind::Enum) && !type->record->isScopedEnum; }

bool numericConverts(const Type* from, const Type* to, Cast cast) {
  if (cast == Cast::Explicit) return shapeConverts(from, to) || (from->kind != to->kind && from->leaves >= to->leaves);
  return !to->is(TypeKind::Enum) && (!from->is(TypeKind::Enum) || isPlainEnum(from)) && shapeConverts(from, to);
}

}  // namespace

Scalar commonScalar(Scalar a, Scalar b) {
  if (a == b) return a;
  const Scalar lesser = std::min(a, b);
  const Scalar greater = std::max(a, b);
  if (greater == Scalar::LiteralFloat) return lesser == Scalar::LiteralInt ? greater : Scalar::Float;
  if (greater == Scalar::Half && lesser != Scalar::Bool && !isLiteral(lesser)) return Scalar::Float;
  if (isFloat(greater)) return greater;
  if (greater == Scalar::LiteralInt) return Scalar::Int;
  return lesser <= Scalar::LiteralInt ? greater : commonInteger(a, b);
}

bool shapeConverts(const Type* from, const Type* to) {
  if (from->leaves == 1 || to->leaves == 1) return true;
  if (from->kind == to->kind) return to->rows <= from->rows && to->columns <= from->columns;
  return to->leaves == from->leaves || (to->leaves < from->leaves && isLine(from) && isLine(to));
}

const Type* commonShape(const Type* a, const Type* b) {
  const bool firstLeads = a->leaves > b->leaves || (a->leaves == b->leaves && !a->is(TypeKind::Scalar));
  const Type* larger = firstLeads ? a : b;
  const Type* smaller = firstLeads ? b : a;
  if (shapeConverts(smaller, larger)) return larger;
  return shapeConverts(larger, smaller) ? smaller : nullptr;
}

bool converts(const Type* from, const Type* to, Cast cast, uint32_t version) {
  if (from == to || derivesFrom(from, to)) return true;
  if (from->isNumeric() && to->isNumeric()) return numericConverts(from, to, cast);
  if (from->is(TypeKind::HeapEntry)) return to->is(TypeKind::Resource);
  if (from->is(ResourceFamily::Constants)) return converts(from->element, to, cast, version);
  const auto isData = [](const Type* type) { return type->isNumeric() || type->isAggregate(); };
  if (!isData(from) || !isData(to)) return false;
  if (cast == Cast::Explicit && from->isSingleNumber()) return true;
  if (from->holdsResources || to->holdsResources) return false;
  if (cast == Cast::Explicit) return from->leaves >= to->leaves;
  if (from->leaves != to->leaves || !from->isAggregate() || !to->isAggregate()) return false;
  const Type* fromElement = from->withoutArrays();
  const Type* toElement = to->withoutArrays();
  return version < 2021 || fromElement == toElement || (fromElement->isNumeric() && toElement->isNumeric());
}

uint64_t conversionCost(const Type* from, const Type* to) {
  if (from == to) return 0;
  const Type* source = from->withoutArrays();
  const Type* target = to->withoutArrays();
  if (!source->isNumeric() || !target->isNumeric()) {
    return derivesFrom(from, to) ? kArgumentPromoted * (from->depth - to->depth) : uint64_t{kArgumentChanged};
  }
  const Scalar common = commonScalar(source->scalar, target->scalar);
  uint64_t cost = stepCost(target->scalar, common, kParameterSignChanged, kParameterChanged);
  cost += isPromotion(source->scalar, common)
              ? uint64_t{kArgumentPromoted}
              : stepCost(source->scalar, common, kArgumentSignChanged, kArgumentChanged);
  if (from->leaves < to->leaves) cost += kSpread;
  if (from->leaves > to->leaves) cost += kTruncation;
  return cost + (from->kind != to->kind ? uint64_t{kOtherKindOfShape} : 0);
}

}  // namespace shadeport::hlsl
