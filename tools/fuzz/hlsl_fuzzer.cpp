// The HLSL front end, from the preprocessor to valid SPIR-V.
//
// An input is a shader. After it, each form feed starts an include: its name, a line end, and its text.
#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>

#include "fuzz/findings.h"
#include "fuzz/text_mutator.h"

namespace shadeport::fuzz {
namespace {

constexpr const char* kInput = "input.hlsl";

std::string takeUpTo(char end, std::string_view& text) {
  std::string taken(text.substr(0, text.find(end)));
  text.remove_prefix(std::min(taken.size() + 1, text.size()));
  return taken;
}

std::map<std::string, std::string> filesIn(std::string_view text) {
  std::map<std::string, std::string> files = {{kInput, takeUpTo('\f', text)}};
  while (!text.empty()) {
    const std::string name = takeUpTo('\n', text);
    files.emplace(name, takeUpTo('\f', text));
  }
  return files;
}

/// Words in the shader choose the options, as in the tests' shaders.
Options optionsFor(std::string_view text) {
  const auto says = [&](std::string_view words) { return text.find(words) != std::string_view::npos; };
  Options options{.allEntries = true, .validateIr = true};
  if (says("version: 2018")) options.hlsl.version = 2018;
  if (says("version: 202x")) options.hlsl.version = 2022;
  if (says("layout: vulkan")) options.hlsl.layout = HlslLayout::Vulkan;
  if (says("layout: scalar")) options.hlsl.layout = HlslLayout::Scalar;
  if (says("vulkan: 1.1")) options.vulkanVersion = VulkanVersion::V1_1;
  if (says("vulkan: 1.3")) options.vulkanVersion = VulkanVersion::V1_3;
  options.hlsl.native16BitTypes = says("16-bit types");
  options.hlsl.rowMajorByDefault = says("matrices: rows");
  options.hlsl.debugPrintf = says("printf");
  return options;
}

void fuzzHlsl(std::string_view text) {
  const std::map<std::string, std::string> files = filesIn(text);
  Options options = optionsFor(text);
  options.includeCallback = [&](const IncludeRequest& request) -> std::optional<IncludedFile> {
    const auto file = files.find(request.name);
    return file == files.end() ? std::nullopt : std::optional(IncludedFile{file->first, file->second});
  };
  const Source source{kInput, files.at(kInput)};
  const Result result = text.starts_with("//-E") ? preprocess(source, options) : compile(source, options);
  checkResult(result, text);
  forbid(result, text, "invalid SPIR-V: ");
}

}  // namespace
}  // namespace shadeport::fuzz

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  shadeport::fuzz::fuzzHlsl({reinterpret_cast<const char*>(data), size});
  return 0;
}

extern "C" size_t LLVMFuzzerCustomMutator(uint8_t* data, size_t size, size_t capacity, unsigned seed) {
  return shadeport::fuzz::mutateText(data, size, capacity, seed);
}
