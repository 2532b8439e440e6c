#include "backend/common/line_directives.h"

#include <fmt/format.h>

#include "support/text.h"

namespace shadeport::backend {
namespace {

std::string escaped(const std::string& path) {
  return join(path, "", [](char c) {
    // A question mark could start a trigraph.
    if (c == '"' || c == '\\' || c == '?') return fmt::format("\\{}", c);
    return static_cast<unsigned char>(c) < ' ' ? fmt::format("\\{:03o}", int{c}) : std::string(1, c);
  });
}

}  // namespace

std::string LineDirectives::before(Location location) {
  const bool isSameFile = next_.line != 0 && next_.file == location.file;
  if (location.line == 0 || (isSameFile && next_.line == location.line)) return "";
  next_ = location;
  if (isSameFile) return fmt::format("#line {}\n", location.line);
  return fmt::format("#line {} \"{}\"\n", location.line, escaped(files_.path(location.file)));
}

}  // namespace shadeport::backend
