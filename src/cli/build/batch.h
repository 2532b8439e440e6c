#pragma once

#include <functional>
#include <span>
#include <string>
#include <vector>

#include "cli/build/jobs.h"

namespace shadeport::cli {

/// Does `work` for each job on the request's threads, with progress, and reports the results in the jobs' order.
/// What it throws is an error of that job. Gives the labels of the jobs that failed.
std::vector<std::string> runBatch(std::span<const Job* const> jobs, const Request& request, Report& report,
                                  const std::function<Result(const Job&)>& work);

}  // namespace shadeport::cli
