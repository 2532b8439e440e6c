#pragma once

#include <set>
#include <string>

#include "shadeport/shadeport.h"

namespace shadeport::cli {

/// What -W asks for.
struct Warnings {
  bool areErrors = false;
  bool areOff = false;
  bool checkPortability = false;
  bool checkSpirvVersion = false;  ///< The user named a Vulkan version, so SPIR-V input should fit it too.
  std::set<std::string> rulesOff;

  /// Takes "error", "no-wave-size" and so on. Throws std::runtime_error.
  void set(const std::string& word);
  /// Drops the warnings that are off, with their notes. One that becomes an error takes the outputs away.
  void applyTo(Result& result) const;
};

/// `compile`, under the warnings' settings.
Result translate(const Source& source, Options options, const Warnings& warnings);

}  // namespace shadeport::cli
