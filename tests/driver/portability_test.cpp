#include <fmt/format.h>
#include <gtest/gtest.h>

#include "shadeport/shadeport.h"
#include "support/text.h"

namespace shadeport::test {
namespace {

/// Each diagnostic as "LINE RULE", with "note" for a note. The declarations are line 4 and the body starts on line 6.
std::string warningsOf(const std::string& body, const std::string& declarations = "",
                       std::vector<Target> targets = {Target::Spirv}) {
  const std::string text =
      "#version 450\n#extension GL_KHR_shader_subgroup_ballot : enable\n"
      "#extension GL_KHR_shader_subgroup_shuffle : enable\n"
      "layout(local_size_x = 64) in; layout(binding = 0) buffer Data { uint data[]; }; shared uint common_word;" +
      declarations + "\nvoid main() { uint id = gl_LocalInvocationID.x;\n" + body + "\n}\n";
  const Result result = compile({"a.comp", text}, {.targets = std::move(targets), .checkPortability = true});
  return join(result.diagnostics, ", ", [](const Diagnostic& each) {
    const std::string what = each.severity == Severity::Note ? "note" : each.rule.empty() ? each.message : each.rule;
    return fmt::format("{} {}", each.line, what);
  });
}

TEST(Portability, WarnsOfABarrierThatOnlySomeThreadsReach) {
  for (const char* body : {
           "if (id < 3) {\n barrier(); }",
           "if (gl_GlobalInvocationID.x >= data[0]) return;\n barrier();",
           "for (uint i = id; i < 100; i += 64) {\n barrier(); }",
           "for (uint i = 0; i < 4; ++i) { if (data[id] == i) continue;\n barrier(); }",
           "uint n = 1; if (id == 0) n = 2; for (uint i = 0; i < n; ++i) {\n barrier(); }",
           "if (atomicAdd(data[0], 1) == 0) {\n barrier(); }",
           "switch (id) { case 1:\n barrier(); break; default: data[0] = 1; }",
           "uint a = 0, b = 0; while (a < 9) {\n barrier(); a = b; b += id; }",
       }) {
    EXPECT_EQ(warningsOf(body), "7 divergent-barrier, 6 note") << body;
  }
  EXPECT_EQ(warningsOf("for (uint i = 0; i < 4; ++i) { barrier();\n if (data[id] == i) break; }"),
            "6 divergent-barrier, 7 note");
  EXPECT_EQ(warningsOf("if (id > 1) wait();", "void wait() { barrier(); }"), "4 divergent-barrier, 6 note");
  EXPECT_EQ(
      warningsOf("uint n; fetch(n); if (n > 1) barrier();", "void fetch(out uint n) { n = gl_LocalInvocationIndex; }"),
      "6 divergent-barrier, 6 note");
  EXPECT_EQ(warningsOf("mine = id; wait();", "uint mine; void wait() { if (mine > 1) barrier(); }"),
            "4 divergent-barrier, 4 note");
}

TEST(Portability, LeavesBarriersThatAllThreadsReach) {
  for (const char* body : {
           "if (id < 3) data[id] = 1; barrier();",
           "if (gl_WorkGroupID.x >= data[0]) return; barrier();",
           "if (gl_GlobalInvocationID.y > 2) return; barrier();",
           "uint i; for (i = id; i < 100; i += 64) data[i] = 0; for (i = 0; i < 4; ++i) barrier();",
           "for (uint s = 32; s > 0; s >>= 1) { barrier(); if (id >= s) continue; data[id] += data[id + s]; }",
           "if (id == 0) common_word = atomicAdd(data[0], 1); barrier(); if (common_word == 3) barrier();",
           "data[id] = twice(id); if (twice(data[99]) > 2) barrier();",
       }) {
    EXPECT_EQ(warningsOf(body, "uint twice(uint x) { return x * 2; }"), "") << body;
  }
}

TEST(Portability, WarnsOfAnAssumedWaveSize) {
  for (const char* body : {
           "data[id] = subgroupShuffle(id, 31);",
           "uint v = id; for (uint d = 16; d > 0; d /= 2) v += subgroupShuffleXor(v, d); data[id] = v;",
           "if (subgroupElect()) data[id / 32] = 1;",
           "data[id] = bitCount(subgroupBallot(id > 3).x);",
           "uvec4 votes = subgroupBallot(id > 3); data[id] = votes.x;",
       }) {
    EXPECT_EQ(warningsOf(body), "6 wave-size") << body;
    EXPECT_EQ(warningsOf(body, "", {Target::Cuda}), "") << body;
  }
  for (const char* body : {
           "data[id] = subgroupShuffle(id, 3);",
           "data[id / 32] = 1;",
           "if (gl_SubgroupSize >= 32) data[id] = subgroupShuffle(id, 31);",
           "uvec4 votes = subgroupBallot(id > 3); data[id] = votes.x + votes.y;",
           "data[id] = subgroupBallotBitCount(subgroupBallot(id > 3));",
       }) {
    EXPECT_EQ(warningsOf(body), "") << body;
  }
}

TEST(Portability, WarnsOfLimitsUnlessTargetsAreChosen) {
  const std::string body = "tile[id] = 1; data[0] = tile[data[1]];";
  const std::string fortyKilobytes = "shared uint tile[10240];";
  EXPECT_EQ(warningsOf(body, fortyKilobytes), "6 target-limit, 6 target-limit");
  EXPECT_EQ(warningsOf(body, fortyKilobytes, {Target::Cuda}), "");
  // Metal alone pads a vec3 to 16 bytes.
  EXPECT_EQ(warningsOf("tile[id] = uvec3(1); data[0] = tile[data[1]].x;", "shared uvec3 tile[2500];"),
            "6 target-limit");
}

}  // namespace
}  // namespace shadeport::test
