#pragma once

#include "run/runner.h"

namespace shadeport::run::offload {

/// Runs `settings.source`, a file in the format of LLVM's offload-test-suite. The file's flags go on top of the job's
/// options, and its pipeline gives all the resources. The status is Ran only if every result holds; the message then
/// lists them.
Outcome runTestFile(Executor executor, const Job& settings);

/// The same for many files, whose shaders run as one batch.
std::vector<Outcome> runTestFiles(Executor executor, std::span<const Job> files);

}  // namespace shadeport::run::offload
