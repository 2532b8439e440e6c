#include <dlfcn.h>
#include <gtest/gtest.h>

#include "run/cuda/nvrtc.h"
#include "run/kernel_cases.h"
#include "support/execution.h"
#include "support/files.h"

namespace shadeport::test {
namespace {

KernelCase inWarps(KernelCase kernelCase, uint32_t threads) {
  kernelCase.threads = threads;
  return kernelCase;
}

/// Valid CUDA with defined results, so the simulator, NVRTC and a GPU must all agree with these.
std::vector<KernelCase> validKernels() {
  return {
      allHold({"sizeof(float2) == 8 && alignof(float2) == 8", "sizeof(float3) == 12 && alignof(float3) == 4",
               "sizeof(uint4) == 16 && alignof(uint4) == 16", "alignof(uchar4) == 4 && alignof(short4) == 8",
               "make_int3(1, 2, 3).z == 3", "blockDim.x == 1 && gridDim.y == 1 && blockIdx.z == 0 && warpSize == 32"}),
      allHold({"roundf(2.5f) == 3 && rintf(2.5f) == 2", "fmodf(-7, 4) == -3", "rsqrtf(4) == 0.5f", "fminf(nan, 2) == 2",
               "isnan(nan) && !isinf(nan)", "__saturatef(nan) == 0 && __saturatef(3) == 1",
               "frexpf(12, &e) == 0.75f && e == 4", "modff(-2.5f, &f) == -0.5f && f == -2", "ldexpf(3, -1) == 1.5f",
               "fabsf(atan2f(1, -1) - 2.3561945f) < 1e-6f", "fmaf(x, x, -1) == 0x1.0008p-11f",
               "__fadd_rn(__fmul_rn(x, x), -1) == 0x1p-11f", "min(-1, 2u) == 2 && abs(-3) == 3",
               "__float2int_rn(2.5f) == 2 && __float2int_rz(1e20f) == 0x7fffffff && __float2uint_rz(-1) == 0",
               "__float_as_uint(1) == 0x3f800000"},
              "int e; float f; const float nan = __uint_as_float(0x7fc00000), x = 1 + 0x1p-12f;"),
      allHold({"__clz(0) == 32 && __clz(1) == 31", "__ffs(0) == 0 && __ffs(8) == 4", "__popc(~0u) == 32",
               "__brev(1) == 0x80000000", "__umulhi(~0u, ~0u) == 0xfffffffe && __mulhi(-1, 1) == -1",
               "__fns(0xaaaaaaaa, 3, 1) == 3", "__fns(0xaaaaaaaa, 2, 2) == 5", "__fns(0xaaaaaaaa, 2, -1) == 1",
               "__fns(0xaaaaaaaa, 2, 0) == ~0u", "__fns(6, 0, 3) == ~0u",
               "__byte_perm(0x33221100, 0x77665544, 0x0167) == 0x00116677", "__funnelshift_l(0x80000000, 1, 1) == 3"}),
      allHold(
          {"__dp4a(0x01FF0203u, 0x02020202u, 1u) == 523 && __dp4a(0x01FF0203, 0x02020202, 1) == 11",
           "narrow(1) == 0x3C00 && narrow(2049) == 0x6800 && narrow(2051) == 0x6802",
           "narrow(65519) == 0x7BFF && narrow(65520) == 0x7C00 && narrow(-0.0f) == 0x8000",
           "narrow(0x1p-25f) == 0 && narrow(0x1.8p-24f) == 2 && narrow(0x1.FFEp-15f) == 0x400",
           "cut == 0x7BFF && widened == -0x1p-24f && pair == 0x40004200"},
          R"(auto narrow = [](float x) { unsigned short h; asm("cvt.rn.f16.f32 %0, %1;" : "=h"(h) : "f"(x)); return h; };
unsigned short cut, least = 0x8001; float widened; uint pair = 0x3C004000;
asm("cvt.rz.f16.f32 %0, %1;" : "=h"(cut) : "f"(1e9f));
asm("cvt.f32.f16 %0, %1;" : "=f"(widened)
    : "h"(least));
asm volatile("add.rn.f16x2 %0, %0, %1;" : "+r"(pair) : "r"(0x3C003C00u));)"),
      inWarps(
          allHold({"__ballot_sync(~0u, lane & 1) == 0xaaaaaaaa", "__any_sync(~0u, lane == 3) && !__all_sync(~0u, lane)",
                   "__shfl_sync(~0u, id, 35) == id - lane + 3", "__shfl_sync(~0u, lane, 1, 8) == (lane & ~7) + 1",
                   "__shfl_up_sync(~0u, lane, 2) == (lane < 2 ? lane : lane - 2)",
                   "__shfl_down_sync(~0u, lane, 1, 4) == (lane % 4 == 3 ? lane : lane + 1)",
                   "__shfl_xor_sync(~0u, 0.5 * lane, 1) == 0.5 * (lane ^ 1)",
                   "__shfl_xor_sync(~0u, lane, 16, 16) == lane % 16",
                   "__match_any_sync(~0u, lane / 8) == 0xffu << (lane & ~7)",
                   "__match_all_sync(~0u, 7, &same) == ~0u && same", "__match_all_sync(~0u, lane, &same) == 0 && !same",
                   "__ballot_sync(lane < 8 ? 0xff : ~0xffu, 1) == (lane < 8 ? 0xff : ~0xffu)",
                   "__syncthreads_count(id < 5) == 5 && __syncthreads_or(id == 9) && !__syncthreads_and(id)"},
                  "const uint lane = id % 32; int same; __syncwarp();"),
          64),
      {.body =
           "__shared__ Pair s[2]; Pair p = {{{1, 2}, {3, 4}}, 5}; s[1] = p; p = {}; s[0] = p; *(Pair*)out = s[in[1]];",
       .expected = {1, 2, 3, 4, 5},
       .declarations = "struct Pair { uint2 a[2]; uint b; };"},
      {.body = "if (id == 1) return; out[id] = __ballot_sync(~0u, 1);", .expected = {0xd, 0, 0xd, 0xd}, .threads = 4},
      {.body = "if (id) out[1] = __shfl_sync(3, 5, 0); else out[0] = __shfl_sync(3, 6, 1);",
       .expected = {5, 6},
       .threads = 2},
      {.body = "atomicAdd(out, 2); atomicMin((int*)out + 1, -int(id)); atomicOr(out + 2, 1u << id % 32); atomicInc(out "
               "+ 3, 9);"
               "for (uint seen = 0, old; (old = atomicCAS(out + 4, seen, seen + 1)) != seen;) seen = old;",
       .expected = {256, static_cast<uint32_t>(-63), ~0U, 8, 128},
       .threads = 64,
       .groups = 2},
      {.body = "tile[id] = table[id]; __syncthreads(); out[id] = min(make_uint2(tile[2 - id], 0), make_uint2(9, 9)).x;",
       .expected = {9, 8, 7},
       .declarations =
           "__shared__ uint tile[3];\n__constant__ const uint table[3] = {7, 8, 10};\n"
           "__device__ inline uint2 min(uint2 a, uint2 b) { return make_uint2(min(a.x, b.x), min(a.y, b.y)); }",
       .threads = 3},
  };
}

TEST(CudaSimulator, GivesKnownValues) { checkKernels(run::Executor::CudaSim, validKernels()); }

TEST(CudaGpu, GivesKnownValues) { checkKernels(run::Executor::Cuda, validKernels()); }

TEST(Nvrtc, AcceptsWhatTheSimulatorAccepts) {
  const run::Job job;
  for (const KernelCase& kernelCase : validKernels()) {
    const run::NvrtcResult result = run::compileWithNvrtc(cudaKernel(kernelCase, job).code);
    if (result.status == run::Status::Unavailable) GTEST_SKIP() << result.log;
    EXPECT_EQ(result.status, run::Status::Ran) << result.log;
    EXPECT_TRUE(result.binary.starts_with("\177ELF"));
  }
}

TEST(Nvrtc, ReportsErrorsAndWarnings) {
  const run::NvrtcResult clean = run::compileWithNvrtc("__global__ void k() {}");
  if (clean.status == run::Status::Unavailable) GTEST_SKIP() << clean.log;
  EXPECT_EQ(clean.log, "");
  const run::NvrtcResult warned = run::compileWithNvrtc("__global__ void k() { int unused; }");
  EXPECT_EQ(warned.status, run::Status::Ran);
  EXPECT_PRED_FORMAT2(testing::IsSubstring, "warning", warned.log);
  const run::NvrtcResult refused = run::compileWithNvrtc("__global__ void k() { __reduce_add_sync(1, 1); }");
  EXPECT_EQ(refused.status, run::Status::Failed);
  EXPECT_PRED_FORMAT2(testing::IsSubstring, "__reduce_add_sync", refused.log);
}

TEST(CudaSimulator, NamesTheCallThatBreaksAWarpRule) {
  const auto broken = [](const char* body, const char* fault) {
    return KernelCase{.body = body, .fault = fault, .threads = 4};
  };
  checkKernels(
      run::Executor::CudaSim,
      {
          broken("__ballot_sync(7, 1);",
                 "__ballot_sync was called by lane 3, which is outside its own mask 0x00000007"),
          broken("if (id < 2) __shfl_sync(3, id, 2);", "__shfl_sync reads from an absent lane"),
          broken("__shfl_down_sync(~0u, id, 1);", "thread 3,0,0: __shfl_down_sync reads from an absent lane"),
          broken("__any_sync(id ? 14 | id : 15, 1);", "the masks of __any_sync disagree"),
          broken(
              "if (id) __ballot_sync(15, 1);\n__syncthreads();",
              "deadlock: __ballot_sync with mask 0x0000000f waits for lane 0, which waits at __syncthreads on line 5"),
          broken("if (id) __any_sync(15, 1); else __all_sync(15, 1);", "deadlock"),
          broken("\n__shfl_sync(15, id, 0, 3);", "line 5: __shfl_sync(15, id, 0, 3);"),
          broken("make_float2(1, 2) + make_float2(1, 2);", "invalid operands"),
          broken("abs(id);", "ambiguous"),
          broken(R"(float x; asm("cvt.f32.f16 %0, %1;" : "=f"(x) : "h"(id));)", "does not match its constraint"),
          broken(R"(asm("sin.f16 %0, %0;" : "+r"(id));)", "sin_f16"),
          broken("surf1Dread<float3>(0, 0);", "1, 2, 4, 8 or 16 bytes"),
      });
}

TEST(CudaSimulator, TheSeedChoosesTheArchitecture) {
  const std::string reduce = "out[0] = __reduce_add_sync(15, id); out[1] = __reduce_min_sync(15, -int(id));";
  checkKernels(run::Executor::CudaSim,
               {
                   {.body = "out[0] = __CUDA_ARCH__;", .expected = {750}, .seed = 1},
                   {.body = "out[0] = __CUDA_ARCH__;", .expected = {900}, .seed = 2},
                   {.body = reduce, .fault = "needs_sm_80", .threads = 4, .seed = 1},
                   {.body = reduce, .expected = {6, static_cast<uint32_t>(-3)}, .threads = 4, .seed = 2},
               });
}

TEST(CudaSimulator, ActiveMaskDependsOnTheSeedAlone) {
  const auto seeded = [](uint64_t seed) {
    return KernelCase{.body = "out[id] = __activemask();", .threads = 32, .seed = seed};
  };
  const auto outcomes = outcomesOf(run::Executor::CudaSim, {seeded(1), seeded(3), seeded(1)});
  if (outcomes[0].status == run::Status::Unavailable) GTEST_SKIP() << outcomes[0].message;
  const KernelWords masks = outputOf(outcomes[0]);
  EXPECT_EQ(masks, outputOf(outcomes[2]));
  EXPECT_NE(masks, outputOf(outcomes[1]));
  for (uint32_t lane = 0; lane < 32; ++lane) {
    EXPECT_TRUE(masks[lane] >> lane & 1);
    EXPECT_NE(masks[lane], ~0U);
  }
}

/// Stores a filtered texel of an image of two texels, 0 and 1, in another image.
Check filterCheck(uint64_t seed, const std::string& from = "", const std::string& to = "") {
  Check check{jobFromText("a.comp", R"(#version 450
layout(binding = 0) uniform sampler2D from;
layout(binding = 1, rg32f) uniform writeonly image2D to;
void main() { imageStore(to, ivec2(1, 0), textureLod(from, vec2(0.3, 0.5), 0)); })",
                          {{0, bitsOf(1.0F)}, Words(4)})};
  check.job.images = {{{0, 0}, {"r32f", {2, 1, 1}}}, {{0, 1}, {"rg32f", {2, 1, 1}}}};
  check.job.seed = seed;
  check.job.editCode = [=](std::string code) { return code.replace(code.find(from), from.size(), to); };
  return check;
}

TEST(CudaSimulator, KeepsToTheRulesOfTexturesAndSurfaces) {
  const std::vector<Check> checks = {
      filterCheck(1),
      filterCheck(2),
      filterCheck(1, "t.channels > 1 ? v.y : 0", "v.y"),
      filterCheck(1, "p.x * sizeof(T)", "p.x"),
      filterCheck(1, "sizeof(T), p.y", "sizeof(T), p.y + 1"),
      filterCheck(1, "tex2DLod<T>(object, p[0],", "tex3DLod<T>(object, 0, p[0],"),
      filterCheck(1, "tex2DLod<T>(object, p[0], p[1], level)", "{float(tex2DLod<int>(object, p[0], p[1], level))}"),
  };
  const std::vector<run::Outcome> outcomes = runChecks(run::Executor::CudaSim, checks);
  if (outcomes[0].status == run::Status::Unavailable) GTEST_SKIP() << outcomes[0].message;
  const auto stored = [&](size_t check, size_t word) {
    return floatOf(toWords(outcomes[check].buffers.at({0, 1}))[word]);
  };
  EXPECT_NEAR(stored(0, 2), 0.1, 1e-6);
  EXPECT_EQ(stored(0, 3), 0);
  EXPECT_EQ(stored(1, 2), 26.0F / 256);
  EXPECT_NE(stored(2, 3), 0);
  const std::array faults = {"misaligned x", "out of range, which traps", "another kind of array",
                             "another kind of number"};
  for (size_t i = 0; i < faults.size(); ++i)
    EXPECT_PRED_FORMAT2(testing::IsSubstring, faults[i], outcomes[3 + i].message);
}

/// Has every kind of argument. cuda_mock_driver.c does the same by hand.
Check mockedCheck() {
  Check check{jobFromText("a.comp", R"(#version 460
#extension GL_EXT_buffer_reference : require
layout(binding = 0) uniform textureCube cubes[2];
layout(binding = 1) uniform sampler how;
layout(binding = 2, rgba8) uniform writeonly image2DArray layers;
layout(binding = 3, r32ui) uniform uimage2D counters;
layout(binding = 4) buffer Row { uint word; } rows[2];
layout(buffer_reference) buffer Far { uint word; };
layout(push_constant) uniform Push { Far far; };
void main() {
  imageStore(layers, ivec3(0, 0, 1), vec4(textureLod(samplerCube(cubes[1], how), vec3(0, 0, -1), 1).x, 0, 0, 0));
  imageAtomicAdd(counters, ivec2(1, 0), 1);
  rows[1].word = far.word;
})",
                          {{}, {}, Words(4), {5, 6}, {0}})};
  run::Job& job = check.job;
  job.buffers.erase({0, 1});
  job.buffers[{0, 0}] = job.buffers[{0, 0, 1}] = toBytes(Words(30));
  job.buffers[{0, 0, 1}][size_t{4} * 29] = 0xFF, job.buffers[{0, 0, 1}][size_t{4} * 29 + 1] = 3;
  job.images[{0, 0}] = job.images[{0, 0, 1}] = {"rgb10_a2", {2, 2, 1}, 6, 2};
  job.images[{0, 2}] = {"rgba8", {2, 1, 1}, 2};
  job.images[{0, 3}] = {"r32ui", {2, 1, 1}};
  job.samplers[{0, 1}].address = run::AddressMode::Mirror;
  job.buffers[{0, 4, 1}] = toBytes({0});
  job.buffers[{0, 9}] = toBytes({1, 42});
  job.repeats = 3;
  job.pushConstants.resize(8);
  job.addresses = {{.target = {0, 9}, .targetOffset = 4}};
  check.outputs = {{2, Expected({0, 0, 0xFF, 0})}, {3, Expected({5, 7})}, {4, Expected({0})}};
  check.elementOutputs[{0, 4, 1}] = Expected({42});
  return check;
}

