#include "cli/output_plan.h"

#include <algorithm>
#include <array>
#include <cctype>
#include <filesystem>
#include <map>

namespace shadeport::cli {
namespace {

namespace fs = std::filesystem;

/// By Target.
constexpr std::array<std::string_view, 5> kExtensions = {".spv", ".spvasm", ".hlsl", ".metal", ".cu"};

bool goesToStream(const Request& request) { return request.output.empty() || request.output == "-"; }

bool hasSeveralEntries(const Options& options) { return options.allEntries || options.entries.size() > 1; }

bool isSpirv(Target target) { return target == Target::Spirv || target == Target::SpirvAssembly; }

bool goesToFolder(const Request& request) {
  const std::vector<Target>& targets = request.options.targets;
  std::error_code ignored;
  return request.inputs.size() > 1 || targets.size() > 1 ||
         (hasSeveralEntries(request.options) && !isSpirv(targets[0])) || request.output.ends_with('/') ||
         fs::is_directory(request.output, ignored);
}

std::optional<Target> targetOfExtension(const std::string& path) {
  std::string extension = fs::path(path).extension().string();
  std::ranges::transform(extension, extension.begin(), [](unsigned char c) { return std::tolower(c); });
  if (extension == ".msl") return Target::Msl;
  const auto* found = std::ranges::find(kExtensions, extension);
  return found == kExtensions.end() ? std::nullopt : std::optional(static_cast<Target>(found - kExtensions.begin()));
}

std::string pathOf(const Request& request, const std::string& input, const Output& output) {
  if (goesToStream(request)) return "-";
  if (!goesToFolder(request)) return request.output;
  std::string name = fs::path(input).filename().string();
  if (hasSeveralEntries(request.options) && !isSpirv(output.target)) {
    name += '.';
    for (const unsigned char c : output.reflections[0].entry) name += std::isalnum(c) != 0 ? static_cast<char>(c) : '_';
  }
  name += kExtensions[static_cast<size_t>(output.target)];
  return (fs::path(request.output) / name).generic_string();
}

std::string escapeForMake(const std::string& path) {
  if (path.find_first_of("\r\n") != std::string::npos)
    throw UsageError("a depfile cannot hold a path with a line break");
  std::string escaped;
  for (const char c : path) {
    if (c == ' ' || c == '\t' || c == '#' || c == ':') escaped += '\\';
    if (c == '$') escaped += '$';
    escaped += c;
  }
  return escaped;
}

std::string makeRule(const Request& request, std::span<const OutputFile> outputs, const Result& result) {
  std::string rule = request.depfileTarget;
  for (const OutputFile& output : request.depfileTarget.empty() ? outputs : outputs.first(0)) {
    rule += (rule.empty() ? "" : " ") + escapeForMake(output.path);
  }
  rule += ':';
  for (const std::string& dependency : result.dependencies) rule += ' ' + escapeForMake(dependency);
  return rule + '\n';
}

void checkForClashes(const Request& request, std::span<const OutputFile> files, std::span<const Result> results) {
  const auto identity = [](const std::string& path) {
    std::error_code ignored;
    return fs::weakly_canonical(fs::absolute(path, ignored), ignored);
  };
  std::map<fs::path, const char*> taken;
  for (const std::string& input : request.inputs) taken.emplace(identity(input), "an input");
  for (const Result& result : results) {
    for (const std::string& input : result.dependencies) taken.emplace(identity(input), "an input");
  }
  for (const OutputFile& file : files) {
    std::error_code ignored;
    if (file.path == "-" || fs::is_other(file.path, ignored)) continue;
    const auto [other, isNew] = taken.emplace(identity(file.path), "another output");
    if (!isNew) throw UsageError("'" + file.path + "' would overwrite " + other->second);
  }
}

}  // namespace

void settleTargets(Request& request) {
  std::vector<Target>& targets = request.options.targets;
  if (request.command != Command::Compile) {
    if (targets.empty()) targets = {Target::Spirv};
    return;
  }
  if (targets.empty()) {
    const auto target = targetOfExtension(request.output);
    if (!target)
      throw UsageError("no target: pass -t, or -o with a name that ends in .spv, .spvasm, .hlsl, .metal or .cu");
    targets = {*target};
  }
  if (!goesToStream(request)) return;
  if (goesToFolder(request)) throw UsageError("several outputs need a folder: pass -o DIR");
  if (targets[0] == Target::Spirv && request.output.empty()) {
    throw UsageError("SPIR-V is binary: pass -o FILE, or -t spirv-asm for text");
  }
  const bool hasDepfile = request.wantsDepfile || !request.depfile.empty();
  if (hasDepfile && (request.depfileTarget.empty() || request.depfile.empty())) {
    throw UsageError("dependencies need an output to name: pass -o FILE");
  }
}

std::vector<OutputFile> planOutputs(const Request& request, std::span<const Result> results) {
  std::vector<OutputFile> files;
  std::vector<Reflection> reflections;
  std::string rules;
  const bool allOk = std::ranges::all_of(results, &Result::ok);
  for (size_t i = 0; i < results.size(); ++i) {
    const size_t first = files.size();
    for (const Output& output : results[i].outputs) {
      if (request.command == Command::Compile)
        files.push_back({pathOf(request, request.inputs[i], output), output.code});
      reflections.insert(reflections.end(), output.reflections.begin(), output.reflections.end());
    }
    if (first == files.size() || (!request.wantsDepfile && request.depfile.empty())) continue;
    const std::string rule = makeRule(request, std::span(files).subspan(first), results[i]);
    rules += rule;
    if (request.depfile.empty()) files.push_back({files[first].path + ".d", rule});
  }
  if (allOk && request.command == Command::Reflect) {
    files.push_back({goesToStream(request) ? "-" : request.output, toJson(reflections)});
  }
  if (allOk && !request.reflectionFile.empty()) files.push_back({request.reflectionFile, toJson(reflections)});
  if (allOk && !request.depfile.empty()) files.push_back({request.depfile, rules});
  checkForClashes(request, files, results);
  return files;
}

}  // namespace shadeport::cli
