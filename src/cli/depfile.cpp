#include "cli/depfile.h"

#include <fmt/format.h>

#include <filesystem>

namespace shadeport::cli {
namespace {

enum class Side { Target, Prerequisite };

std::string escapeForMake(const std::string& name, Side side) {
  if (name.find_first_of("\r\n") != std::string::npos)
    throw UsageError("a depfile cannot hold a path with a line break");
  const std::filesystem::path path(name);
  // The colon of a Windows drive stays as it is.
  std::string escaped = path.root_name().generic_string();
  size_t backslashes = 0;
  for (const char c : path.generic_string().substr(escaped.size())) {
    const bool isSyntax = c == ' ' || c == '\t' || c == '#' || c == ':' || (c == '|' && side == Side::Prerequisite);
    if (isSyntax) escaped.append(backslashes + 1, '\\');
    // Make looks twice for the semicolon that starts a recipe, and halves the backslashes each time.
    if (c == ';') escaped.append(3 * backslashes + 3, '\\');
    if (c == '$') escaped += '$';
    escaped += c;
    backslashes = c == '\\' ? backslashes + 1 : 0;
  }
  return escaped.append(backslashes, '\\');
}

}  // namespace

std::string makeRule(const Request& request, std::span<const std::string> outputs,
                     std::span<const std::string> dependencies) {
  std::string rule = request.depfileTarget;
  for (const std::string& output : request.depfileTarget.empty() ? outputs : outputs.first(0)) {
    rule += (rule.empty() ? "" : " ") + escapeForMake(output, Side::Target);
  }
  rule += ':';
  for (const std::string& dependency : dependencies) rule += ' ' + escapeForMake(dependency, Side::Prerequisite);
  rule += '\n';
  for (size_t i = 1; request.wantsPhonyRules && i < dependencies.size(); ++i) {
    // That would set a variable.
    if (dependencies[i].find('=') != std::string::npos) continue;
    rule += escapeForMake(dependencies[i], Side::Target) + ":\n";
  }
  return rule;
}

std::vector<Diagnostic> warningsOfRule(const Request& request, std::span<const std::string> outputs,
                                       std::span<const std::string> dependencies) {
  std::vector<Diagnostic> warnings;
  if (request.warnings.areOff || request.warnings.rulesOff.contains("depfile") || dependencies.empty()) return warnings;
  const auto check = [&](const std::string& path, const char* syntax) {
    const size_t at = path.find_first_of(syntax);
    if (at == std::string::npos) return;
    warnings.push_back(
        {.severity = Severity::Warning,
         .file = dependencies[0],
         .message = fmt::format("Make, unlike Ninja, misreads the '{}' of '{}' in a depfile", path[at], path),
         .rule = "depfile"});
  };
  if (request.depfileTarget.empty()) {
    for (const std::string& output : outputs) check(output, "=%*?[");
  }
  check(dependencies[0], "=");
  for (const std::string& dependency : dependencies) check(dependency, "*?[");
  return warnings;
}

}  // namespace shadeport::cli
