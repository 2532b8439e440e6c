#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "run/process.h"
#include "run/sim/dialect.h"

namespace shadeport::run::sim {

/// clang, set up for one dialect with its prelude precompiled.
class Toolchain {
 public:
  /// Precompiles the prelude unless the user's cache has it. `scratch` stands in for a cache that cannot be written.
  Toolchain(const std::filesystem::path& clang, const Dialect& dialect, const std::filesystem::path& scratch);

  ProgramResult buildLibrary(const std::filesystem::path& source, const std::filesystem::path& library) const;

 private:
  ProgramResult invoke(const std::vector<std::string>& arguments) const;

  std::vector<std::string> command_;
  std::string inputLanguage_;
  std::filesystem::path precompiled_;
};

}  // namespace shadeport::run::sim
