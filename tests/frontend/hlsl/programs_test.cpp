// Runs the shaders in programs/. What follows each `=>` is what that line must append to the output.
#include <gtest/gtest.h>

#include <algorithm>
#include <filesystem>
#include <numeric>
#include <sstream>

#include "support/arrows.h"
#include "support/execution.h"
#include "support/files.h"

namespace shadeport::test {
namespace {

namespace fs = std::filesystem;

constexpr uint32_t kWords = 1024;
constexpr uint32_t kBuffers = 9;

Words ramp(size_t count) {
  Words words(count);
  std::iota(words.begin(), words.end(), 0);
  return words;
}

void addImages(run::Job& job) {
  const auto add = [&](uint32_t binding, const run::Image& image, size_t words) {
    Words texels = ramp(words);
    for (uint32_t& texel : texels) texel = image.format == "r32f" ? bitsOf(static_cast<float>(texel)) : texel;
    job.buffers[{0, binding}] = toBytes(texels);
    job.images[{0, binding}] = image;
  };
  add(10, {.format = "r32f", .size = {4, 4, 1}, .levels = 2}, 20);
  job.samplers[{0, 11}] = {.minFilter = run::Filter::Nearest, .magFilter = run::Filter::Nearest};
  add(12, {.format = "r32ui", .size = {2, 2, 1}}, 4);
  add(13, {.format = "rgba32ui"}, 8);
  add(14, {.format = "r32f", .size = {2, 2, 1}, .layers = 3}, 12);
}

struct Program {
  Check check;
  std::string text;

  bool mentions(std::string_view words) const { return text.find(words) != std::string::npos; }
};

/// Leaves out the lines that DXC's SPIR-V back end refuses, or gives another meaning than its DXIL back end.
std::string forDxc(const std::string& text) {
  std::istringstream lines(text);
  std::string kept;
  for (std::string line; std::getline(lines, line);)
    kept += (line.find("// Not DXC.") == std::string::npos ? line : "") + "\n";
  return kept;
}

std::vector<Program> programs() {
  std::vector<Program> all;
  for (const auto& entry : fs::directory_iterator(sourcePath("tests/frontend/hlsl/programs"))) {
    if (entry.path().extension() != ".hlsl") continue;
    Program& program = all.emplace_back(Program{.text = contentsOf(entry.path())});
    run::Job& job = program.check.job =
        jobFromText(entry.path().string(), program.text, std::vector(kBuffers, ramp(kWords)));
    if (program.mentions("// version: 2018")) job.options.hlsl.version = 2018;
    if (program.mentions("// version: 202x")) job.options.hlsl.version = 2022;
    job.options.hlsl.native16BitTypes = program.mentions("// 16-bit types: yes");
    if (program.mentions("Texture")) addImages(job);
    program.check.writes(1, expectedFromArrows(program.text, kWords));
  }
  std::ranges::sort(all, {}, [](const Program& program) { return program.check.job.source.path; });
  return all;
}

TEST(HlslPrograms, GiveTheirValuesOnVulkan) {
  std::vector<Check> checks;
  for (const Program& program : programs()) {
    Check& check = checks.emplace_back(program.check);
    if (program.mentions("// beyond old lavapipe")) check.unavailable = oldDriverExcuse(run::Executor::Vulkan);
  }
  expectPasses(run::Executor::Vulkan, withAndWithoutOptimizer(checks));
}

// The expected values are worked out from the language's rules. This shows that DXC reads those rules as we do.
TEST(HlslPrograms, GiveTheSameValuesThroughDxc) {
  const auto dxc = run::findProgram("dxc");
  if (!dxc) GTEST_SKIP() << "dxc is not on the PATH";
  const ScratchFolder folder;
  std::vector<Check> checks;
  for (const Program& program : programs()) {
    if (program.mentions("// dxc: no")) continue;
    const std::string text = forDxc(program.text);
    run::Job& job = checks.emplace_back(program.check).writes(1, expectedFromArrows(text, kWords)).job;
    const fs::path original = job.source.path;
    const std::string input = folder.write(original.filename(), text);
    const std::string output = input + ".spv";
    std::vector<std::string> command = {*dxc,
                                        "-spirv",
                                        "-fspv-target-env=vulkan1.2",
                                        "-fvk-use-dx-layout",
                                        "-T",
                                        "cs_6_6",
                                        "-HV",
                                        std::to_string(job.options.hlsl.version),
                                        "-I",
                                        original.parent_path(),
                                        "-Fo",
                                        output,
                                        input};
    if (job.options.hlsl.native16BitTypes) command.emplace_back("-enable-16bit-types");
    const run::ProgramResult result = run::runProgram(command);
    EXPECT_TRUE(result.ok()) << result.output;
    job.source = {output};
  }
  expectPasses(run::Executor::Vulkan, checks);
}

}  // namespace
}  // namespace shadeport::test
