#pragma once

#include "ir/module.h"

namespace shadeport::ir {

/// Checks structure, scopes and types. Throws InternalError, naming the first instruction that breaks a rule.
void validate(Module& module);

}  // namespace shadeport::ir
