#pragma once

#include "ir/module.h"

namespace shadeport::passes {

/// Declares as unsigned integers the floats in buffers and shared memory that a `chosen` atomic operation reaches, for
/// a target whose compare-exchange takes no float. Every access to them then goes by their bits, so none may be an
/// atomic operation that does arithmetic.
void storeFloatsAsBits(ir::Module& module, bool (*chosen)(const ir::Inst* atomic));

}  // namespace shadeport::passes
