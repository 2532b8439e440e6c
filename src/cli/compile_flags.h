#pragma once

#include <memory>
#include <string>
#include <vector>

#include "shadeport/options.h"

namespace CLI {
class App;
}  // namespace CLI

namespace shadeport::cli {

/// Adds the options that say how a shader is read and translated, all but the targets. `options` must outlive `app`.
void addCompileFlags(CLI::App& app, Options& options);

/// Adds -t, which appends to the targets.
void addTargetFlag(CLI::App& app, Options& options);

struct Flag {
  std::string name;       ///< The long one, without its dashes.
  std::string letter;     ///< The short one, if any.
  std::string valueName;  ///< Such as "FILE" or "macos|ios"; empty for a switch.
  std::string help;
};

std::vector<Flag> describeFlags(const CLI::App& app);

/// Reads the flags of the two functions above, for what is not a command line: a manifest or a call of the C API.
class FlagParser {
 public:
  FlagParser();
  ~FlagParser();

  /// The target is SPIR-V by default. Throws std::runtime_error.
  Options parse(const std::vector<std::string>& arguments);
  const std::vector<Flag>& flags() const { return flags_; }

 private:
  Options options_;
  std::unique_ptr<CLI::App> app_;
  std::vector<Flag> flags_;
};

}  // namespace shadeport::cli
