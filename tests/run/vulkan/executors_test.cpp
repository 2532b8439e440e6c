#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "support/execution.h"

namespace shadeport::test {
namespace {

using run::Executor;
using run::Status;
using testing::HasSubstr;

/// The body writes `words`, at binding 0.
Check glsl(const std::string& declarations, const std::string& body, const Words& expected) {
  Check check{jobFromText("shader.comp", R"(#version 450
    #extension GL_EXT_nonuniform_qualifier : enable
    #extension GL_KHR_shader_subgroup_arithmetic : enable
    layout(binding = 0) buffer Out { uint words[]; };
  )" + declarations + "\nvoid main() {" + body +
                                             "}")};
  return check.writes(0, Expected(expected));
}

/// An image at binding 1, whose texels are floats that count from 1.
Check withImage(Check check, run::Image image, uint32_t texels) {
  Words words;
  for (uint32_t i = 1; i <= texels; ++i) words.push_back(bitsOf(static_cast<float>(i)));
  check.job.buffers[{0, 1}] = toBytes(words);
  check.job.images[{0, 1}] = std::move(image);
  return check;
}

Check sampled(const std::string& type, const std::string& value, run::Image image, uint32_t texels, uint32_t expected) {
  return withImage(glsl("layout(binding = 1) uniform " + type + " t;", "words[0] = uint(" + value + ");", {expected}),
                   std::move(image), texels);
}

TEST(VulkanExecutor, GivesEachJobOfABatchItsWaveWidth) {
  std::vector<Check> checks;
  for (const uint32_t wave : {16, 4, 8, 4}) {
    checks.push_back(glsl("layout(local_size_x = 32) in;", "words[0] = subgroupAdd(1u);", {wave}));
    checks.back().job.wave = wave;
  }
  expectPasses(Executor::Vulkan, checks);
}

TEST(WaveSizeAttribute, ChoosesTheWidthUnlessTheJobDoes) {
  const auto counting = [](const std::string& sizes, uint32_t lanes) {
    Check check{jobFromText("a.hlsl", "RWStructuredBuffer<uint> result; [WaveSize(" + sizes +
                                          ")] [numthreads(64, 1, 1)] void main() { result[0] = WaveActiveSum(1u); }")};
    return check.writes(0, Expected({lanes}));
  };
  Check overridden = counting("4, 16", 4);
  overridden.job.wave = 4;
  for (const Executor executor : {Executor::Vulkan, Executor::Hlsl}) {
    expectPasses(executor, std::vector{counting("4", 4), overridden});
  }
  expectPasses(Executor::Msl, std::vector{counting("8, 64", 32)});
}

TEST(VulkanExecutor, BindsImagesOfEveryShape) {
  std::vector<Check> checks = {
      sampled("sampler1D", "texelFetch(t, 1, 1).x", {"r32f", {4, 1, 1}, 1, 3}, 7, 6),
      sampled("sampler1DArray", "texelFetch(t, ivec2(0, 1), 0).x", {"r32f", {2, 1, 1}, 2}, 4, 3),
      sampled("sampler2DArray", "texelFetch(t, ivec3(0, 0, 1), 1).x", {"r32f", {2, 2, 1}, 2, 2}, 10, 10),
      sampled("sampler3D", "texelFetch(t, ivec3(1, 0, 1), 0).y", {"rg32f", {2, 2, 2}}, 16, 12),
      sampled("samplerCube", "textureLod(t, vec3(0, -1, 0), 0).x + 0.5", {"r32f", {1, 1, 1}, 6}, 6, 4),
      sampled("samplerCubeArray", "textureLod(t, vec4(1, 0, 0, 1), 0).x + 0.5", {"r32f", {1, 1, 1}, 12}, 12, 7),
      sampled("samplerBuffer", "texelFetch(t, 1).w", {"rgba32f"}, 8, 8),
      sampled("sampler2D", "textureLod(t, vec2(0.5), 0).x * 2", {"r32f", {2, 2, 1}}, 4, 5),
      sampled("sampler2D", "textureLod(t, vec2(1.25, 0.75), 0).x", {"r32f", {2, 2, 1}}, 4, 3)};
  checks.back().job.samplers[{0, 1}] = {.address = run::AddressMode::Repeat};
  checks.push_back(sampled("sampler s; layout(binding = 1) uniform texture2D",
                           "textureLod(sampler2D(t, s), vec2(0), 0).x", {"r32f"}, 1, 1));
  checks.push_back(sampled("sampler2DShadow", "textureLod(t, vec3(0.5, 0.5, 0.25), 0)", {"depth32f"}, 1, 1));
  checks.back().job.samplers[{0, 1}] = {.comparison = run::Comparison::Less};

  checks.push_back(withImage(glsl("layout(binding = 1, r32f) uniform image2D t;",
                                  "imageStore(t, ivec2(0, 1), imageLoad(t, ivec2(1, 1)) * 10); words[0] = 0;", {0}),
                             {.size = {2, 2, 1}}, 4));
  checks.back().outputs[1] = Expected(bitsOf({1, 2, 40, 4}));
  expectPasses(Executor::Vulkan, checks);
}

TEST(VulkanExecutor, BindsArraysSetsAndConstants) {
  Check check = glsl(R"(layout(set = 2, binding = 5) buffer In { uint word; } inputs[];
                        layout(push_constant) uniform Push { uint which; };
                        layout(constant_id = 3) const uint kScale = 1;)",
                     "words[0] = inputs[which].word * kScale;", {210});
  for (uint32_t element = 0; element < 3; ++element) check.job.buffers[{2, 5, element}] = toBytes({10 * (element + 1)});
  check.job.pushConstants = toBytes({2});
  check.job.options.specConstants[3] = "7";
  expectPasses(Executor::Vulkan, {&check, 1});
}

TEST(VulkanExecutor, SaysWhyAJobCannotRun) {
  struct Case {
    Check check;
    Status status;
    const char* message;
  };
  const auto fetching = [](run::Image image) {
    return sampled("sampler2D", "texelFetch(t, ivec2(0), 0).x", std::move(image), 4, 0);
  };
  Check oddWave = glsl("", "words[0] = 1;", {1});
  oddWave.job.wave = 3;
  const Case cases[] = {{glsl("", "words[0] = 1;", {1}), Status::Ran, ""},
                        {oddWave, Status::Unavailable, "lacks waves of 3 lanes"},
                        {glsl("shared uint big[1 << 20];", "big[words[0]] = 1; words[0] = big[1];", {0}),
                         Status::Unavailable, "shared memory"},
                        {glsl("layout(binding = 0) uniform In { uint word; };", "words[0] = word;", {0}),
                         Status::Failed, "share binding 0"},
                        {fetching({"r32f", {3, 2, 1}}), Status::Failed, "has 16 bytes, but 3x2x1 texels of r32f"},
                        {fetching({"r32f", {2, 1, 2}}), Status::Failed, "is a 2d image"},
                        {fetching({"r32ui", {2, 2, 1}}), Status::Failed, "cannot have the format r32ui"},
                        {fetching({"R32_SFLOAT", {2, 2, 1}}), Status::Failed, "'R32_SFLOAT' is not an image format"},
                        {fetching({"", {2, 2, 1}}), Status::Failed, "needs a format"}};
  std::vector<Check> checks;
  for (const Case& each : cases) checks.push_back(each.check);
  const std::vector<run::Outcome> outcomes = runChecks(Executor::Vulkan, checks);
  if (outcomes[0].status == Status::Unavailable) GTEST_SKIP() << outcomes[0].message;
  for (size_t i = 0; i < outcomes.size(); ++i) {
    EXPECT_EQ(outcomes[i].status, cases[i].status) << outcomes[i].message;
    EXPECT_THAT(outcomes[i].message, HasSubstr(cases[i].message));
  }
}

TEST(HlslExecutor, RunsTheTranslatedTextWithItsGroupCount) {
  Check plain = glsl("", "words[0] = gl_NumWorkGroups.y + 1230;", {1233});
  plain.job.groups = {2, 3, 4};
  Check edited = plain;
  edited.job.editCode = [](std::string code) { return code.replace(code.find("1230"), 4, "4560"); };
  edited.outputs[0] = Expected({4563});
  Check broken = plain;
  broken.job.editCode = [](const std::string& code) { return code + "nonsense"; };

  const std::vector<run::Outcome> outcomes = runChecks(Executor::Hlsl, std::vector{broken, plain, edited});
  if (outcomes[1].status == Status::Unavailable) GTEST_SKIP() << outcomes[1].message;
  EXPECT_EQ(outcomes[0].status, Status::Failed);
  EXPECT_THAT(outcomes[0].message, HasSubstr("the translated HLSL does not compile"));
  EXPECT_EQ(plain.faultIn(outcomes[1]), "");
  EXPECT_EQ(outcomes[1].buffers.size(), 1U);
  EXPECT_EQ(edited.faultIn(outcomes[2]), "");
}

}  // namespace
}  // namespace shadeport::test
