#include "cli/depfile.h"

#include <filesystem>

namespace shadeport::cli {
namespace {

std::string escapeForMake(const std::string& name) {
  if (name.find_first_of("\r\n") != std::string::npos)
    throw UsageError("a depfile cannot hold a path with a line break");
  const std::filesystem::path path(name);
  // The colon of a Windows drive stays as it is.
  std::string escaped = path.root_name().generic_string();
  size_t backslashes = 0;
  for (const char c : path.generic_string().substr(escaped.size())) {
    if (c == ' ' || c == '\t' || c == '#' || c == ':') escaped.append(backslashes + 1, '\\');
    if (c == '$') escaped += '$';
    escaped += c;
    backslashes = c == '\\' ? backslashes + 1 : 0;
  }
  return escaped;
}

}  // namespace

std::string makeRule(const Request& request, std::span<const std::string> outputs,
                     std::span<const std::string> dependencies) {
  std::string rule = request.depfileTarget;
  for (const std::string& output : request.depfileTarget.empty() ? outputs : outputs.first(0)) {
    rule += (rule.empty() ? "" : " ") + escapeForMake(output);
  }
  rule += ':';
  for (const std::string& dependency : dependencies) rule += ' ' + escapeForMake(dependency);
  rule += '\n';
  for (size_t i = 1; request.wantsPhonyRules && i < dependencies.size(); ++i)
    rule += escapeForMake(dependencies[i]) + ":\n";
  return rule;
}

}  // namespace shadeport::cli
