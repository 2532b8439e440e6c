// What a job can ask for besides buffers, on every executor.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <sstream>

#include "run/check.h"
#include "support/execution.h"

namespace shadeport::test {
namespace {

using run::Executor;
using run::Status;
using testing::HasSubstr;

run::Job glsl(const std::string& text, const std::vector<Words>& buffers) {
  return jobFromText("job.comp", R"(#version 450
#extension GL_EXT_buffer_reference : enable
#extension GL_EXT_debug_printf : enable
#extension GL_EXT_nonuniform_qualifier : enable
#extension GL_EXT_shader_explicit_arithmetic_types_int64 : enable
layout(binding = 0) buffer Out { uint words[]; };
)" + text,
                     buffers);
}

/// The push constants lead into a ring of two buffers that the shader does not declare.
Check ring() {
  Check check{glsl(R"(layout(buffer_reference) buffer Node;
    layout(buffer_reference, buffer_reference_align = 8) buffer Node { Node next; uint value; };
    layout(push_constant) uniform Push { uint scale; Node first; };
    void main() { words[0] = scale * first.next.next.value + first.next.value; first.next.value = 9; })",
                   {{0}, {0, 0, 1, 2, 30, 0}, {3, 4, 5, 0}})};
  check.job.pushConstants = toBytes({2, 0, 0, 0});
  check.job.addresses = {{std::nullopt, 8, {0, 1}, 8}, {{{0, 1}}, 8, {0, 2}}, {{{0, 2}}, 0, {0, 1}, 8}};
  check.outputs = {{0, Expected({65})}, {2, Expected({3, 4, 9, 0})}};
  return check;
}

Check overridden() {
  Check check{glsl(R"(layout(local_size_x_id = 0) in;
    layout(constant_id = 1) const int kShift = 1;
    layout(constant_id = 2) const float kScale = 1;
    layout(constant_id = 3) const bool kOn = false;
    layout(constant_id = 4) const uint kKept = 100;
    void main() { if (kOn) words[gl_LocalInvocationIndex] = uint(10 * kScale) - kShift + kKept; })",
                   {})};
  check.job.specOverrides = {{0, "3"}, {1, "-2"}, {2, "2.5"}, {3, "true"}};
  return check.writes(0, Expected({127, 127, 127, kUntouched}));
}

/// One unbounded array is declared as two shapes, and each element is the one that its texels suit.
Check bindless() {
  Check check{glsl(R"(layout(binding = 1) uniform usampler2D flats[];
    layout(binding = 1) uniform usampler3D solids[];
    void main() { words[0] = texelFetch(flats[words[0]], ivec2(0, 1), 0).x + texelFetch(solids[0], ivec3(0, 0, 1), 0).x; })",
                   {{2}, {10, 20}})};
  check.job.buffers[{0, 1, 2}] = toBytes({1, 2});
  check.job.images = {{{0, 1}, {"r32ui", {1, 1, 2}}}, {{0, 1, 2}, {"r32ui", {1, 2, 1}}}};
  check.outputs[0] = Expected({22});
  return check;
}

class Jobs : public testing::TestWithParam<Executor> {};

TEST_P(Jobs, TakeAddressesOverridesAndMixedArrays) {
  std::vector<Check> checks = {ring(), overridden(), bindless()};
  if (GetParam() == Executor::Msl) checks.emplace_back(overridden()).job.options.mslFunctionConstants = true;
  expectPasses(GetParam(), checks);
}

TEST_P(Jobs, GiveWhatTheShaderPrinted) {
  const run::Job job = glsl(R"(layout(local_size_x = 2) in;
    void main() {
      uint i = gl_LocalInvocationIndex;
      debugPrintfEXT("%u: %03d%% %v2f %lx\n", i, -int(words[i]), vec2(0.5, i), uint64_t(words[i]) << 32);
    })",
                            {{7, 10}});
  const run::Outcome outcome = run::run(GetParam(), {&job, 1})[0];
  if (outcome.status == Status::Unavailable) GTEST_SKIP() << outcome.message;
  ASSERT_EQ(outcome.status, Status::Ran) << outcome.message;
  std::vector<std::string> lines;
  std::istringstream text(outcome.printed);
  for (std::string line; std::getline(text, line);) lines.push_back(line);
  EXPECT_THAT(lines, testing::UnorderedElementsAre("0: -07% 0.500000, 0.000000 700000000",
                                                   "1: -10% 0.500000, 1.000000 a00000000"));
  EXPECT_EQ(outcome.buffers, job.buffers);
}

