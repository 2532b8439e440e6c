#pragma once

#include <stdexcept>
#include <string>

#include "run/runner.h"

namespace shadeport::run {

/// Ends one job with an outcome other than Ran.
struct Stop : std::runtime_error {
  Stop(Status status, const std::string& message) : std::runtime_error(message), status(status) {}

  Status status;
};

}  // namespace shadeport::run
