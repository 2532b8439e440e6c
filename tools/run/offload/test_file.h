#pragma once

#include <cstdint>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include "run/runner.h"

namespace shadeport::run::offload {

/// Stops a test file at one of its lines.
struct FileError : std::runtime_error {
  FileError(uint32_t line, const std::string& message, Status status = Status::Failed)
      : std::runtime_error(message), line(line), status(status) {}

  uint32_t line;
  Status status;
};

/// One `%offloader` line, with the `%dxc_target` line before it. Each text keeps the line numbers of the whole file.
struct Step {
  std::string shader;
  std::string pipeline;
  std::vector<std::string> flags;  ///< The compiler's, without its input and output.
  uint32_t flagsLine = 0;
};

/// Throws FileError.
std::vector<Step> readSteps(std::string_view text);

/// Applies DXC's flags to the options. Throws FileError at one that Shadeport has no match for.
void applyFlags(const Step& step, Options& options);

}  // namespace shadeport::run::offload
