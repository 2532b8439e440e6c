#include <iostream>

#include "cli/commands.h"
#include "cli/platform.h"

namespace shadeport::cli {
namespace {

ExitStatus run(std::vector<std::string> arguments) {
  useBinaryStreams();
  const std::optional<Request> request = parseCommandLine(std::move(arguments));
  if (!request) return kDone;
  Report report(*request);
  const ExitStatus status = request->command == Command::Build   ? runBuild(*request, report)
                            : request->command == Command::Check ? runCheck(*request, report)
                                                                 : runCompile(*request, report);
  report.finish();
  return status;
}

}  // namespace
}  // namespace shadeport::cli

int main(int argc, char** argv) {
  using namespace shadeport::cli;
  try {
    return run({argv + 1, argv + argc});
  } catch (const UsageError& error) {
    std::cerr << "shadeport: error: " << error.what() << "\nSee shadeport --help.\n";
    return kWrongUsage;
  } catch (const std::exception& error) {
    std::cerr << "shadeport: error: " << error.what() << "\n";
    return kRefused;
  }
}
