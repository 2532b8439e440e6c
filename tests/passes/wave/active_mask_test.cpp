// What the masks cost. That they are right is shown by running shaders, in tests/execution.
#include <fmt/format.h>
#include <gtest/gtest.h>

#include "shadeport/shadeport.h"

namespace shadeport::test {
namespace {

struct Case {
  const char* name;
  size_t ballots;
  const char* body;
  const char* functions = "";
};

/// `WAVE` is a wave operation that takes no ballot of its own.
Result translate(std::string_view body, std::string_view functions = "", uint32_t threads = 64) {
  const std::string text = fmt::format(R"(#version 450
#extension GL_KHR_shader_subgroup_arithmetic : require
#extension GL_KHR_shader_subgroup_ballot : require
#extension GL_KHR_shader_subgroup_shuffle : require
#extension GL_KHR_shader_subgroup_vote : require
#extension GL_KHR_shader_subgroup_clustered : require
#extension GL_KHR_shader_subgroup_quad : require
layout(local_size_x = {}) in;
layout(binding = 0) buffer Data {{ uint data[]; }};
layout(binding = 1) uniform Settings {{ uvec4 settings[4]; }};
layout(push_constant) uniform Push {{ uint n; }};
#define id gl_LocalInvocationIndex
#define WAVE data[id] = subgroupAdd(data[id]);
{}
void main() {{ {} }})",
                                       threads, functions, body);
  Result result = compile({"a.comp", text}, {.targets = {Target::Cuda}, .dumpIr = {"active-mask"}, .validateIr = true});
  if (!result.ok()) throw std::runtime_error(toText(result.diagnostics.back()));
  return result;
}

size_t occurrences(std::string_view text, std::string_view word) {
  size_t count = 0;
  for (size_t at = text.find(word); at != std::string_view::npos; at = text.find(word, at + 1)) ++count;
  return count;
}

void expectBallots(std::initializer_list<Case> cases) {
  for (const Case& each : cases) {
    const std::string dump = translate(each.body, each.functions).irDump;
    EXPECT_EQ(occurrences(dump, "= wave_ballot32"), each.ballots) << each.name << "\n"
                                                                  << dump.substr(dump.find("; after"));
  }
}

TEST(ActiveMask, UniformControlFlowTakesNoBallot) {
  expectBallots({
      {"straight code", 0, "WAVE WAVE"},
      {"a push constant", 0, "if (n > 2) { WAVE } else { WAVE }"},
      {"a uniform buffer", 0, "if (settings[n].y > 2) { WAVE }"},
      {"the group's id", 0, "if (gl_WorkGroupID.x < gl_NumWorkGroups.x - 1) { WAVE }"},
      {"the wave's id", 0, "if (gl_SubgroupID == 0) { WAVE }"},
      {"a vote", 0, "if (subgroupAny(id == 3)) { WAVE }"},
      {"a reduction", 0, "if (subgroupMax(data[id]) > 3) { WAVE }"},
      {"a broadcast", 0, "if (subgroupBroadcastFirst(data[id]) > 3) { WAVE }"},
      {"a counted loop", 0, "for (uint i = 0; i < n; i++) { WAVE }"},
      {"nested loops", 0, "for (uint i = 0; i < n; i++) for (uint j = i; j > 0; j /= 2) { WAVE }"},
      {"uniform exits", 0, "for (uint i = 0; ; i++) { if (i == n) break; if (i == 2) continue; WAVE } WAVE"},
      {"a loop on a vote", 0, "while (subgroupAny(data[id] < 100)) { WAVE }"},
      {"an early return", 0, "if (n == 0) return; WAVE"},
      {"a switch", 0, "switch (n) { case 0: WAVE case 1: case 2: WAVE break; default: WAVE } WAVE"},
      {"a parameter", 0, "f(n); f(3);", "void f(uint k) { if (k > 1) { WAVE } }"},
      {"a result", 0, "if (f(n) > 3) { WAVE }", "uint f(uint k) { return k * k; }"},
      {"a barrier", 0, "for (uint i = 0; i < n; i++) { WAVE barrier(); }"},
  });
}

TEST(ActiveMask, DivergenceTakesOneBallotWhereAMaskIsNeeded) {
  expectBallots({
      {"one arm", 1, "if (id < 5) { WAVE }"},
      {"the else arm", 1, "if (id < 5) { data[id] = 1; } else { WAVE }"},
      {"both arms", 1, "if (id < 5) { WAVE } else { WAVE }"},
      {"none more after it", 1, "if (id < 5) { WAVE } else { WAVE } WAVE"},
      {"after a branch", 0, "if (id < 5) data[id] = 1; WAVE"},
      {"after a loop", 0, "for (uint i = 0; i < id; i++) { if (data[i] == 0) break; data[id]++; } WAVE"},
      {"after a call that returns early", 0, "f(); WAVE", "void f() { if (id < 5) return; data[id] = 1; }"},
      {"a return after the last use", 0, "WAVE if (id < 5) return; data[id]++;"},
      {"nested branches", 2, "if (id < 9) { if (id > 2) { WAVE } WAVE }"},
      {"a break", 1, "for (uint i = 0; i < n; i++) { if (data[i] == id) break; WAVE } WAVE"},
      {"a continue", 1, "for (uint i = 0; i < n; i++) { if (data[i] == id) continue; WAVE }"},
      {"a return", 1, "if (id >= n) return; WAVE WAVE"},
      {"a loop's own test", 1, "for (uint i = 0; i < id; i++) { WAVE } WAVE"},
      {"a counter inside an arm", 1, "if (id < 5) { for (uint i = 0; i < n; i++) { WAVE } }"},
      {"a vote inside an arm", 1, "if (id < 5) { if (subgroupAny(id == 3)) { WAVE } }"},
      {"two callers", 1, "if (id < 5) f(); else f(); f();", "void f() { WAVE }"},
  });
}

TEST(ActiveMask, ValuesThatOnlySeemUniformTakeABallot) {
  expectBallots({
      {"set in an arm", 1, "uint k = 0; if (id < 5) k = 1; if (k == 1) { WAVE }"},
      {"an element set by lane", 1, "uint k[2] = uint[](0, 0); k[id & 1] = 1; if (k[0] == 1) { WAVE }"},
      {"a counter after its loop", 1, "uint i = 0; for (; i < id; i++) {} if (i == 1) { WAVE }"},
      {"a counter after a break", 1, "uint i = 0; for (; i < n; i++) if (i == id) break; if (i == 1) { WAVE }"},
      {"set after a continue", 1,
       "uint k = 0; for (uint i = 0; i < n; i++) { if (i == id) continue; k++; } if (k == 3) { WAVE }"},
      {"set in the last round", 1, "uint k = 0; for (uint i = 0; i < n; i++) { if (k == 1) { WAVE } k = id; }"},
      {"set in a case", 1, "uint k = 0; switch (id) { case 1: k = 1; } if (k == 1) { WAVE }"},
      {"a reduction kept from an arm", 2, "uint k = 0; if (id < 5) k = subgroupAdd(1); if (k == 5) { WAVE }"},
      {"a short circuit", 1, "if (id < 5 && n > 2) { WAVE }"},
      {"a scan", 1, "if (subgroupInclusiveAdd(1) > 3) { WAVE }"},
      {"a cluster", 1, "if (subgroupClusteredAdd(id, 4) > 9) { WAVE }"},
      {"a quad", 1, "if (subgroupQuadBroadcast(id, 0) > 9) { WAVE }"},
      {"a shuffle", 1, "if (subgroupShuffle(id, id ^ 1) > 9) { WAVE }"},
      {"an election", 1, "if (subgroupElect()) { WAVE }"},
      {"a count of lower lanes", 1, "if (subgroupBallotExclusiveBitCount(uvec4(n)) > 1) { WAVE }"},
      {"the lane's own bit", 1, "if (subgroupInverseBallot(uvec4(n))) { WAVE }"},
      {"a lane mask", 1, "if (gl_SubgroupLtMask.x > 7) { WAVE }"},
      {"an atomic", 1, "if (atomicAdd(data[0], 1) > 3) { WAVE }"},
      {"memory that others write", 1, "if (data[0] > 3) { WAVE }"},
      {"shared memory", 1, "s = n; if (s > 3) { WAVE } s = id;", "shared uint s;"},
      {"a uniform buffer by lane", 1, "if (settings[id & 3].x > 3) { WAVE }"},
      {"one caller of two", 1, "f(n); f(id);", "void f(uint k) { if (k > 1) { WAVE } }"},
      {"two returns", 1, "if (f() == 1) { WAVE }", "uint f() { if (id < 5) return 1; return 2; }"},
      {"an out parameter", 1, "uint k = 0; f(k); if (k == 1) { WAVE }", "void f(out uint k) { k = id; }"},
      {"a parameter set for some", 1, "uint k = 0; if (id < 5) f(k); if (k == 1) { WAVE }",
       "void f(inout uint k) { k++; }"},
      {"a global set for some", 1, "if (id < 5) f(); if (g == 1) { WAVE }", "uint g = 0; void f() { g = 1; }"},
  });
}

TEST(ActiveMask, AShaderWithoutWaveOperationsHasNoMask) {
  const Result result = translate("for (uint i = 0; i < id; i++) { if (data[i] == 0) continue; data[id]++; }");
  EXPECT_EQ(occurrences(result.outputs[0].code, "mask") + occurrences(result.outputs[0].code, "_sync"), 0);
}

TEST(ActiveMask, OnlyFunctionsWithWaveOperationsTakeAMask) {
  const std::string code =
      translate("if (id < 5) sum(); sum(); plain(); plain();", "void sum() { WAVE } void plain() { data[id]++; }")
          .outputs[0]
          .code;
  const auto signature = [&](std::string_view name) {
    const size_t start = code.find(fmt::format("void {}(", name));
    return code.substr(start, code.find('\n', start) - start);
  };
  EXPECT_EQ(occurrences(signature("sum"), "mask"), 1) << code;
  EXPECT_EQ(occurrences(signature("plain"), "mask"), 0) << code;
}

TEST(ActiveMask, TheFirstMaskFollowsFromTheGroupSize) {
  EXPECT_EQ(occurrences(translate("WAVE", "", 64).irDump, ", 4294967295u #"), 1);
  EXPECT_EQ(occurrences(translate("WAVE", "", 5).irDump, ", 31u #"), 1);
  EXPECT_EQ(occurrences(translate("WAVE", "", 35).irDump, ", 4294967295u, 7u"), 1);
}

TEST(ActiveMask, AFullMaskTakesTheShortWay) {
  const std::string integers = translate("WAVE").outputs[0].code;
  EXPECT_EQ(occurrences(integers, "__reduce_add_sync"), 1) << integers;
  const std::string floats = translate("data[id] = uint(subgroupAdd(float(id)));").outputs[0].code;
  EXPECT_EQ(occurrences(floats, "__shfl_xor_sync"), 1) << floats;
  EXPECT_EQ(occurrences(integers + floats, "__activemask") + occurrences(integers + floats, "__ballot_sync"), 0);
}

}  // namespace
}  // namespace shadeport::test
