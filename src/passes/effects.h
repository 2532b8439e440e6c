#pragma once

#include <unordered_map>

#include "ir/module.h"

namespace shadeport::passes {

/// The functions that the entry points reach, each after those that it calls. The first entry point comes last.
std::vector<ir::Function*> reachedFunctions(const ir::Module& module);

/// What each function that an entry point reaches can do to its caller. A function's own variables do not count.
class FunctionEffects {
 public:
  explicit FunctionEffects(const ir::Module& module);

  /// The instruction's ir::Effects; for a call, those of its callee.
  unsigned of(const ir::Inst* inst) const;
  /// True if the instruction, or one inside it, is a wave operation or calls one.
  bool holdsWaveOperation(const ir::Inst* inst) const;

 private:
  std::unordered_map<const ir::Function*, unsigned> effects_;
};

/// True if nothing writes what the pointer leads to while the shader runs.
bool isImmutable(ir::Inst* pointer);

}  // namespace shadeport::passes
