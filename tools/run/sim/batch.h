#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <vector>

#include "run/process.h"
#include "run/sim/dialect.h"
#include "run/sim/toolchain.h"

namespace shadeport::run::sim {

/// Where a unit's machine code is, or why it has none.
struct Binary {
  std::filesystem::path library;  ///< Empty after an error.
  std::string launcher;           ///< A function without parameters that runs one thread.
  std::string tag;                ///< Part of the symbol of each of the unit's variables, and of no other's.
  std::string errors;
};

/// Builds shared libraries in `folder`, with many units in each. A unit is compiled on its own before an error is held
/// against it, so no unit suffers from another.
std::vector<Binary> compileUnits(std::vector<Unit> units, const Dialect& dialect, const Toolchain& toolchain,
                                 const TemporaryFolder& folder);

/// A line of a kernel, to print under a message; empty when it has no such line.
std::string quoteLine(std::string_view code, unsigned line);

}  // namespace shadeport::run::sim
