#include "support/files.h"

#include <cstdlib>
#include <fstream>
#include <random>

#include "support/source_files.h"

namespace shadeport::test {
namespace {

namespace fs = std::filesystem;

fs::path folder(const char* variable, const char* compiledIn) {
  const char* chosen = std::getenv(variable);
  return chosen != nullptr ? fs::absolute(chosen) : compiledIn;
}

}  // namespace

fs::path sourcePath(const fs::path& relative) {
  return folder("SHADEPORT_SOURCE_DIR", SHADEPORT_SOURCE_DIR) / relative;
}

fs::path programPath(std::string_view name) { return folder("SHADEPORT_BIN_DIR", SHADEPORT_BIN_DIR) / name; }

std::string contentsOf(const fs::path& path) { return readFile(path.string()); }

ScratchFolder::ScratchFolder() {
  std::random_device random;
  do {
    root_ = fs::temp_directory_path() / ("shadeport-test-" + std::to_string(random()));
  } while (!fs::create_directory(root_));
}

ScratchFolder::~ScratchFolder() {
  std::error_code ignored;
  fs::remove_all(root_, ignored);
}

std::string ScratchFolder::write(const std::string& relative, std::string_view bytes) const {
  fs::create_directories((root_ / relative).parent_path());
  std::ofstream(root_ / relative, std::ios::binary) << bytes;
  return path(relative);
}

}  // namespace shadeport::test
