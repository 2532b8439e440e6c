#pragma once

#include <string>
#include <vector>

#include "cli/compile_flags.h"

namespace shadeport::cli {

struct CommandFlags {
  std::string name;
  std::vector<Flag> flags;
};

/// The script for "bash", "zsh" or "fish". The first command is the one that needs no name. Throws UsageError.
std::string completionScript(const std::string& shell, const std::vector<CommandFlags>& commands);

}  // namespace shadeport::cli
