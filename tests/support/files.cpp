#include "support/files.h"

#include <cstdlib>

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

std::string ScratchFolder::write(const std::string& relative, std::string_view bytes) const {
  fs::create_directories((folder_.path() / relative).parent_path());
  return folder_.write(relative, bytes).generic_string();
}

}  // namespace shadeport::test
