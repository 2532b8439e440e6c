#pragma once

#include "run/runner.h"

namespace shadeport::run::offload {

/// Runs `settings.source`, a file in the format of LLVM's offload-test-suite. The file's flags go on top of the job's
/// options, and its pipeline gives all the resources. The status is Ran only if every result holds; the message then
/// lists them.
Outcome runTestFile(Executor executor, const Job& settings);

}  // namespace shadeport::run::offload
