#include <fmt/format.h>

#include <algorithm>

#include "backend/backend.h"
#include "backend/common/speller.h"
#include "support/diagnostics.h"
#include "support/text.h"

namespace shadeport::backend {

using namespace ir;

Expr Speller::specializedExpression(const Inst* value) {
  if (value->is(Op::Construct)) return expression(value);
  // A dialect's helpers are no constant expressions, so only operators and casts are used.
  if (value->is(Op::Convert) || value->is(Op::Bitcast)) {
    const Inst* source = value->operands[0];
    return source->type == value->type ? this->value(source) : spellCall(type(value->type), values(value->operands));
  }
  if (auto spelt = spellOperator({value->op, value->type, typedValues(value->operands)})) return *std::move(spelt);
  throw InternalError("a specialised value cannot be " + std::string(info(value->op).name));
}

std::string Speller::specializedDefinitions() {
  const auto define = [&](const Inst* value, const std::string& initial) {
    return fmt::format("{} {} = {};\n", dialect_.constantQualifier(), declaration(value->type, name(value)), initial);
  };
  std::map<uint32_t, std::vector<const Inst*>> byId;
  std::string derived;
  for (const Inst* value : module_.globals) {
    if (!value->isSpecialized() || value->has(kInline)) continue;
    if (const std::string own = dialect_.specialized(value, *this); !own.empty()) {
      derived += own + "\n";
    } else if (value->is(Op::SpecConstant)) {
      byId[value->literals[0]].push_back(value);
    } else {
      derived += define(value, specializedExpression(value).text);
    }
  }

  std::string macros;
  std::string constants;
  for (const auto& [id, sharers] : byId) {
    const std::string macro = specConstantMacro(id);
    const std::string fromMacro = join(sharers, "", [&](const Inst* each) { return define(each, macro); });
    const Inst* first = sharers[0]->defaultValue;
    if (std::ranges::count(sharers, first, &Inst::defaultValue) == std::ssize(sharers)) {
      macros += fmt::format("#ifndef {0}\n#define {0} {1}\n#endif\n", macro, scalar(first).text);
      constants += fromMacro;
    } else {
      // Constants that share an id keep their own defaults until it is set.
      const std::string defaults =
          join(sharers, "", [&](const Inst* each) { return define(each, scalar(each->defaultValue).text); });
      macros += fmt::format("#ifdef {}\n{}#else\n{}#endif\n", macro, fromMacro, defaults);
    }
  }
  constants += derived;
  return macros + (macros.empty() || constants.empty() ? "" : "\n") + constants;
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
