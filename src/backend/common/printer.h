#pragma once

#include <string>

#include "backend/common/dialect.h"
#include "ir/module.h"

namespace shadeport::backend {

/// Prints a module that `finishForPrinting` has prepared, as one self-contained file.
std::string print(ir::Module& module, Dialect& dialect, const std::string& entryName);

}  // namespace shadeport::backend
