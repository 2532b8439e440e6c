#include <gtest/gtest.h>

#include <algorithm>

#include "run/kernel_cases.h"
#include "run/sim/simulators.h"

namespace shadeport::test {
namespace {

using run::Executor;

/// Lets one text serve both languages.
KernelCase inLanguageOf(Executor executor, KernelCase kernelCase) {
  kernelCase.declarations =
      (executor == Executor::Msl ? "#define SHARED threadgroup\n#define DEVICE device\n"
                                   "#define BARRIER threadgroup_barrier(mem_flags::mem_threadgroup)\n"
                                 : "#define SHARED __shared__\n#define DEVICE\n"
                                   "#define BARRIER __syncthreads()\n") +
      kernelCase.declarations;
  return kernelCase;
}

class Simulator : public testing::TestWithParam<Executor> {
 protected:
  static void check(std::vector<KernelCase> cases) {
    for (KernelCase& kernelCase : cases) kernelCase = inLanguageOf(GetParam(), kernelCase);
    checkKernels(GetParam(), cases);
  }

  /// Runs a kernel that writes 1, after `change` has spoilt it.
  static run::Outcome runChanged(const std::function<void(run::Kernel&)>& change) {
    const KernelCase kernelCase{.body = "out[0] = 1;"};
    const run::Job job = jobFor(kernelCase);
    run::Kernel kernel = (GetParam() == Executor::Msl ? metalKernel : cudaKernel)(kernelCase, job);
    change(kernel);
    return (GetParam() == Executor::Msl ? run::simulateMetal : run::simulateCuda)({&kernel, 1})[0];
  }
};

TEST_P(Simulator, PunishesMistakes) {
  check({
      {.body = "out[0] = int(in[1]) + 0x7fffffff;", .fault = "signed overflow in an addition"},
      {.body = "out[0] = -int(in[1] << 31);", .fault = ": out[0] = -int(in[1] << 31);"},
      {.body = "out[0] = 1 / in[0];", .fault = "division by zero"},
      {.body = "*(DEVICE uint*)((DEVICE char*)out + in[2]) = 1;", .fault = "misaligned"},
      {.body = "uint4 v = *(DEVICE uint4*)(out + in[1]);", .fault = "misaligned"},
      {.body = "uint2 v = *(const DEVICE uint2*)(in + in[1]);", .fault = "misaligned"},
      {.body = "*(DEVICE uint2*)(out + in[1]) = uint2{1, 2};", .fault = "misaligned"},
      {.body = "out[255] = 1;", .fault = "out of bounds, at byte 1020 of 'out', which has 1020"},
      {.body = "out[-1] = 1;", .fault = "out of bounds, at byte -4 of 'out'"},
      {.body = "out[0] = in[256];", .fault = "out of bounds, at byte 1024 of 'in'"},
      {.body = "*(DEVICE uint*)in = 1;", .fault = "a write to read-only 'in'"},
      {.body = "SHARED uint a[4]; a[in[4]] = 1;", .fault = "index is out of range"},
      {.body = "SHARED uint a[16384]; a[0] = 1;", .fault = "65536 bytes of shared memory"},
      {.body = "uint a[1 << 19]; a[0] = 1;", .fault = "stack overflowed"},
      {.body = "f(0);", .fault = "without returning a value", .declarations = "uint f(uint x) { if (x) return 1; }"},
      {.body = "if (id) BARRIER;\nelse BARRIER;", .fault = "threads wait at different barriers", .threads = 2},
      {.body = "", .fault = "allows 1 to 1024", .threads = 1025},
      // Each group finds poison, whatever the group before it left.
      {.body = "SHARED uint s; out[0] += s == ~0u; s = 5;", .expected = {3}, .groups = 3},
      {.body = "uint unset; out[0] = unset;", .expected = {0xaaaaaaaa}},
  });
}

TEST_P(Simulator, BarriersOrderThreadsAndNothingElseDoes) {
  const std::string write = "SHARED uint s[64]; s[id] = id;";
  const std::string read = "if (s[63 - id] != 63 - id) out[0] = 1;";
  check({
      {.body = write + "BARRIER;" + read, .expected = {0}, .threads = 64},
      {.body = write + read, .expected = {1}, .threads = 64},
      {.body = "if (id == 0) return; BARRIER; out[id] = 1;", .expected = {0, 1, 1}, .threads = 3},
  });
}

TEST_P(Simulator, KernelsOfABatchDoNotAffectEachOther) {
  const auto returning = [](uint32_t value) {
    return KernelCase{
        .body = "out[0] = f(S{}) + M;",
        .expected = {value + 1},
        .declarations = "#define M 1\nstruct S {};\ninline uint f(S) { return " + std::to_string(value) + "; }"};
  };
  check({
      returning(1),
      {.body = "nonsense;", .fault = "use of undeclared identifier 'nonsense'\n  line"},
      {.body = "uint M = 7; out[0] = M;", .expected = {7}},
      {.body = "{", .fault = "expected '}'"},
      {.body = "", .fault = "unterminated conditional", .declarations = "#if 1"},
      {.body = "out[1 << 20] = 1;", .fault = "out of bounds"},
      {.body = "__builtin_trap();", .fault = "crashed"},
      {.body = "out[0] = ::g();", .expected = {4}, .declarations = "uint g() { return 4; }"},
      // The library's function is the better match, and the kernel's own must not hide it.
      {.body = "out[0] = max(1.5f, 2.5f) * 2;", .expected = {5}, .declarations = "uint max(bool, int) { return 0; }"},
      returning(2),
  });
}

TEST_P(Simulator, RefusesAKernelThatContradictsItsReflection) {
  const run::Outcome unchanged = runChanged([](run::Kernel&) {});
  if (unchanged.status == run::Status::Unavailable) GTEST_SKIP() << unchanged.message;
  EXPECT_EQ(unchanged.status, run::Status::Ran) << unchanged.message;
  EXPECT_PRED_FORMAT2(testing::IsSubstring, "no function 'other'",
                      runChanged([](run::Kernel& kernel) { kernel.reflection.function = "other"; }).message);
  EXPECT_EQ(runChanged([](run::Kernel& kernel) { kernel.reflection.parameters.pop_back(); }).status,
            run::Status::Failed);
  const run::Outcome bounded = runChanged([](run::Kernel& kernel) {
    kernel.reflection.workgroupSize = {4, 2, 1};
    kernel.code.insert(kernel.code.find("void k"), GetParam() == Executor::Msl
                                                       ? "[[max_total_threads_per_threadgroup(4)]] "
                                                       : "__launch_bounds__(4) ");
  });
  EXPECT_PRED_FORMAT2(testing::IsSubstring, "the group has 8 threads", bounded.message);
}

TEST_P(Simulator, AWidthThatItLacksIsUnavailable) {
  EXPECT_EQ(outcomesOf(GetParam(), {{.wave = 2}})[0].status, run::Status::Unavailable);
}

INSTANTIATE_TEST_SUITE_P(Both, Simulator, testing::Values(Executor::Msl, Executor::CudaSim),
                         [](const auto& info) { return info.param == Executor::Msl ? "Msl" : "Cuda"; });

TEST(MetalSimulator, ReadsEachParametersAttribute) {
  const std::vector<std::pair<std::string, std::string>> cases = {
      {"ushort2 p [[thread_position_in_grid]], uint2 q [[threads_per_grid]]", ""},
      {"uint2 p [[thread_position_in_grid]], uint3 q [[threads_per_grid]]", "the same number of components"},
      {"int2 p [[thread_position_in_grid]]", "cannot have type 'int2'"},
      {"uint p [[thread_position]]", "thread_position"},
      {"uint p", "needs an attribute"},
      {"device uint* p [[buffer(1)]]", "two parameters have buffer index 1"},
      {"device uint* p [[buffer(2)]]", "the reflection has nothing for buffer 2"},
      {"device uint* p [[buffer(31)]]", "must be below 31"},
  };
  const KernelCase kernelCase{.body = "out[p.x] = q.x;", .threads = 2, .groups = 3};
  const run::Job job = jobFor(kernelCase);
  std::vector<run::Kernel> kernels(cases.size(), metalKernel(kernelCase, job));
  for (size_t i = 0; i < cases.size(); ++i)
    kernels[i].code.insert(kernels[i].code.find("uint id"), cases[i].first + ", ");
  const std::vector<run::Outcome> outcomes = run::simulateMetal(kernels);
  if (outcomes[0].status == run::Status::Unavailable) GTEST_SKIP() << outcomes[0].message;
  ASSERT_EQ(outcomes[0].status, run::Status::Ran) << outcomes[0].message;
  EXPECT_EQ(outputOf(outcomes[0])[5], 6U);
  for (size_t i = 1; i < cases.size(); ++i)
    EXPECT_PRED_FORMAT2(testing::IsSubstring, cases[i].second, outcomes[i].message);
}

TEST(MetalSimulator, AtomicsContendAndTheWeakExchangeFailsSpuriously) {
  const std::string exchange =
      "atomic_compare_exchange_weak_explicit((device atomic_uint*)out, &seen, seen + 1, memory_order_relaxed, "
      "memory_order_relaxed)";
  checkKernels(
      Executor::Msl,
      {
          {.body = "uint seen = 0; while (!" + exchange + ") {}", .expected = {64}, .threads = 64},
          {.body =
               "for (uint i = 0; i < 64; ++i) { uint seen = out[0]; if (!" + exchange + ") out[1] = 1; } out[0] = 0;",
           .expected = {0, 1}},
          {.body = "threadgroup int s; threadgroup atomic_int* a = (threadgroup atomic_int*)&s;"
                   "if (id == 0) atomic_store_explicit(a, INT_MAX, memory_order_relaxed);"
                   "threadgroup_barrier(mem_flags::mem_threadgroup | mem_flags::mem_device);"
                   "atomic_fetch_add_explicit(a, 1, memory_order_relaxed); threadgroup_barrier(mem_flags::mem_none);"
                   "atomic_fetch_min_explicit((device atomic_int*)out, atomic_load_explicit(a, memory_order_relaxed),"
                   "memory_order_relaxed);",
           .expected = {0x80000003},
           .threads = 4},
          {.body = "array<uint, 2> a; a[in[2]] = 1;", .fault = "an array's index is out of range"},
          {.body = "int2 v = INT_MAX; v += 1;", .fault = "signed overflow in an addition, in a vector operation"},
      });
}

}  // namespace
}  // namespace shadeport::test
