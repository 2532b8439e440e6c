#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "cli/build/jobs.h"

namespace shadeport::cli {

/// Sees to it that each output has one maker, and replaces no source.
class Claims {
 public:
  Claims(const Project& project, Report& report);

  /// Reports the clashes that show before anything is compiled, one for each table. True if there is none.
  bool claimForeseenFiles();
  /// Gives the reason if the job may not have these files.
  std::optional<std::string> claim(const Job& job, const FileHashes& files);

 private:
  std::string identityOf(const std::filesystem::path& path);

  const Project& project_;
  Report& report_;
  std::map<std::string, std::string> folders_;
  std::set<std::string> sources_;
  std::map<std::string, const Job*> makers_;
};

}  // namespace shadeport::cli
