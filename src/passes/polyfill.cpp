#include "passes/polyfill.h"

#include <algorithm>

#include "ir/walk.h"
#include "passes/helpers.h"
#include "passes/polyfill_recipes.h"
#include "support/diagnostics.h"

namespace shadeport::passes {
namespace {

using namespace ir;

const Recipe& recipeFor(Op op) {
  for (const std::span<const Recipe> recipes : {mathRecipes(), geometryRecipes(), bitRecipes()}) {
    const auto found = std::ranges::find(recipes, op, &Recipe::op);
    if (found != recipes.end()) return *found;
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

}  // namespace

bool isOnNoTarget(const Inst* inst) {
  const bool isGeometryOfScalars =
      inst->op >= Op::Length && inst->op <= Op::Refract && inst->operands[0]->type->isScalar();
  return isGeometryOfScalars || inst->is(Op::Mod) || inst->is(Op::QuantizeToHalf) || inst->is(Op::OuterProduct) ||
         inst->is(Op::Inverse);
}

void polyfill(Module& module, bool (*lacks)(const Inst*), bool keepsPrecise) {
  Helpers helpers;
  // A recipe may use what the target lacks too.
  for (bool changed = true; changed;) {
    changed = false;
    rewrite(module, [&](Builder& b, Inst* inst) -> Inst* {
      if (!lacks(inst)) return nullptr;
      changed = true;
      const Recipe& recipe = recipeFor(inst->op);
      // A helper for the length of a scalar would overload the target's own function for vectors.
      const bool isTrivial = inst->op >= Op::Length && inst->op <= Op::Normalize && inst->operands[0]->type->isScalar();
      if (recipe.signature.empty() || isTrivial) return cook(b, recipe, inst->operands, inst->has(kPrecise));
      const bool precise = keepsPrecise && inst->has(kPrecise);
      Inst* call = helpers.call(b, (precise ? "precise_" : "") + std::string(recipe.signature), inst->operands,
                                [&](Builder& inside, const Operands& in) { return cook(inside, recipe, in, precise); });
      call->flags = inst->flags;
      return call;
    });
  }
}

}  // namespace shadeport::passes
