#pragma once

#include "cli/compile_flags.h"

namespace shadeport::cli {

/// `options` must outlive `app`.
void addTessellationFlags(CLI::App& app, Options& options);

}  // namespace shadeport::cli
