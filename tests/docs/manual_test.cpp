// The code that the README and the manual show is what the compiler gives.
#include <gtest/gtest.h>

#include "ir/text.h"
#include "ir/validate.h"
#include "shadeport/shadeport.h"
#include "support/files.h"

namespace shadeport::test {
namespace {

/// The first fenced block of a page that starts with `opening`, without its fences.
std::string blockIn(const std::string& page, const std::string& language, const std::string& opening = "") {
  const std::string text = contentsOf(sourcePath(page));
  const std::string fence = "```" + language + "\n";
  const size_t start = text.find(fence + opening);
  if (start == std::string::npos) return "";
  return text.substr(start + fence.size(), text.find("```", start + fence.size()) - start - fence.size());
}

std::string translate(const Source& source, Target target) {
  const Result result = compile(source, {.targets = {target}});
  return result.ok() ? result.outputs[0].code : toText(result.diagnostics[0]);
}

TEST(Manual, ReadmeShowsTheExampleAndItsOutputs) {
  const Source source{sourcePath("shaders/saxpy.comp").string()};
  EXPECT_EQ(blockIn("README.md", "glsl"), contentsOf(source.path));
  EXPECT_EQ(blockIn("README.md", "hlsl"), translate(source, Target::Hlsl));
  EXPECT_EQ(blockIn("README.md", "metal"), translate(source, Target::Msl));
  EXPECT_EQ(blockIn("README.md", "cuda"), translate(source, Target::Cuda));
}

TEST(Manual, WavesPageShowsTheMasksOfItsExample) {
  const std::string buffers =
      "StructuredBuffer<uint> keys : register(t0);\nRWStructuredBuffer<uint> sums : register(u1);\n";
  const std::string code = translate({"example.hlsl", buffers + blockIn("docs/waves.md", "hlsl")}, Target::Cuda);
  ASSERT_NE(code.find("extern"), std::string::npos) << code;
  EXPECT_EQ(blockIn("docs/waves.md", "cuda"), code.substr(code.find("extern")));
}

TEST(Manual, ArchitecturePageShowsValidIr) {
  const std::string text = blockIn("docs/architecture.md", "", "struct $Out");
  const auto module = ir::parseText(text);
  ASSERT_EQ(module->functions.size(), 1U);
  ir::validate(*module);
  EXPECT_EQ(ir::toText(*module), text);
}

}  // namespace
}  // namespace shadeport::test