TEST(CudaGpu, PassesImagesTablesAndAddressesToAMockDriver) {
  const std::vector<Check> checks(2, mockedCheck());
  expectPasses(run::Executor::CudaSim, checks);
  const auto clang = run::findProgram("clang");
  const auto nvcc = run::findProgram("nvcc");
  if (!clang || !nvcc) GTEST_SKIP() << "the mock driver needs clang and the CUDA toolkit's cuda.h";
  const run::TemporaryFolder folder;
  const std::filesystem::path library = folder.path() / "libcuda.so.1";
  const run::ProgramResult built =
      run::runProgram({*clang, "-shared", "-fPIC", "-Wl,-soname,libcuda.so.1", "-I", nvcc->parent_path() / "../include",
                       "-o", library, sourcePath("tests/run/cuda_mock_driver.c")});
  ASSERT_TRUE(built.ok()) << built.output;

  // Once it is loaded, its name no longer finds the real driver, so only a child loads it.
  const run::Outcome last = run::runIsolated(1, [&](size_t) {
    if (dlopen(library.c_str(), RTLD_NOW) == nullptr) return run::Outcome{run::Status::Failed, dlerror()};
    return runChecks(run::Executor::Cuda, checks).back();
  })[0];
  if (last.status == run::Status::Unavailable) GTEST_SKIP() << last.message;
  EXPECT_EQ(checks[0].faultIn(last), "");
  EXPECT_NEAR(last.statistics.seconds.value_or(0), 0.002, 1e-9);
  EXPECT_EQ(last.printed, "2x2x6, 2 levels, 4 channels of 10 bits; address mode 1");
}

}  // namespace
}  // namespace shadeport::test
