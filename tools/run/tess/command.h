#pragma once

#include <optional>
#include <string>

#include "run/runner.h"

namespace shadeport::run::tess {

/// What the command line adds to a job for a draw.
struct DrawRequest {
  std::string points;  ///< A text file of numbers.
  std::string obj;
  bool compares = false;
};

struct DrawResult {
  Outcome outcome;  ///< If it ran, its message is a summary.
  std::string obj;  ///< If one was asked for.
};

/// Draws the job's pair with the points in `pointsText`, which are numbers between spaces; `#` starts a comment.
DrawResult drawAsRequested(Executor executor, const Job& job, const DrawRequest& request,
                           const std::string& pointsText);

}  // namespace shadeport::run::tess
