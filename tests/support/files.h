#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include "run/process.h"

namespace shadeport::test {

/// A path in the source tree. The environment variable SHADEPORT_SOURCE_DIR overrides the tree's place.
std::filesystem::path sourcePath(const std::filesystem::path& relative);
/// The path of one of our programs. The environment variable SHADEPORT_BIN_DIR overrides their folder.
std::filesystem::path programPath(std::string_view name);

std::string contentsOf(const std::filesystem::path& path);

/// A new folder, removed with all it holds when the object goes.
class ScratchFolder {
 public:
  std::string path(const std::string& relative = "") const { return (folder_.path() / relative).generic_string(); }
  /// Creates the file and its folders, and gives its path.
  std::string write(const std::string& relative, std::string_view bytes) const;

 private:
  run::TemporaryFolder folder_;
};

}  // namespace shadeport::test
