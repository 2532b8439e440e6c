#include "cli/compile_flags.h"

#include <charconv>

#include "cli/flag_helpers.h"

namespace shadeport::cli {
namespace {

std::pair<std::string, std::optional<std::string>> splitAt(char separator, const std::string& text) {
  const size_t at = text.find(separator);
  if (at == std::string::npos) return {text, std::nullopt};
  return {text.substr(0, at), text.substr(at + 1)};
}

std::optional<uint32_t> toNumber(const std::string& text) {
  uint32_t number = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  return error == std::errc() && end == text.data() + text.size() ? std::optional(number) : std::nullopt;
}

Define toDefine(const std::string& text) {
  const auto [name, value] = splitAt('=', text);
  if (name.empty() || text.find('\n') != std::string::npos) {
    throw CLI::ValidationError("-D", "expected NAME or NAME=VALUE, on one line");
  }
  return {name, value.value_or("1")};
}

void addSpecConstant(Options& options, const std::string& text) {
  const auto [id, value] = splitAt('=', text);
  const auto number = toNumber(id);
  if (!number || !value) throw CLI::ValidationError("--spec", "expected ID=VALUE, such as 0=64, not '" + text + "'");
  options.specConstants[*number] = *value;
}

RegisterShift toShift(const std::string& text) {
  const auto [registers, place] = splitAt('=', text);
  const auto [amount, space] = splitAt(':', place.value_or(""));
  const bool isClass = registers == "b" || registers == "s" || registers == "t" || registers == "u";
  if (!isClass || !toNumber(amount) || (space && !toNumber(*space))) {
    throw CLI::ValidationError("--shift",
                               "expected b, s, t or u, then =AMOUNT[:SPACE], such as u=16, not '" + text + "'");
  }
  return {registers[0], toNumber(amount).value_or(0), space ? toNumber(*space) : std::nullopt};
}

void addInputFlags(CLI::App& app, Options& options) {
  const char* const group = "Input";
  addChoice(
      app, "-x,--language", {"glsl", "hlsl", "spirv", "spirv-asm"},
      [&](size_t i) { options.language = static_cast<Language>(i); }, "The language, if the file name does not tell")
      ->group(group);
  addChoice(
      app, "-S,--stage", {"comp", "tesc", "tese"}, [&](size_t i) { options.stage = static_cast<Stage>(i); },
      "The stage, if the file name does not tell")
      ->group(group);
  addRepeatable(
      app, "-e,--entry", "NAME", [&](const std::string& name) { options.entries.push_back(name); },
      "An entry point, if there are several; repeatable")
      ->group(group);
  app.add_flag("--all-entries", options.allEntries, "Take every entry point")->group(group);
  addRepeatable(
      app, "-D,--define", "NAME[=VALUE]", [&](const std::string& text) { options.defines.push_back(toDefine(text)); },
      "Define a macro")
      ->group(group);
  addRepeatable(
      app, "-I,--include", "DIR", [&](const std::string& path) { options.includeDirectories.push_back(path); },
      "Search a folder for includes")
      ->group(group);
  addRepeatable(
      app, "--spec", "ID=VALUE", [&](const std::string& text) { addSpecConstant(options, text); },
      "Set a specialisation constant")
      ->group(group);
}

void addHlslFlags(CLI::App& app, HlslOptions& hlsl) {
  const char* const group = "HLSL input";
  addChoice(
      app, "--hlsl-version", {"2018", "2021"}, [&](size_t i) { hlsl.version = i == 0 ? 2018 : 2021; },
      "The language version (default 2021)")
      ->group(group);
  app.add_flag("--16bit-types", hlsl.native16BitTypes, "Give half and the min16 types 16 bits")->group(group);
  app.add_flag("--row-major", hlsl.rowMajorByDefault, "Store matrices by rows unless they say otherwise")->group(group);
  addChoice(
      app, "--hlsl-layout", {"d3d", "vulkan", "scalar"}, [&](size_t i) { hlsl.layout = static_cast<HlslLayout>(i); },
      "The buffer layout rules (default d3d)")
      ->group(group);
  addRepeatable(
      app, "--shift", "CLASS=N[:SPACE]", [&](const std::string& text) { hlsl.shifts.push_back(toShift(text)); },
      "Add N to the bindings of b, s, t or u registers")
      ->group(group);
}

void addTranslationFlags(CLI::App& app, Options& options) {
  const char* const group = "Translation";
  app.add_flag("-O,--optimize", options.optimize, "Run the SPIR-V optimiser")->group(group);
  addChoice(
      app, "--target-env", {"vulkan1.1", "vulkan1.2", "vulkan1.3"},
      [&](size_t i) { options.vulkanVersion = static_cast<VulkanVersion>(i); },
      "The Vulkan version of SPIR-V made from source (default 1.2)")
      ->group(group);
  app.add_flag("--strip", options.stripDebugInfo, "Leave names and source lines out of SPIR-V")->group(group);
  app.add_flag("--vulkan-attributes", options.vulkanAttributes, "Put [[vk::binding]] and the like in HLSL output")
      ->group(group);
  addRepeatable(
      app, "--dump-ir", "PASS|all", [&](const std::string& pass) { options.dumpIr.push_back(pass); },
      "Print the IR before and after a pass, to standard error")
      ->group(group);
  app.add_flag("--validate-ir", options.validateIr, "Check the IR after every pass")->group(group);
}

}  // namespace

void addCompileFlags(CLI::App& app, Options& options) {
  addInputFlags(app, options);
  addHlslFlags(app, options.hlsl);
  addTranslationFlags(app, options);
}

}  // namespace shadeport::cli
