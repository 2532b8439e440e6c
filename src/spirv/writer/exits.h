#pragma once

#include "ir/module.h"

namespace shadeport::spirv::writer {

/// Leaves only the exits that SPIR-V has: to the innermost loop, out of the innermost switch inside that loop, and,
/// from a continuing body, a closing test. Any other exit sets a flag, leaves one construct, and is tried again there.
void legaliseExits(ir::Module& module);

/// The `if (c) break;` that ends a loop's continuing body, with the break in either arm; null if there is none.
const ir::Inst* closingTest(const ir::Inst* loop);

}  // namespace shadeport::spirv::writer
