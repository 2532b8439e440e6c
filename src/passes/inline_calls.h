#pragma once

#include <functional>

#include "ir/module.h"

namespace shadeport::passes {

/// Replaces each call that `shouldInline` picks by a copy of its callee. Callers go before their callees, and the
/// calls in a copy are offered in their turn, with the caller's arguments in place. The callees stay in the module.
void inlineCalls(ir::Module& module, const std::function<bool(const ir::Inst* call)>& shouldInline);

}  // namespace shadeport::passes
