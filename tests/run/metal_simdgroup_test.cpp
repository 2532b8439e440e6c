#include <gtest/gtest.h>

#include "run/kernel_cases.h"

namespace shadeport::test {
namespace {

void check(const std::vector<KernelCase>& cases) { checkKernels(run::Executor::Msl, cases); }

/// Four lanes. Each `note()` appends a hexadecimal digit to the lane's word: the lanes that were there with it.
KernelCase converges(const std::string& body, const KernelWords& expected, const std::string& functions = "") {
  return {.body = body,
          .expected = expected,
          .declarations =
              "#define note() noteIn(out[id])\n"
              "bool noteIn(device uint& word) {\n"
              "  word = word << 4 | uint(ulong(simd_active_threads_mask()) & 15);\n  return true;\n}\n" +
              functions,
          .threads = 4,
          .wave = 4};
}

TEST(MetalSimdGroups, LanesReconvergeMaximally) {
  std::vector<KernelCase> cases = {
      converges("if (id & 1) note(); else { if (id) note(); note(); } note();", {0x5f, 0xaf, 0x45f, 0xaf}),
      converges("for (uint i = 0; i < id; ++i) note(); note();", {0xf, 0xef, 0xecf, 0xec8f}),
      converges("uint i = 0; while (i++ < 2) { note(); if (id < 2) continue; note(); } note();",
                {0xfff, 0xfff, 0xfcfcf, 0xfcfcf}),
      converges("uint i = 0; while (true) { if (i++ == id / 2) { note(); break; } note(); } note();",
                {0x3f, 0x3f, 0xccf, 0xccf}),
      converges("uint i = 0; do { if (id == i) continue; note(); } while (note() && ++i < 2); note();",
                {0xfdff, 0xefff, 0xefdff, 0xefdff}),
      converges("uint i = 0; do { if (id == i) break; note(); } while (++i < 2); note();", {0xf, 0xef, 0xecf, 0xecf}),
      // Lanes of different turns never meet, even with nothing between them to stop one from running ahead.
      converges("for (uint i = 0; i < 4; ++i) if (i == id) note();", {1, 2, 4, 8}),
      converges("uint i = 0; while (i < 2) { uint j = 0; while (j < 2) if (2 * i + j++ == id) note(); ++i; }",
                {1, 2, 4, 8}),
      converges("for (uint i = 0; note() && i < 1; id < 2 && note(), ++i) {}", {0xf3f, 0xf3f, 0xff, 0xff}),
      converges("switch (id) { case 0: case 1: note(); default: note(); break; case 3: note(); } note();",
                {0x37f, 0x37f, 0x7f, 0x8f}),
      converges(
          "uint i = 0; while (i++ < 2) { switch (id) { case 0: continue; case 1: break; default: note(); } note(); }",
          {0, 0xee, 0xcece, 0xcece}),
      converges("if (id == 1) return; note();", {0xd, 0, 0xd, 0xd}),
      converges(
          "if (id < 2) f(out, id); else f(out, id); f(out, id); note();", {0x15f, 0x2af, 0x45f, 0x8af},
          "void f(device uint* out, uint id) { while (true) { if (id & 1) { note(); return; } break; } note(); }"),
      converges("if (id) for (;;) { note(); break; } else note();\n#pragma unroll\nfor (int i = 0; i < 1; ++i) note();",
                {0x1f, 0xef, 0xef, 0xef}),
  };
  for (size_t index = 0, count = cases.size(); index < 4 * count; ++index) {
    cases.push_back(cases[index]);
    ++cases.back().seed;
  }
  check(cases);
}

TEST(MetalSimdGroups, FunctionsGiveKnownValuesAtEveryWidth) {
  std::vector<KernelCase> cases;
  for (const uint32_t width : {4U, 8U, 16U, 32U, 64U}) {
    KernelCase all = allHold({"simd_sum(1u) == W",
                              "simd_prefix_exclusive_sum(2) == 2 * lane",
                              "simd_prefix_inclusive_sum(0.5) == 0.5 * (lane + 1)",
                              "all(simd_max(uint2(lane, W - lane)) == uint2(W - 1, W))",
                              "simd_min(int(lane) - 2) == -2",
                              "simd_product(lane < 2 ? 3 : 1) == 9",
                              "simd_prefix_exclusive_product(lane == 0 ? 5 : 1) == (lane ? 5 : 1)",
                              "simd_or(lane) == W - 1 && simd_and(lane | 1) == 1 && simd_xor(uint(lane < 3)) == 1",
                              "(simd_sum(INT_MAX) & 3) == 0",
                              "simd_shuffle(lane, W - 1 - lane) == W - 1 - lane",
                              "simd_shuffle_xor(lane, 3) == (lane ^ 3)",
                              "simd_shuffle_up(lane, 2) == (lane < 2 ? lane : lane - 2)",
                              "simd_shuffle_down(lane, 1) == min(lane + 1, W - 1)",
                              "simd_shuffle_rotate_up(lane, 1) == (lane + W - 1) % W",
                              "simd_shuffle_rotate_down(lane, 1) == (lane + 1) % W",
                              "simd_shuffle_and_fill_up(lane, lane + 100, 1, 2) == (lane & 1 ? lane - 1 : lane + 101)",
                              "simd_shuffle_and_fill_down(lane, lane + 100, 1) == (lane + 1 < W ? lane + 1 : 100)",
                              "simd_broadcast(id, 2) == id - lane + 2",
                              "lane == 0 || simd_broadcast_first(half(lane)) == 1",
                              "lane == 0 || simd_is_first() == (lane == 1)",
                              "simd_all(lane < W) && !simd_all(lane > 0) && simd_any(lane == 1)",
                              "simd_ballot(true).all() && !simd_ballot(false).any()",
                              "(simd_vote::vote_t(simd_ballot(lane & 1)) & 15) == 10",
                              "W == 64 || ulong(simd_ballot(false)) != 0",
                              "quad_sum(lane) == (lane & ~3) * 4 + 6",
                              "quad_broadcast(id, 1) == (id & ~3) + 1",
                              "quad_shuffle_xor(id, 2) == (id ^ 2)",
                              "quad_prefix_exclusive_sum(1u) == id % 4",
                              "(quad_vote::vote_t(quad_ballot(id % 4 == 2)) & 15) == 4"},
                             "const uint W = in[1] * WIDTH, lane = id % W; simdgroup_barrier(mem_flags::mem_none);");
    all.declarations = "#define WIDTH " + std::to_string(width);
    all.threads = 128;
    all.wave = width;
    cases.push_back(all);
  }
  cases.push_back({.body = "out[id] = simd_sum(1u);", .expected = {4, 4, 4, 4, 2, 2}, .threads = 6, .wave = 4});
  cases.push_back({.body = "if (id) out[id] = simd_shuffle(7u, 0);", .expected = {0, 0xffbadbad}, .threads = 2});
  cases.push_back({.body = "simd_shuffle_xor(id, id);", .fault = "simd_shuffle_xor needs the same", .threads = 2});
  check(cases);
}

}  // namespace
}  // namespace shadeport::test
