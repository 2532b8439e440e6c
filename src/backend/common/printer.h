#pragma once

#include <string>

#include "backend/backend.h"
#include "backend/common/dialect.h"
#include "ir/module.h"

namespace shadeport::backend {

/// Prints a module that `finishForPrinting` has prepared, as one self-contained file.
/// The entry point takes its name from the reflection's `function`.
std::string print(const Job& job, Dialect& dialect);

}  // namespace shadeport::backend
