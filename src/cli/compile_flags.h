#pragma once

#include "shadeport/options.h"

namespace CLI {
class App;
}  // namespace CLI

namespace shadeport::cli {

/// Adds the options that say how a shader is read and translated, all but the targets. `options` must outlive `app`.
void addCompileFlags(CLI::App& app, Options& options);

}  // namespace shadeport::cli
