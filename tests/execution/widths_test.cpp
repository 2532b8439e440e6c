// These tables are long, so they do not run a second time with the optimiser.
#include <gtest/gtest.h>

#include "execution/number_types.h"

namespace shadeport::test {
namespace {

class Widths : public testing::TestWithParam<run::Executor> {};

TEST_P(Widths, Integers) { expectPasses(GetParam(), integerWidthChecks(GetParam())); }
TEST_P(Widths, Floats) { expectPasses(GetParam(), floatWidthChecks(GetParam())); }
TEST_P(Widths, Waves) { expectPasses(GetParam(), waveWidthChecks(GetParam())); }

INSTANTIATE_TEST_SUITE_P(, Widths, testing::ValuesIn(kExecutors),
                         [](const auto& info) { return identifierOf(info.param); });

}  // namespace
}  // namespace shadeport::test
