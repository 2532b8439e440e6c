// The output for every suite goes to compilers that are not ours.
#include <gtest/gtest.h>

#include <algorithm>
#include <set>

#include "execution/suites.h"
#include "run/cuda/nvrtc.h"
#include "run/process.h"

namespace shadeport::test {
namespace {

struct Translation {
  std::string name;
  std::string code;
};

/// Each distinct text that the suite's shaders translate to.
std::vector<Translation> translationsOf(const Suite& suite, run::Executor executor, Target target) {
  std::vector<Translation> translations;
  std::set<std::string> sources;
  std::set<std::string> codes;
  for (Check& check : withAndWithoutOptimizer(suite.checks(executor))) {
    check.job.wave.reset();
    if (!check.refusal.empty() || !sources.insert(check.name() + check.job.source.content.value_or("")).second)
      continue;
    check.job.options.targets = {target};
    check.job.options.validateIr = false;
    const Result result = compile(check.job.source, check.job.options);
    EXPECT_TRUE(result.ok()) << check.name() << ": " << toText(result.diagnostics.at(0));
    if (result.ok() && codes.insert(result.outputs[0].code).second)
      translations.push_back({check.name(), result.outputs[0].code});
  }
  return translations;
}

class OutsideCompiler : public testing::TestWithParam<Suite> {};

TEST_P(OutsideCompiler, NvrtcTakesTheCudaWithoutAWarning) {
  const run::NvrtcResult probe = run::compileWithNvrtc("");
  if (probe.status == run::Status::Unavailable) GTEST_SKIP() << probe.log;
  for (const auto& [name, code] : translationsOf(GetParam(), run::Executor::CudaSim, Target::Cuda)) {
    const run::NvrtcResult result = run::compileWithNvrtc(code);
    EXPECT_EQ(result.status, run::Status::Ran) << name;
    EXPECT_EQ(result.log, "") << name;
  }
}

TEST_P(OutsideCompiler, DxcCompilesTheHlslToDxil) {
  const auto dxc = run::findProgram("dxc");
  if (!dxc) GTEST_SKIP() << "dxc is not on the PATH";
  const run::TemporaryFolder folder;
  for (const auto& [name, code] : translationsOf(GetParam(), run::Executor::Hlsl, Target::Hlsl)) {
    const run::ProgramResult result = run::runProgram(
        {*dxc, "-T", "cs_6_6", "-HV", "2021", "-Fo", folder.path() / "a.dxil", folder.write("a.hlsl", code)});
    EXPECT_TRUE(result.ok()) << name << ": " << result.output;
  }
}

INSTANTIATE_TEST_SUITE_P(, OutsideCompiler, testing::ValuesIn(kSuites), testing::PrintToStringParamName());

}  // namespace
}  // namespace shadeport::test
