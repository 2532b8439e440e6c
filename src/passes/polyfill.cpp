#include "passes/polyfill.h"

#include <algorithm>

#include "ir/walk.h"
#include "passes/helpers.h"
#include "passes/polyfill_recipes.h"
#include "support/diagnostics.h"

namespace shadeport::passes {
namespace {

using namespace ir;

const Recipe* findIn(std::span<const Recipe> recipes, Op op) {
  const auto found = std::ranges::find(recipes, op, &Recipe::op);
  return found == recipes.end() ? nullptr : &*found;
}

const Recipe& recipeFor(Op op) {
  for (const std::span<const Recipe> recipes : {mathRecipes(), geometryRecipes(), bitRecipes()}) {
    if (const Recipe* recipe = findIn(recipes, op)) return *recipe;
  }
  throw InternalError("there is no polyfill for " + std::string(info(op).name));
}

Inst* cook(Builder& b, const Recipe& recipe, const Operands& operands, bool precise) {
  const size_t before = b.body().size();
  Inst* result = recipe.build(b, operands);
  for (Inst* step : std::span(b.body()).subspan(before)) {
    if (precise && step->type->holdsFloats()) step->flags |= kPrecise;
  }
  return result;
}

bool staysInRange(const Inst* inst) {
  const bool picksOrShrinks = inst->is(Op::Shr) || inst->is(Op::Rem) || (inst->op >= Op::Sign && inst->op <= Op::Clamp);
  return picksOrShrinks && inst->type->holdsIntegers();
}

class Polyfill {
 public:
  explicit Polyfill(bool keepsPrecise) : keepsPrecise_(keepsPrecise) {}

  Inst* replace(Builder& b, const Inst* inst) {
    if (Inst* result = changeWidths(b, inst, helpers_)) {
      narrowsExactly_[result] = result->is(Op::Convert) && staysInRange(inst);
      return result;
    }
    const Type* type = inst->operands[0]->type;
    const Recipe* forScalars = type->holdsDoubles() ? findIn(doubleRecipes(), inst->op) : nullptr;
    if (forScalars == nullptr) return follow(b, recipeFor(inst->op), inst);
    if (type->isScalar()) return follow(b, *forScalars, inst);
    Operands components;
    for (uint32_t i = 0; i < type->count; ++i) {
      Operands scalars;
      for (Inst* operand : inst->operands) scalars.push_back(b.extract(operand, i));
      components.push_back(b.op(inst->op, scalars));
      components.back()->flags |= inst->flags & kPrecise;
    }
    return b.construct(inst->type, components);
  }

  /// A narrow result that is converted at once need not be narrowed first, if that would change nothing.
  void skipNarrowing(Inst* inst) const {
    if (inst->is(Op::Convert) && narrowsExactly_.get(inst->operands[0]) && inst->operands[0]->name.empty())
      inst->operands[0] = inst->operands[0]->operands[0];
  }

 private:
  Inst* follow(Builder& b, const Recipe& recipe, const Inst* inst) {
    // A helper for the length of a scalar would overload the target's own function for vectors.
    const bool isTrivial = inst->op >= Op::Length && inst->op <= Op::Normalize && inst->operands[0]->type->isScalar();
    if (recipe.signature.empty() || isTrivial) return cook(b, recipe, inst->operands, inst->has(kPrecise));
    const bool precise = keepsPrecise_ && inst->has(kPrecise);
    // DXC prefers its own function for floats to an overload for doubles.
    const std::string prefix =
        std::string(precise ? "precise_" : "") + (inst->operands[0]->type->holdsDoubles() ? "double_" : "");
    Inst* call = helpers_.call(b, prefix + std::string(recipe.signature), inst->operands,
                               [&](Builder& inside, const Operands& in) { return cook(inside, recipe, in, precise); });
    call->flags = inst->flags;
    return call;
  }

  bool keepsPrecise_;
  Helpers helpers_;
  SideTable<bool> narrowsExactly_;
};

}  // namespace

bool isOnNoTarget(const Inst* inst) {
  const bool isGeometryOfScalars =
      inst->op >= Op::Length && inst->op <= Op::Refract && inst->operands[0]->type->isScalar();
  const bool isOnOtherBits = inst->op >= Op::BitCount && inst->op <= Op::MulHigh && inst->type->scalar()->bits != 32;
  const bool isOfDots = inst->op >= Op::IntegerDot && inst->op <= Op::AddSaturate;
  return isGeometryOfScalars || isOnOtherBits || isOfDots || inst->is(Op::Mod) || inst->is(Op::QuantizeToHalf) ||
         inst->is(Op::OuterProduct) || inst->is(Op::Inverse);
}

bool isNarrowArithmetic(const Inst* inst) {
  const bool computes = (inst->op >= Op::Add && inst->op <= Op::Shr) || (inst->op >= Op::Abs && inst->op <= Op::Clamp);
  return computes && inst->type->holdsIntegers() && isNarrow(inst->type);
}

void polyfill(Module& module, bool (*lacks)(const Inst*), bool keepsPrecise) {
  Polyfill fill(keepsPrecise);
  // A recipe may use what the target lacks too.
  for (bool changed = true; changed;) {
    changed = false;
    rewrite(module, [&](Builder& b, Inst* inst) -> Inst* {
      fill.skipNarrowing(inst);
      if (!lacks(inst)) return nullptr;
      changed = true;
      return fill.replace(b, inst);
    });
  }
}

}  // namespace shadeport::passes
