#pragma once

#include <functional>

#include "ir/builder.h"

namespace shadeport::passes {

/// Appends a copy of the function's body, returns included, in which `arguments` stand for its parameters.
void copyBody(ir::Builder& b, const ir::Function& function, const ir::Operands& arguments);

/// Replaces each call that `shouldInline` picks by a copy of its callee. Callers go before their callees, and the
/// calls in a copy are offered in their turn, with the caller's arguments in place. The callees stay in the module.
void inlineCalls(ir::Module& module, const std::function<bool(const ir::Inst* call)>& shouldInline);

}  // namespace shadeport::passes
