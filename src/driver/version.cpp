#include <fmt/format.h>
#include <spirv-tools/libspirv.h>

#include "frontend/preprocess.h"
#include "shadeport/shadeport.h"

namespace shadeport {

std::string_view version() { return SHADEPORT_VERSION; }

std::vector<std::string> dependencyVersions() {
  const std::string_view tools = spvSoftwareVersionString();
  return {"glslang " + frontend::glslangVersion(),
          fmt::format("SPIRV-Tools {}", tools.substr(tools.starts_with('v') ? 1 : 0)),
          fmt::format("fmt {}.{}.{}", FMT_VERSION / 10000, FMT_VERSION / 100 % 100, FMT_VERSION % 100),
          "nlohmann-json " SHADEPORT_JSON_VERSION};
}

}  // namespace shadeport
