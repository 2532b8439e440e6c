#include "run/offload/offload.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "run/offload/values.h"
#include "support/execution.h"
#include "support/files.h"

namespace shadeport::test {
namespace {

using run::Executor;
using run::Status;
using testing::HasSubstr;

std::string textOf(const std::string& name) { return contentsOf(sourcePath("tests/run/offload/" + name)); }

run::Outcome runText(const std::string& text) {
  return run::offload::runTestFile(Executor::Vulkan, jobFromText("a.test", text));
}

/// Runs scale.test with one change.
run::Outcome runChanged(const std::string& from, const std::string& to) {
  std::string text = textOf("scale.test");
  return runText(text.replace(text.find(from), from.size(), to));
}

void expectHolds(const run::Outcome& outcome) {
  if (outcome.status == Status::Unavailable) GTEST_SKIP() << outcome.message;
  EXPECT_EQ(outcome.status, Status::Ran) << outcome.message;
}

class OffloadFileOn : public testing::TestWithParam<Executor> {};

// They bind by Vulkan's bindings, by registers and through heaps, and the last has flags and constants.
TEST_P(OffloadFileOn, RunsWithEveryKindOfResource) {
  std::vector<run::Job> files;
  for (const char* name : {"scale.test", "registers.test", "heap.test", "constants.test"})
    files.push_back(jobFromText(name, textOf(name)));
  for (const run::Outcome& outcome : run::offload::runTestFiles(GetParam(), files)) expectHolds(outcome);
}

INSTANTIATE_TEST_SUITE_P(, OffloadFileOn, testing::ValuesIn(kExecutors),
                         [](const auto& info) { return identifierOf(info.param); });

TEST(OffloadFile, MayBeSavedOnWindows) {
  std::string text = "\xEF\xBB\xBF";
  for (const char c : textOf("scale.test")) text += c == '\n' ? "\r\n" : std::string(1, c);
  expectHolds(runText(text));
}

TEST(OffloadFile, NamesTheValuesThatDiffer) {
  const run::Outcome outcome = runChanged("[4, 7, 10,", "[4, 7.5, 10,");
  if (outcome.status == Status::Unavailable) GTEST_SKIP() << outcome.message;
  EXPECT_EQ(outcome.status, Status::Failed);
  EXPECT_EQ(outcome.message,
            "a.test:19: error: result 'Scaled' does not hold\n  Out[1] is 7 (0x40e00000), expected 7.5 (0x40f00000)\n");
  EXPECT_THAT(runChanged("[4, 7, 10, 1.3]", "[4, 7, 10]").message, HasSubstr("differ in size"));
}

TEST(OffloadFile, ReportsAMistakeAtItsLine) {
  const std::array<const char*, 3> mistakes[] = {
      {"* Factor", "* Fact", "a.test:7:"},
      {"Format: Float32, Data: [1,", "Format: Float, Data: [1,", "a.test:14: error: 'Float' is not a format"},
      {"[1, 2, 3,", "[1, two, 3,", "a.test:14: error: 'two' is not a value of the format Float32"},
      {"Float32, Data: [3]", "Int16, Data: [32768]", "a.test:16: error: '32768' is not a value of the format Int16"},
      {"FillSize: 16", "FillSize: 4000000000", "a.test:15: error: the buffer is larger than the limit"},
      {"FillSize: 16", "FilSize: 16", "a.test:15: error: 'FilSize' is not one of"},
      {"Name: Wanted", "Name: Out", "a.test:17: error: 'Out' is defined twice"},
      {"ULPT: 1, ", "", "a.test:19: error: 'ULPT' is missing"},
      {"Expected: Wanted", "Expected: Want", "a.test:19: error: 'Want' is not among the Buffers"},
      {"  - { Result:", "# - { Result:", "error: the pipeline has no Results"},
      {"[2, 1, 1] }", "[2, 1, 1 }", "a.test:12: error: the pipeline is not valid YAML"},
      {"Stage: Compute", "Stage: Pixel", "a.test:11: error: only a single compute shader"},
      {"-DBIAS=1", "-fspv-reflect", "a.test:28: error: Shadeport has no match for the compiler flag '-fspv-reflect'"},
      {"%t/source.hlsl", "%t/shader.hlsl", "a.test:28: error: no part of the file starts with '#--- shader.hlsl'"},
      {"RUN: %offloader", "%offloader", "a.test:1: error: the file has no 'RUN: %offloader' line"}};
  for (const auto& [from, to, message] : mistakes) {
    const run::Outcome outcome = runChanged(from, to);
    EXPECT_NE(outcome.status, Status::Ran) << to;
    EXPECT_THAT(outcome.message, HasSubstr(message));
  }
}

TEST(OffloadRules, CompareFloatsAsTheSuiteDoes) {
  using namespace run::offload;
  const DataFormat& single = findDataFormat("Float32", 0);
  const DataFormat& half = findDataFormat("Float16", 0);
  const Tolerance twoUlps{.rule = Rule::Ulp, .ulps = 2};
  EXPECT_FALSE(matches(bitsOf(0.0F), bitsOf(-0.0F), single, {}));
  EXPECT_TRUE(matches(bitsOf(0.0F), bitsOf(-0.0F), single, twoUlps));
  EXPECT_TRUE(matches(bitsOf(-1.0F) + 2, bitsOf(-1.0F), single, twoUlps));
  EXPECT_FALSE(matches(bitsOf(-1.0F) + 3, bitsOf(-1.0F), single, twoUlps));
  EXPECT_TRUE(matches(0xFFC00001, 0x7FC00000, single, twoUlps));
  EXPECT_FALSE(matches(0x7F800000, 0x7F800001, single, twoUlps));

  constexpr uint64_t kDenormal = 0x100;
  EXPECT_TRUE(matches(0, kDenormal, single, twoUlps));
  EXPECT_FALSE(matches(0, kDenormal, single, {.rule = Rule::Ulp, .ulps = 2, .denormalsMayFlush = false}));
  EXPECT_FALSE(matches(0, kDenormal, half, twoUlps));
  EXPECT_TRUE(matches(bitsOf(-1e-7F), 0, single, {.rule = Rule::Ulp, .nearZero = 1e-6}));

  EXPECT_TRUE(matches(0x3C01, 0x3C00, half, {.rule = Rule::Epsilon, .epsilon = 0.001}));
  EXPECT_FALSE(matches(bitsOf(1.5F), bitsOf(1.0F), single, {.rule = Rule::Epsilon, .epsilon = 0.5}));
}

}  // namespace
}  // namespace shadeport::test
