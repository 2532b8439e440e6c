#include <fmt/format.h>

#include "backend/backend.h"
#include "backend/common/speller.h"
#include "support/diagnostics.h"

namespace shadeport::backend {

using namespace ir;

Expr Speller::specializedExpression(const Inst* value) {
  if (value->is(Op::Construct)) return expression(value);
  // A dialect's helpers are no constant expressions, so only operators and casts are used.
  if (value->is(Op::Convert) || value->is(Op::Bitcast)) return spellCall(type(value->type), values(value->operands));
  if (auto spelt = spellOperator({value->op, value->type, typedValues(value->operands)})) return *std::move(spelt);
  throw InternalError("a specialised value cannot be " + std::string(info(value->op).name));
}

std::string Speller::specializedDefinitions() {
  std::string macros;
  std::string constants;
  for (const Inst* value : module_.globals) {
    if (!value->isSpecialized() || value->has(kInline)) continue;
    if (const std::string own = dialect_.specialized(value, *this); !own.empty()) {
      constants += own + "\n";
      continue;
    }
    std::string initial =
        value->is(Op::SpecConstant) ? specConstantMacro(value->literals[0]) : specializedExpression(value).text;
    if (value->is(Op::SpecConstant)) {
      macros += fmt::format("#ifndef {0}\n#define {0} {1}\n#endif\n", initial, scalar(value->defaultValue).text);
    }
    constants +=
        fmt::format("{} {} = {};\n", dialect_.constantQualifier(), declaration(value->type, name(value)), initial);
  }
  return macros + (macros.empty() ? "" : "\n") + constants;
}

std::string Speller::length(const Type* array) {
  // C++ has no flexible array members, but compilers let a last member of one element stand for one.
  if (array->length == nullptr) return std::to_string(std::max(array->count, 1U));
  return value(array->length).within(Precedence::Additive);
}

Expr Speller::groupSize(const EntryPoint& entry, size_t axis) {
  const Inst* given = entry.workgroupSizeValues[axis];
  return given == nullptr ? Expr{std::to_string(entry.workgroupSize[axis])} : value(given);
}

Expr Speller::threadCount(const EntryPoint& entry) {
  std::vector<Expr> factors;
  uint32_t fixed = 1;
  for (size_t axis = 0; axis < 3; ++axis) {
    if (entry.workgroupSizeValues[axis] == nullptr) {
      fixed *= entry.workgroupSize[axis];
    } else {
      factors.push_back(groupSize(entry, axis));
    }
  }
  if (fixed != 1 || factors.empty()) factors.push_back({std::to_string(fixed)});
  Expr product = factors[0];
  for (size_t i = 1; i < factors.size(); ++i) {
    product = spellOperator({Op::Mul, module_.types.u32(), {product, factors[i]}}).value_or(product);
  }
  return product;
}

}  // namespace shadeport::backend
