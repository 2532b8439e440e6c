#include "run/process.h"

#include <gtest/gtest.h>
#include <unistd.h>

#include <csignal>

namespace shadeport::run {
namespace {

TEST(RunProgram, PassesArgumentsAsTheyAre) {
  const ProgramResult result = runProgram({"printf", "%s|", "$HOME; a", "*"});
  EXPECT_TRUE(result.ok());
  EXPECT_EQ(result.output, "$HOME; a|*|");
  EXPECT_EQ(runProgram({"false"}).exitCode, 1);
  EXPECT_EQ(runProgram({"no-such-program"}).exitCode, -1);
  EXPECT_TRUE(findProgram("printf"));
  EXPECT_FALSE(findProgram("no-such-program"));
}

TEST(RunIsolated, GoesOnAfterACrashAHangAndAnException) {
  int callsInThisChild = 0;
  const std::vector<Outcome> outcomes = runIsolated(
      7,
      [&](size_t index) -> Outcome {
        if (index == 2) std::raise(SIGKILL);
        if (index == 3) pause();
        if (index == 5) throw std::runtime_error("thrown");
        return {Status::Ran, std::to_string(++callsInThisChild), {{{1, 2}, Bytes(1 << 20, 3)}, {{4, 5}, {}}}};
      },
      std::chrono::seconds(1));
  ASSERT_EQ(outcomes.size(), 7U);
  EXPECT_EQ(outcomes[1].message, "2");
  EXPECT_TRUE(outcomes[1].buffers == Buffers({{{1, 2}, Bytes(1 << 20, 3)}, {{4, 5}, {}}}));
  EXPECT_PRED_FORMAT2(testing::IsSubstring, "crashed", outcomes[2].message);
  EXPECT_PRED_FORMAT2(testing::IsSubstring, "did not end within 1 s", outcomes[3].message);
  EXPECT_EQ(outcomes[5].message, "thrown");
  EXPECT_EQ(outcomes[5].status, Status::Failed);
  EXPECT_EQ(outcomes[6].message, "1");
}

}  // namespace
}  // namespace shadeport::run
