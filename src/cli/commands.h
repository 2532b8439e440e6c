#pragma once

#include "cli/report.h"
#include "cli/request.h"

// Each throws UsageError, or std::runtime_error for a file that it cannot read or write.
namespace shadeport::cli {

/// `compile` and `reflect`.
ExitStatus runCompile(Request request, Report& report);
ExitStatus runCheck(const Request& request, Report& report);
ExitStatus runBuild(const Request& request, Report& report);

/// The file of an input, or all of standard input for "-".
Source sourceOf(const Request& request, const std::string& input);

}  // namespace shadeport::cli
