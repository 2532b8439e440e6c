#include <gtest/gtest.h>

#include "execution/suites.h"

namespace shadeport::test {
namespace {

struct SuiteRun {
  Suite suite;
  run::Executor executor;
};

std::ostream& operator<<(std::ostream& stream, const SuiteRun& run) {
  return stream << run.suite.name << "_" << identifierOf(run.executor);
}

std::vector<SuiteRun> allRuns() {
  std::vector<SuiteRun> runs;
  for (const Suite& suite : kSuites) {
    for (const run::Executor executor : kExecutors) runs.push_back({suite, executor});
  }
  return runs;
}

class Execution : public testing::TestWithParam<SuiteRun> {};

TEST_P(Execution, Passes) {
  const auto& [suite, executor] = GetParam();
  const Checks checks = suite.checks(executor);
  if (checks.empty()) GTEST_SKIP() << "this build's glslang is too old for these shaders";
  expectPasses(executor, withAndWithoutOptimizer(checks));
}

INSTANTIATE_TEST_SUITE_P(, Execution, testing::ValuesIn(allRuns()), testing::PrintToStringParamName());

}  // namespace
}  // namespace shadeport::test
