#include <map>

#include "backend/cuda/cuda_passes.h"
#include "passes/fixed_variables.h"

namespace shadeport::backend {

using namespace ir;

void shareBallots(Module& module) {
  // Only within one body, since every lane of the mask that runs the later one has then run the earlier one with it.
  const passes::FixedVariables fixed(module);
  SideTable<Inst*> earlier;
  for (Function* function : module.functions) {
    forEachBody(function->body, [&](const Body& body) {
      std::map<std::pair<const Inst*, const Inst*>, Inst*> ballots;
      for (Inst* inst : body) {
        if (!inst->is(Op::WaveBallot32)) continue;
        const std::pair key(fixed.resolve(inst->operands[0]), fixed.resolve(inst->operands[1]));
        if (const auto [first, isNew] = ballots.emplace(key, inst); !isNew) earlier[inst] = first->second;
      }
    });
  }
  rewrite(module, [&](Builder&, Inst* inst) { return earlier.get(inst); });
}

}  // namespace shadeport::backend
