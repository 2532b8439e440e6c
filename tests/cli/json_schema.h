#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "support/files.h"

namespace shadeport::test {

inline constexpr const char* kNoValidator = "Python's jsonschema is missing; tools/setup.sh --test installs it";

/// Holds JSON texts against a schema, in one run of Python. Gives a line for each fault, so an empty text if all are
/// valid, or nothing if there is no validator.
inline std::optional<std::string> schemaFaults(const std::filesystem::path& schema,
                                               const std::vector<std::string>& documents) {
  constexpr int kMissing = 77;
  const std::optional<std::filesystem::path> python = run::findProgram("python3");
  if (!python) return std::nullopt;
  const ScratchFolder folder;
  std::vector<std::string> command = {*python, sourcePath("tests/cli/validate_json.py"), schema};
  for (const std::string& document : documents)
    command.push_back(folder.write(std::to_string(command.size() - 3), document));
  const run::ProgramResult result = run::runProgram(command);
  if (result.exitCode == kMissing) return std::nullopt;
  return result.ok() ? "" : "not valid:\n" + result.output;
}

}  // namespace shadeport::test
