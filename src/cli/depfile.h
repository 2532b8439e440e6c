#pragma once

#include <span>
#include <string>

#include "cli/request.h"

namespace shadeport::cli {

/// A rule that Make, Ninja and CMake all read. The first dependency is the source. Throws UsageError.
std::string makeRule(const Request& request, std::span<const std::string> outputs,
                     std::span<const std::string> dependencies);

}  // namespace shadeport::cli
