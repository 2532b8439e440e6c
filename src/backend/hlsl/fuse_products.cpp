#include "backend/hlsl/hlsl_passes.h"
#include "ir/walk.h"
#include "passes/helpers.h"
#include "passes/polyfill_recipes.h"

namespace shadeport::backend {
namespace {

using namespace ir;
using passes::like;
using passes::named;

/// Where `moves`, gives the odd one of `x` and its neighbour, which is the larger one if `grows`.
Inst* makeOdd(Builder& b, Inst* x, Inst* moves, Inst* grows) {
  const bool isDouble = x->type->holdsDoubles();
  Inst* words = named("words", b.bitcast(b.types().vector(b.types().u32(), isDouble ? 2 : 1), x));
  Inst* low = isDouble ? b.extract(words, 0) : words;
  Inst* borrows = named("borrows", b.select(grows, b.u32(0), b.convert(low->type, moves)));
  Inst* odd = named("odd", b.bitOr(b.sub(low, borrows), b.convert(low->type, moves)));
  if (!isDouble) return b.bitcast(x->type, odd);
  Inst* high = b.sub(b.extract(words, 1), b.select(b.op(Op::Eq, {low, b.u32(0)}), borrows, b.u32(0)));
  return b.bitcast(x->type, b.construct(words->type, {odd, high}));
}

/// At twice the width the product is exact. A sum that is rounded to odd there can be rounded once more without harm.
Inst* fusedMultiplyAdd(Builder& b, const Operands& in) {
  const auto precise = [](std::string_view name, Inst* value) {
    value->flags |= kPrecise;
    return named(name, value);
  };
  const Type* wide = passes::withBits(b, in[0]->type, 2 * in[0]->type->bits);
  Inst* first = b.convert(wide, in[0]);
  Inst* product = precise("product", b.mul(first, b.convert(wide, in[1])));
  Inst* addend = named("addend", b.convert(wide, in[2]));
  Inst* sum = precise("sum", b.add(product, addend));
  Inst* added = precise("added", b.sub(sum, product));
  Inst* ofProduct = precise("lost", b.sub(product, precise("kept", b.sub(sum, added))));
  Inst* error = precise("error", b.add(ofProduct, precise("dropped", b.sub(addend, added))));

  // An infinite sum has a NaN for its error, and stays.
  Inst* zero = like(b, sum, 0);
  Inst* isLow = named("is_low", b.op(Op::Gt, {error, zero}));
  Inst* isInexact = named("is_inexact", b.bitOr(isLow, b.op(Op::Lt, {error, zero})));
  Inst* grows = named("grows", b.op(Op::Eq, {isLow, b.op(Op::Gt, {sum, zero})}));
  Inst* result = b.convert(in[0]->type, makeOdd(b, sum, isInexact, grows));
  if (result->type->holdsHalves()) result->literals = {1};
  return result;
}

}  // namespace

void fuseProducts(Module& module) {
  if (!module.mayHold(Op::Fma)) return;
  passes::Helpers helpers;
  rewrite(module, [&](Builder& b, Inst* inst) -> Inst* {
    if (!inst->is(Op::Fma) || inst->literals.empty() || inst->type->holdsDoubles()) return nullptr;
    Operands components;
    for (uint32_t i = 0; i < inst->type->width(); ++i) {
      Operands scalars = inst->operands;
      for (Inst*& each : scalars) each = each->type->isScalar() ? each : b.extract(each, i);
      components.push_back(helpers.call(b, "fused_multiply_add a b c", scalars, fusedMultiplyAdd));
    }
    return inst->type->isScalar() ? components[0] : b.construct(inst->type, components);
  });
}

}  // namespace shadeport::backend
