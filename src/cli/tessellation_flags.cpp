#include "cli/tessellation_flags.h"

#include "cli/flag_helpers.h"

namespace shadeport::cli {
namespace {

constexpr const char* kGroup = "Tessellation";

void addCount(CLI::App& app, const std::string& flag, std::optional<uint32_t>& count, const std::string& help) {
  app.add_option_function<uint32_t>(
         flag, [&count](uint32_t value) { count = value; }, help)
      ->check(CLI::Range(1U, 32U).description(""))
      ->type_name("N")
      ->take_last()
      ->group(kGroup);
}

template <typename Mode>
void addMode(CLI::App& app, const std::string& flag, const std::vector<std::string>& words, std::optional<Mode>& mode) {
  addChoice(
      app, flag, words, [&mode](size_t i) { mode = static_cast<Mode>(i); },
      "The " + flag.substr(2) + ", if neither stage declares it")
      ->group(kGroup);
}

}  // namespace

void addTessellationFlags(CLI::App& app, Options& options) {
  TessellationOptions& own = options.tessellation;
  app.add_option("--pair", own.pair, "The other tessellation stage")->type_name("FILE")->take_last()->group(kGroup);
  app.add_option("--pair-entry", own.pairEntry, "Its entry point, if it has several")
      ->type_name("NAME")
      ->take_last()
      ->group(kGroup);
  addCount(app, "--patch-size", own.patchSize, "The number of input control points");
  addCount(app, "--output-points", own.modes.outputPoints, "The number of control points between the stages");
  addMode(app, "--domain", {"triangles", "quads", "isolines"}, own.modes.domain);
  addMode(app, "--spacing", {"equal", "fractional-even", "fractional-odd"}, own.modes.spacing);
  addMode(app, "--winding", {"cw", "ccw"}, own.modes.winding);
  app.add_flag("--point-mode", own.modes.pointMode, "Make points, not triangles or lines")->group(kGroup);
}

}  // namespace shadeport::cli
