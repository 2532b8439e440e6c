// What Shadeport writes for hosts is compiled and run.
#include "shadeport/host_code.h"

#include "cli/command_line.h"

namespace shadeport::test {
namespace {

/// Stands in for the driver. A CUfunction is a C++ function that gets the launch.
constexpr const char* kFakeDriver = R"(#pragma once
using CUresult = int;
using CUdeviceptr = unsigned long long;
using CUstream = struct CUstream_st*;
struct Launch { unsigned groups[3], size[3]; void** arguments; CUstream stream; };
using CUfunction = int (*)(const Launch&);
inline CUresult cuLaunchKernel(CUfunction kernel, unsigned gx, unsigned gy, unsigned gz, unsigned x, unsigned y,
                               unsigned z, unsigned, CUstream stream, void** arguments, void**) {
  return kernel({{gx, gy, gz}, {x, y, z}, arguments, stream});
}
)";

class HostCode : public CommandLine {
 protected:
  /// Gives what the program printed.
  std::string buildAndRun(const std::string& file, const std::string& text) const {
    write(file, text);
    const bool isC = file.ends_with(".c");
    const run::ProgramResult built =
        run::runProgram({isC ? "cc" : "c++", isC ? "-std=c99" : "-std=gnu++17", "-Wall", "-Wextra", "-Wpedantic",
                         "-Werror", "-Wno-missing-field-initializers", "-I.", file, "-o", "host"});
    EXPECT_TRUE(built.ok()) << built.output;
    const run::ProgramResult ran = run::runProgram({"./host"});
    EXPECT_EQ(ran.exitCode, 0) << ran.output;
    return ran.output;
  }
};

TEST_F(HostCode, ArraysHoldTheOutputsBytes) {
  write("caf\xC3\xA9 */1.comp", storing("5"));
  succeeds({"a.comp", "caf\xC3\xA9 */1.comp", "-t", "spirv,msl", "-o", "out", "--embed", "all.h"});
  succeeds({"a.comp", "-spirv", "-Fh", "dxc.h", "-Vn", "g_main"});
  write("bytes.h", toCArrays({{"a b", {Target::Hlsl, "\xC3\xA9\\\"?"}}, {"a-b", {Target::Cuda, ""}}}));
  const std::string printed = buildAndRun("host.c", R"(#include <stdio.h>
#include "all.h"
#include "dxc.h"
#include "bytes.h"
int main(void) {
  const uint32_t* words = a_comp_spv;
  fwrite(words, 1, a_comp_spv_size, stdout);
  fwrite(g_main, 1, g_main_size, stdout);
  fwrite(shader_1_comp_metal, 1, shader_1_comp_metal_size, stdout);
  printf("%s%s%s", a_comp_metal, a_b, a_b_1);
})");
  EXPECT_EQ(printed, contentsOf("out/a.comp.spv") + contentsOf("out/a.comp.spv") + contentsOf("out/1.comp.metal") +
                         contentsOf("out/a.comp.metal") + "\xC3\xA9\\\"?");
}

// The host sets members by name, and the shader reads them by name.
TEST_F(HostCode, StructsPutEachMemberWhereTheShaderReadsIt) {
  write("layouts.comp", R"(#version 450
#extension GL_EXT_scalar_block_layout : require
struct Light { vec3 colour; float spread[2]; };
struct Small { vec2 v; float linux; };
layout(binding = 0, std140) uniform U { float a; vec3 b; mat3 m; layout(row_major) mat2x3 r; Light Light_[2]; float grid[2][3]; };
layout(binding = 1, std430) readonly buffer S { float count; Small smalls[2]; vec3 points[]; };
layout(binding = 2, scalar) readonly buffer T { float errno; vec3 c; Light lights[]; };
layout(binding = 3) buffer Out { float o[]; };
void main() {
  float v[] = {a, b.z, m[2][1], r[1][2], Light_[1].spread[1], grid[1][2], smalls[1].linux, points[1].y, errno, lights[1].spread[1]};
  for (int i = 0; i < v.length(); ++i) o[i] = v[i];
})");
  write("packed.hlsl", R"(struct Tail { float3 v; };
cbuffer U : register(b0) { float list[2]; float after; Tail tails[2]; float last; float2x2 m; };
struct Body { float3 at; float mass[2]; };
StructuredBuffer<Body> body : register(t1);
RWStructuredBuffer<float> o : register(u3);
[numthreads(1, 1, 1)] void main() {
  o[0] = list[1]; o[1] = after; o[2] = tails[1].v.z; o[3] = last; o[4] = m[0][1]; o[5] = body[1].mass[1];
})");
  write("wide.comp", R"(#version 450
#extension GL_EXT_scalar_block_layout : require
#extension GL_EXT_shader_explicit_arithmetic_types : require
struct Odd { double d; uint8_t b; };
layout(binding = 0, scalar) buffer W { Odd odd; u8vec3 bytes; f16vec2 h; int64_t big; Odd odds[]; };
void main() { big = 1; })");
  succeeds({"layouts.comp", "packed.hlsl", "wide.comp", "--header", "all.hpp"});
  buildAndRun("host.cpp", R"(#include <cerrno>
#include <cstdio>
#include "all.hpp"
template <typename... Parts> void save(const char* name, const Parts&... parts) {
  FILE* file = std::fopen(name, "wb");
  (std::fwrite(&parts, sizeof parts, 1, file), ...);
  std::fclose(file);
}
int main() {
  layouts_comp::U u = {};
  u.a = 1; u.b = {0, 0, 2}; u.m[2][1] = 3; u.r[2][1] = 4; u.grid[1][2] = 6;
  u.Light_1[1].spread[1] = 5;
  layouts_comp::S s = {};
  s.smalls[1].linux_1 = 7;
  layouts_comp::S::Element points[2] = {{}, {{0, 8, 0}}};
  layouts_comp::T t = {9};
  layouts_comp::T::Element lights[2] = {{}, {{}, {0, 10}}};
  static_assert(layouts_comp::S::bytes_for(2) == sizeof s + sizeof points);
  save("u.bin", u, points); save("s.bin", s, points); save("t.bin", t, lights);

  packed_hlsl::U c = {};
  c.list[1] = 1; c.after = 2; c.tails[1].v[2] = 3; c.last = 4; c.m[1][0] = 5;
  packed_hlsl::Body bodies[2] = {{}, {{}, {0, 6}}};
  save("c.bin", c, points); save("b.bin", bodies);
  static_assert(offsetof(wide_comp::W, big) % 8 == 0 && sizeof(wide_comp::W::Element) == 16);
})");
  const auto expectCounts = [&](Arguments arguments, size_t count) {
    arguments.insert(arguments.begin(), programPath("shadeport-run"));
    arguments.insert(arguments.end(), {"--on", "cuda-sim", "--out", "3=o.bin:" + std::to_string(4 * count)});
    const run::ProgramResult result = run::runProgram(arguments);
    ASSERT_TRUE(result.ok()) << result.output;
    const std::string bytes = contentsOf("o.bin");
    for (size_t i = 0; i < count; ++i)
      EXPECT_EQ(reinterpret_cast<const float*>(bytes.data())[i], i + 1) << arguments[1];
  };
  expectCounts({"layouts.comp", "--in", "0=u.bin", "--in", "1=s.bin", "--in", "2=t.bin"}, 10);
  expectCounts({"packed.hlsl", "--in", "0=c.bin", "--in", "1=b.bin"}, 6);
}

TEST_F(HostCode, TheLauncherRunsTheKernel) {
  write("cuda.h", kFakeDriver);
  write("add.comp", R"(#version 450
layout(local_size_x = 4) in;
layout(binding = 1) readonly buffer Kernel { float x[]; };
layout(binding = 0) buffer Y { float y[]; };
layout(push_constant) uniform Stream { float a; layout(offset = 12) uint first; };
void main() {
  uint i = gl_GlobalInvocationID.x;
  if (i >= first && i < x.length()) y[i] += a * x[i];
})");
  succeeds({"add.comp", "-o", "add.cu", "--header", "add.hpp", "--symbol", "game::add"});
  EXPECT_EQ(buildAndRun("host.cpp", R"(#include <cstdio>
#include <utility>
#include "add.hpp"
#define __global__
#define __device__
#define __launch_bounds__(threads)
struct { unsigned x; } blockIdx, threadIdx;
#include "add.cu"
template <typename... Parameters, std::size_t... i>
void call(void (*kernel)(Parameters...), void** arguments, std::index_sequence<i...>) {
  kernel(*static_cast<Parameters*>(arguments[i])...);
}
int onCpu(const Launch& launch) {
  for (blockIdx.x = 0; blockIdx.x < launch.groups[0]; ++blockIdx.x)
    for (threadIdx.x = 0; threadIdx.x < launch.size[0]; ++threadIdx.x)
      call(main_kernel, launch.arguments, std::make_index_sequence<4>());
  return 7;
}
int main() {
  const float x[6] = {1, 2, 3, 4, 5, 6};
  float y[8] = {};
  game::add::Stream constants = {10};
  constants.first = 1;
  const int status = game::add::launch(CUfunction(onCpu), {2}, reinterpret_cast<CUdeviceptr>(y), x, constants, sizeof x);
  std::printf("%s %d:", game::add::cuda::kFunction, status);
  for (float each : y) std::printf(" %g", each);
})"),
            "main_kernel 7: 0 20 30 40 50 60 0 0");
}

TEST_F(HostCode, TheLauncherPassesEveryKindOfParameter) {
  write("cuda.h", kFakeDriver);
  const std::vector<Member> fields = {{"handle", "uint64_t", 0, 8}, {"width", "uint", 8, 4}};
  Reflection reflection{.target = Target::Cuda, .entry = "main", .function = "a\"\\\n", .workgroupSize = {8, 4, 2}};
  reflection.resources = {{.name = "data", .members = {{"x", "float", 0, 0, {0}, {4}}}}};
  reflection.pushConstants = {"push", 4, {{"n", "uint", 0, 4}}};
  reflection.specConstants = {{.id = 3, .macro = "WIDTH"}};
  reflection.workgroupSizeIds[0] = 3;
  for (int kind = 0; kind <= static_cast<int>(ParameterKind::WorkCount); ++kind) {
    reflection.parameters.push_back(
        {.kind = static_cast<ParameterKind>(kind), .name = "int */", .size = 16, .members = fields});
  }
  write("one.hpp", toHostHeader({{"one", {reflection}}}));
  write("two.hpp", toHostHeader({{"two", {reflection}}}));
  EXPECT_EQ(buildAndRun("host.cpp", R"(#include <cstdio>
#include "one.hpp"
#include "two.hpp"
int show(const Launch& launch) {
  for (void** at = launch.arguments; *at; ++at) std::printf("%u ", *static_cast<unsigned*>(*at));
  return std::printf("in %u x %u of %s", launch.groups[1], launch.size[0], two::cuda::kFunction);
}
int main() {
  const shadeport_host::Texture texture = {5};
  static_assert(sizeof texture == 16 && sizeof(one::Push) == 16 && two::kGroupSize.z == 2);
  one::launch(CUfunction(show), {1, 9}, 1ULL, {2}, 3, {4}, texture, {6}, {7}, 8ULL, 9ULL, 10ULL, 11ULL, 12ULL, 13ULL,
              14ULL, 15ULL, 16ULL, 17, nullptr, {32});
})"),
            "1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16 17 in 9 x 32 of a\"\\\n");
}

TEST_F(HostCode, NvccFindsTheLauncherAndTheKernelAlike) {
  const auto nvcc = run::findProgram("nvcc");
  if (!nvcc) GTEST_SKIP() << "nvcc is not on the PATH";
  write("all.comp", R"(#version 450
#extension GL_EXT_nonuniform_qualifier : require
layout(binding = 0) uniform sampler2D photo;
layout(binding = 1, rgba8) uniform image2D canvas;
layout(binding = 2) uniform texture2D heap[];
layout(binding = 3) buffer B { vec4 v[]; } many[2];
layout(binding = 4) buffer One { vec4 one[]; };
layout(push_constant) uniform P { vec4 tint; int which; };
void main() {
  imageStore(canvas, ivec2(one.length()), tint * textureLod(photo, vec2(0.5), 0) + many[which].v[0]);
})");
  succeeds({"all.comp", "-o", "all.cu", "--header", "all.hpp"});
  write("host.cu", R"(#include "all.hpp"
#include "all.cu"
template <typename... Taken, typename Result, typename... Given>
constexpr bool match(void (*)(Taken...), Result (*)(CUfunction, shadeport_host::Size, Given...)) {
  constexpr std::size_t taken[] = {sizeof(Taken)..., sizeof(CUstream)}, given[] = {sizeof(Given)...};
  for (std::size_t i = 0; i < sizeof...(Given); ++i) if (taken[i] != given[i]) return false;
  return sizeof taken == sizeof given;
}
static_assert(match(main_kernel, all_comp::launch<CUfunction>));
auto byRuntime = &all_comp::launch<decltype(&main_kernel)>;
)");
  const run::ProgramResult result = run::runProgram({*nvcc, "-std=c++17", "-ptx", "host.cu"});
  EXPECT_TRUE(result.ok()) << result.output;
}

}  // namespace
}  // namespace shadeport::test
