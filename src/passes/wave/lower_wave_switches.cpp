#include <utility>

#include "ir/walk.h"
#include "passes/effects.h"
#include "passes/wave/waves.h"

namespace shadeport::passes {

using namespace ir;

void lowerWaveSwitches(Module& module) {
  const FunctionEffects effects(module);
  rewrite(module, [&](Builder& b, Inst* inst) -> Inst* {
    if (!inst->is(Op::Switch) || !effects.holdsWaveOperation(inst)) return nullptr;
    // The switch itself becomes the Block, so its breaks keep their target.
    Inst* selector = std::exchange(inst->operands, {})[0];
    const auto labels = std::exchange(inst->labels, {});
    std::vector<Body> cases = std::exchange(inst->bodies, std::vector<Body>(1));
    inst->op = Op::Block;
    Builder chain = b.in(inst->bodies[0]);
    for (size_t i = 0; i + 1 < cases.size(); ++i) {
      Inst* isChosen = nullptr;
      for (const uint64_t label : labels[i]) {
        Inst* matches = chain.op(Op::Eq, {selector, module.scalarConstant(selector->type, label)});
        isChosen = isChosen == nullptr ? matches : chain.bitOr(isChosen, matches);
      }
      Inst* test = chain.ifElse(isChosen);
      test->bodies[0] = std::move(cases[i]);
      chain = chain.in(test->bodies[1]);
    }
    chain.body() = std::move(cases.back());
    return nullptr;
  });
}

}  // namespace shadeport::passes
