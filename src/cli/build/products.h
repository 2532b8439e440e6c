#pragma once

#include <string>
#include <vector>

#include "cli/build/jobs.h"
#include "cli/output_files.h"

// The files that a job makes, by their paths from the output folder.
namespace shadeport::cli {

/// Those whose names do not depend on what the source holds.
std::vector<std::string> foreseeFiles(const Job& job);

/// A path comes twice if a pattern gives two things one name.
std::vector<OutputFile> makeFiles(const Job& job, std::vector<Output> outputs);

}  // namespace shadeport::cli
