#include "cli/tessellation_flags.h"

#include "cli/flag_helpers.h"

namespace shadeport::cli {

void addTessellationFlags(CLI::App& app, Options& options) {
  const char* const group = "Tessellation";
  app.add_option_function<uint32_t>(
         "--patch-size", [&](uint32_t size) { options.tessellation.patchSize = size; },
         "The number of input control points")
      ->type_name("N")
      ->take_last()
      ->group(group);
}

}  // namespace shadeport::cli
