#pragma once

#include <optional>
#include <stdexcept>
#include <string>
#include <vector>

#include "shadeport/options.h"

namespace shadeport::cli {

enum ExitStatus { kDone = 0, kRefused = 1, kWrongUsage = 2 };

class UsageError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

enum class Command { Compile, Check, Reflect };

/// What the command line asks for.
struct Request {
  Command command = Command::Compile;
  std::vector<std::string> inputs;
  Options options{.targets = {}};
  std::string output;
  std::string reflectionFile;
  bool wantsDepfile = false;
  std::string depfile;
  std::string depfileTarget;
  unsigned jobs = 0;  ///< Zero for one on each core.
};

/// Gives nothing once it has printed the help or the version. Throws UsageError.
std::optional<Request> parseCommandLine(std::vector<std::string> arguments);

}  // namespace shadeport::cli
