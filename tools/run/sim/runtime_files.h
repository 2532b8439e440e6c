#pragma once

#include <map>
#include <string>

namespace shadeport::run::sim {

using RuntimeFiles = std::map<std::string, std::string>;

/// The contents of the `runtime` folder, by name. The build generates this function.
RuntimeFiles embeddedRuntimeFiles();

/// `metal_swizzles.h`, which has too many combinations for the preprocessor to spell out legibly.
std::string metalSwizzles();

}  // namespace shadeport::run::sim