INSTANTIATE_TEST_SUITE_P(, Jobs, testing::ValuesIn(kExecutors),
                         [](const auto& test) { return identifierOf(test.param); });

TEST(Simulators, GoOnPastUndefinedValuesOnlyWhenLenient) {
  for (const Executor executor : {Executor::Msl, Executor::CudaSim}) {
    std::vector<Check> checks;
    for (const char* value : {"words[3]", "words[words[1] - 1]", "words[words[1] + 5000]", "7 / words[1] & words[1]"}) {
      const std::string body = "words[0] = 1 + (" + std::string(value) + "); words[2] = 5;";
      checks.push_back({glsl("void main() {" + body + "}", {{0, 0}}), {{0, Expected({1, 0})}}});
    }
    for (const run::Outcome& outcome : runChecks(executor, checks)) EXPECT_NE(outcome.status, Status::Ran);
    for (Check& check : checks) check.job.lenient = true;
    expectPasses(executor, checks);
  }
}

TEST(Simulators, FlushDenormalsOnlyWhenAsked) {
  const run::Job job = glsl(R"(void main() {
      float tiny = uintBitsToFloat(words[0]);
      words[0] = floatBitsToUint(tiny * 2);
      words[1] = floatBitsToUint(log2(tiny));
    })",
                            {{1, 0}});
  std::vector<Check> checks = {{job, {{0, Expected({2, bitsOf(-149.0F)})}}}, {job, {{0, Expected({0, 0xFF800000})}}}};
  checks[1].job.flushDenormals = true;
  for (const Executor executor : {Executor::Msl, Executor::CudaSim}) expectPasses(executor, checks);
}

TEST(Simulators, SayWhatAJobLacks) {
  std::vector<Check> checks = {ring(), ring(), overridden(), bindless()};
  checks[0].job.addresses[0].offset = 12;
  checks[1].job.addresses[1].target = {3, 4};
  checks[2].job.specOverrides[1] = "1.5";
  checks[3].job.buffers[{0, 0}] = toBytes({1});
  const std::vector<run::Outcome> outcomes = runChecks(Executor::Msl, checks);
  EXPECT_THAT(outcomes[0].message, HasSubstr("at byte 12 does not fit the 16 bytes of the push constants"));
  EXPECT_THAT(outcomes[1].message, HasSubstr("leads to binding 3.4, which has no buffer"));
  EXPECT_THAT(outcomes[2].message, HasSubstr("'1.5' is no value for constant 1"));
  if (outcomes[3].status == Status::Unavailable) GTEST_SKIP() << outcomes[3].message;
  EXPECT_THAT(outcomes[3].message, HasSubstr("not bound"));
}

TEST(CheckOutputs, TellsTextThatCompilesFromTextThatDoesNot) {
  const Source source = glsl("void main() { words[0] = 1; }", {}).source;
  std::vector<Output> outputs = compile(source, {.targets = {Target::Msl, Target::Cuda, Target::Hlsl}}).outputs;
  ASSERT_EQ(outputs.size(), 3U);
  for (size_t i = 0; i < 3; ++i) outputs.emplace_back(Output(outputs[i])).code += "\nvoid f() { nonsense(); }\n";
  const std::vector<run::Outcome> outcomes = run::checkOutputs(outputs);
  std::string missing;
  for (size_t i = 0; i < 3; ++i) {
    if (outcomes[i].status == Status::Unavailable) {
      missing += outcomes[i].message + "\n";
      continue;
    }
    EXPECT_EQ(outcomes[i].status, Status::Ran) << outcomes[i].message;
    EXPECT_EQ(outcomes[i + 3].status, Status::Failed);
    EXPECT_THAT(outcomes[i + 3].message, HasSubstr("nonsense"));
  }
  if (!missing.empty() && !HasFailure()) GTEST_SKIP() << missing;
}

}  // namespace
}  // namespace shadeport::test
