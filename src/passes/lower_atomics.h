#pragma once

#include "ir/builder.h"

namespace shadeport::passes {

/// Turns each read-modify-write that the target `lacks` into a loop around a compare-exchange. That one's values are
/// unsigned integers, whatever the pointer leads to.
void lowerAtomics(ir::Module& module, bool (*lacks)(const ir::Inst*));

/// One such loop, for `op` with `value`. Gives the old value.
ir::Inst* updateByCompareExchange(ir::Builder& b, ir::Op op, ir::Inst* pointer, ir::Inst* value);

}  // namespace shadeport::passes
