#include "execution/images/probes.h"

namespace shadeport::test::images {
namespace {

Check glslSampling() {
  return probing("sampling.comp",
                 {{"sampler1D line", kLine},
                  {"sampler1DArray lines", kLines},
                  {"sampler2D square", kSquare, {kTrilinear}},
                  {"sampler2DArray sheets", kSheets},
                  {"sampler3D volume", kVolume},
                  {"samplerCube cube", kCube},
                  {"samplerCubeArray cubes", kCubes},
                  {"usampler2D counts", kCounts, {kNearest}}},
                 {{"textureLod(line, 0.5, 0)", {1.5, 0, 0, 1}},
                  {"textureLodOffset(line, 0.375, 0, 2).x", {3}},
                  {"textureLod(lines, vec2(0.625, 1.6), 0).x", {202}},
                  {"textureLod(square, vec2(0.375, 0.625), 0)", {21, 10021, 20021, 30021}},
                  {"texture(square, vec2(0.5, 0.25)).x", {6.5}},
                  {"textureLod(square, vec2(0.75, 0.25), 1).x", {1001}},
                  {"textureLod(square, vec2(0.5), 0.5).x", {511}},
                  {"textureLodOffset(square, vec2(0.375, 0.625), 0, ivec2(1, -2)).x", {2}},
                  {"textureProjLod(square, vec3(0.75, 1.25, 2), 0).x", {21}},
                  {"textureGrad(square, vec2(0.75, 0.25), vec2(0.5, 0), vec2(0, 0.25)).x", {1001}},
                  {"textureGradOffset(square, vec2(0.75, 0.25), vec2(0), vec2(0, 0.5), ivec2(-1, 1)).x", {1010}},
                  {"textureGather(square, vec2(0.5, 0.25))", {11, 12, 2, 1}},
                  {"textureGather(square, vec2(0.5, 0.25), 2)", {20011, 20012, 20002, 20001}},
                  {"textureGatherOffset(square, vec2(0.5, 0.25), ivec2(1, 2))", {32, 33, 23, 22}},
                  {"textureGatherOffset(square, vec2(0.5, 0.25), ivec2(zero - 1, 1), 1).x", {10020}},
                  {"textureGatherOffsets(square, vec2(0.5, 0.25), "
                   "ivec2[](ivec2(0), ivec2(1, 0), ivec2(0, 2), ivec2(-1, 1)))",
                   {1, 2, 21, 10}},
                  {"textureLod(sheets, vec3(0.625, 0.75, 1.4), 0)", {112, 10112, 0, 1}},
                  {"textureLod(sheets, vec3(0.75, 0.5, 7), 1).x", {1201}},
                  {"textureLod(sheets, vec3(0.125, 0.75, zero - 2), 0).x", {10}},
                  {"textureGrad(sheets, vec3(0.75, 0.5, 1), vec2(0.5, 0), vec2(0)).x", {1101}},
                  {"textureGather(sheets, vec3(0.5, 0.5, 2), 1)", {10211, 10212, 10202, 10201}},
                  {"textureLod(volume, vec3(0.375, 0.75, 0.5), 0).x", {161}},
                  {"textureLodOffset(volume, vec3(0.375, 0.75, 0.125), 0, ivec3(1, -1, 3)).x", {302}},
                  {"textureGrad(volume, vec3(0.25, 0.5, 0.75), vec3(0), vec3(0, 0, 0.5)).x", {1100}},
                  {"textureLod(cube, vec3(1, -0.25, -0.75), 0).x", {23}},
                  {"textureLod(cube, vec3(-0.5, -2, 0.5), 0).x", {311}},
                  {"textureLod(cube, vec3(0.25, 0.75, -1), 0).x", {501}},
                  {"textureGrad(cube, vec3(0.5, 0.5, 1), vec3(1, 0, 0), vec3(0, 1, 0)).x", {1401}},
                  {"textureGather(cube, vec3(0, 0, 1))", {421, 422, 412, 411}},
                  {"textureLod(cubes, vec4(-0.25, -1, 0.25, 1), 0).x", {911}},
                  {"textureGather(cubes, vec4(0, 1, 0, 1))", {821, 822, 812, 811}},
                  {"textureLod(counts, vec2(0.6, 0.9), 0)", {32, 0, 0, 1}},
                  {"textureGather(counts, vec2(0.5, 0.25))", {11, 12, 2, 1}},
                  {"textureSize(cube, 1)", {2, 2}},
                  {"textureSize(cubes, 0)", {4, 4, 2}},
                  {"textureQueryLevels(cubes)", {2}}});
}

Check glslFetching() {
  return probing("fetching.comp",
                 {{"sampler1D line", kLine},
                  {"sampler1DArray lines", kLines},
                  {"texture2D square", kSquare},
                  {"sampler2DArray sheets", kSheets},
                  {"texture3D volume", kVolume},
                  {"samplerBuffer list", {"rg32f", {5, 1, 1}}},
                  {"utextureBuffer numbers", {"r16ui", {6, 1, 1}}},
                  {"sampler2DMS samples", kSamples},
                  {"itexture2DMSArray sampleSheets", kSampleSheets}},
                 {{"texelFetch(line, 3, 0).x", {3}},
                  {"texelFetch(lines, ivec2(1, 2), 0).x", {201}},
                  {"texelFetch(square, ivec2(1, 0), zero + 1)", {1001, 11001, 21001, 31001}},
                  {"texelFetchOffset(square, ivec2(1, 3), 0, ivec2(2, -1)).x", {23}},
                  {"texelFetch(sheets, ivec3(1, 0, 2), 1)", {1201, 11201, 0, 1}},
                  {"texelFetchOffset(sheets, ivec3(1, 0, 2), 0, ivec2(1)).x", {212}},
                  {"texelFetch(volume, ivec3(3, 1, 2), 0).x", {213}},
                  {"texelFetch(list, 4)", {4, 10004, 0, 1}},
                  {"texelFetch(numbers, 5)", {5, 0, 0, 1}},
                  {"texelFetch(samples, ivec2(2, 1), 3)", {312, 10312, 0, 1}},
                  {"texelFetch(sampleSheets, ivec3(1, 0, 1), zero + 2).x", {601}},
                  {"vec3(textureSize(line, 0), textureSize(lines, 0))", {4, 4, 3}},
                  {"vec3(textureSize(square, zero + 1), textureQueryLevels(square))", {2, 2, 3}},
                  {"textureSize(sheets, 1)", {2, 1, 3}},
                  {"textureSize(volume, 1)", {2, 1, 2}},
                  {"vec2(textureSize(list), textureSize(numbers))", {5, 6}},
                  {"vec3(textureSize(samples), textureSamples(samples))", {3, 2, 4}},
                  {"vec4(textureSize(sampleSheets), textureSamples(sampleSheets))", {3, 2, 2, 4}}});
}

Check glslComparing() {
  return probing(
      "comparing.comp",
      {{"sampler2DShadow flat2d", kDepths, {kLess}},
       {"sampler2DArrayShadow sheets", {"depth32f", {4, 4, 1}, 2}, {{.comparison = run::Comparison::GreaterEqual}}},
       {"samplerCubeShadow cube", {"depth32f", {4, 4, 1}, 6}, {kLess}},
       {"samplerCubeArrayShadow cubes", {"depth32f", {4, 4, 1}, 12}, {kLess}},
       {"texture2D plain", kDepths},
       {"samplerShadow less", {}, {kLess}}},
      {{"textureLod(flat2d, vec3(0.5, 0.25, 1.5 / 2048), 0)", {0.75}},
       {"textureLodOffset(flat2d, vec3(0.5, 0.25, 21.5 / 2048), 0, ivec2(0, 1))", {0.25}},
       {"textureLod(flat2d, vec3(0.5, 0.5, 1005.0 / 2048), 1)", {0.5}},
       {"textureProjLod(flat2d, vec4(1, 0.5, 3.0 / 2048, 2), 0)", {0.75}},
       {"textureGrad(flat2d, vec3(0.5, 0.5, 1005.0 / 2048), vec2(0.5, 0), vec2(0))", {0.5}},
       {"textureGather(flat2d, vec2(0.5, 0.25), 1.5 / 2048)", {1, 1, 1, 0}},
       {"textureGatherOffset(flat2d, vec2(0.5, 0.25), 21.5 / 2048, ivec2(0, 1))", {0, 1, 0, 0}},
       {"texture(sheets, vec4(0.5, 0.25, 1, 111.0 / 2048))", {0.75}},
       {"textureGather(sheets, vec3(0.5, 0.25, 1), 102.0 / 2048)", {0, 0, 1, 1}},
       {"texture(cube, vec4(0, 0, 1, 421.5 / 2048))", {0.25}},
       {"textureGather(cube, vec3(0, 0, 1), 411.5 / 2048)", {1, 1, 1, 0}},
       {"texture(cubes, vec4(0, 1, 0, 1), 815.0 / 2048)", {0.5}},
       {"textureLod(sampler2DShadow(plain, less), vec3(0.5, 0.25, 5.0 / 2048), 0)", {0.5}},
       {"texelFetch(plain, ivec2(1, 2), 0).x * 2048", {21}},
       {"textureSize(flat2d, 1)", {2, 2}}});
}

Check glslStorage() {
  const auto changing = [](size_t word, float value) { return std::map<size_t, uint32_t>{{word, bitsOf(value)}}; };
  return probing("storage.comp",
                 {{"layout(r32f) image1D line", kLine, {}, 1, changing(1, 3)},
                  {"layout(r32f) image1DArray lines", kLines, {}, 1, changing(6, 201)},
                  {"layout(r32f) coherent image2D tile", kTile, {}, 1, changing(9, 7)},
                  {"layout(r32i) iimage2DArray sheets", {"r32i", {4, 2, 1}, 3}, {}, 1, {{21, -112}}},
                  {"layout(r32f) image3D volume", {"r32f", {4, 2, 3}}, {}, 1, changing(14, 213)},
                  {"layout(r32f) imageCube cube", {"r32f", {2, 2, 1}, 6}, {}, 1, changing(13, 510)},
                  {"layout(r32f) writeonly imageCubeArray cubes", {"r32f", {2, 2, 1}, 12}, {}, 1, changing(30, 5)},
                  {"layout(r32ui) uimageBuffer list", {"r32ui", {5, 1, 1}}, {}, 1, {{0, 4}}},
                  {"layout(rgba32f) readonly image2D colours", {"rgba32f", {3, 2, 1}}},
                  {"writeonly image2D unformatted", {"rg16f", {2, 1, 1}}, {}, 1, {{1, 0xC0003C00}}}},
                 {{"imageStore(line, 1, imageLoad(line, 3))"},
                  {"imageStore(lines, ivec2(2, 1), imageLoad(lines, ivec2(1, 2)))"},
                  {"vec4 before = imageLoad(tile, ivec2(1, 2)); imageStore(tile, ivec2(1, 2), vec4(7))"},
                  {"vec2(before.x, imageLoad(tile, ivec2(zero + 1, 2)).x)", {21, 7}},
                  {"imageStore(sheets, ivec3(1, 1, 2), -imageLoad(sheets, ivec3(2, 1, 1)))"},
                  {"imageStore(volume, ivec3(2, 1, 1), imageLoad(volume, ivec3(3, 1, 2)))"},
                  {"imageStore(cube, ivec3(1, 0, 3), imageLoad(cube, ivec3(0, 1, 5)))"},
                  {"imageStore(cubes, ivec3(0, 1, 7), vec4(5))"},
                  {"imageStore(list, 0, imageLoad(list, 4))"},
                  {"imageStore(unformatted, ivec2(1, 0), vec4(1, -2, 3, 4))"},
                  {"imageLoad(colours, ivec2(2, 1))", {12, 10012, 20012, 30012}},
                  {"imageLoad(tile, ivec2(3, 0))", {3, 0, 0, 1}},
                  {"vec4(imageSize(line), imageSize(lines), imageSize(list))", {4, 4, 3, 5}},
                  {"vec4(imageSize(colours), imageSize(cube))", {3, 2, 2, 2}},
                  {"imageSize(sheets)", {4, 2, 3}},
                  {"imageSize(volume)", {4, 2, 3}},
                  {"imageSize(cubes)", {2, 2, 2}}});
}

Check glslAtomics() {
  return probing("atomics.comp",
                 {{"layout(r32ui) uimage2D counts", kCounts, {}, 1, {{1, 6}, {4, 2}, {5, 15}, {6, 9}, {8, 77}, {9, 1}}},
                  {"layout(r32i) iimage3D volume", {"r32i", {2, 2, 2}}, {}, 1, {{7, -5}}},
                  {"layout(r32ui) uimage2DArray sheets", {"r32ui", {2, 2, 1}, 2}, {}, 1, {{6, UINT32_MAX}}},
                  {"layout(r32i) iimageBuffer list", {"r32i", {4, 1, 1}}, {}, 1, {{3, -1}}}},
                 {{"imageAtomicAdd(counts, ivec2(1, 0), 5u)", {1}},
                  {"imageAtomicAnd(counts, ivec2(0, 1), 6u)", {10}},
                  {"imageAtomicOr(counts, ivec2(1, 1), 6u)", {11}},
                  {"imageAtomicXor(counts, ivec2(2, 1), 5u)", {12}},
                  {"imageAtomicExchange(counts, ivec2(0, 2), 77u)", {20}},
                  {"imageAtomicCompSwap(counts, ivec2(1, 2), 21u, 1u)", {21}},
                  {"imageAtomicCompSwap(counts, ivec2(2, 2), 21u, 1u)", {22}},
                  {"imageAtomicMin(counts, ivec2(3, 3), 0xFFFFFFFFu)", {33}},
                  {"imageAtomicMin(volume, ivec3(1), -5)", {111}},
                  {"imageAtomicMax(volume, ivec3(1, 0, 1), -5)", {101}},
                  {"imageAtomicMax(sheets, ivec3(0, 1, 1), 0xFFFFFFFFu)", {110}},
                  {"imageAtomicAdd(list, 3, -4)", {3}},
                  {"imageLoad(counts, ivec2(1, 0)).x", {6}}});
}

Check glslHandles() {
  return probing("handles.comp",
                 {{"texture2D tiles[3]", kTile, {}, 3},
                  {"sampler samplers[2]", {}, {kNearest, kRepeating}},
                  {"sampler2D pairs[2]", kTile, {kRepeating, kNearest}, 2},
                  {"layout(r32ui) uimage2D targets[2]", kCounts, {}, 2, {{2, 33}}},
                  {"samplerBuffer lists[2]", kLine, {}, 2},
                  {"sampler2D single", kTile}},
                 {{"textureLod(sampler2D(tiles[2], samplers[0]), vec2(1.125, 0.3), 0).x", {10013}},
                  {"textureLod(sampler2D(tiles[zero + 1], samplers[zero + 1]), vec2(1.125, 0.375), 0).x", {5010}},
                  {"apart(tiles[0], samplers[1])", {11}},
                  {"apart(tiles[zero + 2], samplers[zero])", {10013}},
                  {"vec3(twice(pairs[zero]), twice(pairs[1]), twice(single))", {22, 10026, 26}},
                  {"ofArray(pairs, zero + 1)", {5013}},
                  {"imageStore(targets[zero + 1], ivec2(2, 0), imageLoad(targets[zero], ivec2(3)))"},
                  {"texelFetch(lists[nonuniformEXT(zero + 1)], 2).x", {5002}},
                  {"textureSize(tiles[zero + 1], 0)", {4, 4}}},
                 R"(float paired(sampler2D image) { return textureLod(image, vec2(1.375, 0.375), 0).x; }
float twice(sampler2D image) { return paired(image) + paired(image); }
float ofArray(sampler2D images[2], int which) { return paired(images[which]); }
float apart(texture2D image, sampler how) { return textureLod(sampler2D(image, how), vec2(1.375, 0.375), 0).x; })");
}

Check glslUnbounded() {
  return probing("unbounded.comp",
                 {{"texture2D tiles[]", kTile, {}, 4},
                  {"sampler samplers[]", {}, {kNearest, kRepeating}},
                  {"sampler2D pairs[]", kTile, {kNearest, kRepeating}, 2},
                  {"layout(r32ui) writeonly uimage2D targets[]", kCounts, {}, 3, {{5, 9}}}},
                 {{"int one = nonuniformEXT(zero + 1)"},
                  {"textureLod(nonuniformEXT(sampler2D(tiles[one + 2], samplers[one])), vec2(1.375), 0).x", {15011}},
                  {"textureLod(pairs[nonuniformEXT(one)], vec2(1.375), 0).x", {5011}},
                  {"texelFetch(tiles[nonuniformEXT(one)], ivec2(2, 3), 0).x", {5032}},
                  {"imageStore(targets[nonuniformEXT(one + 1)], ivec2(1), uvec4(9))"}});
}

/// The threads of two groups contend for texels, and each picks an image and a sampler of its own.
Check manyThreads() {
  Check check{jobFromText("threads.comp", R"(#version 450
#extension GL_EXT_nonuniform_qualifier : require
layout(local_size_x = 8, local_size_y = 4) in;
layout(binding = 0) buffer Out { float results[]; };
layout(binding = 1) uniform texture2D tiles[3];
layout(binding = 2) uniform sampler samplers[2];
layout(binding = 3, r32ui) uniform uimage2D counts[2];
void main() {
  uint id = gl_LocalInvocationIndex;
  results[32 * gl_WorkGroupID.x + id] =
      textureLod(nonuniformEXT(sampler2D(tiles[id % 3], samplers[id / 3 % 2])), vec2(1.375, 0.375), 0).x;
  imageAtomicAdd(counts[nonuniformEXT(id % 2)], ivec2(id / 16, 0), id);
})")};
  check.job.groups = {2, 1, 1};
  bind(check, 1, {"", kTile, {}, 3});
  bind(check, 2, {"", {}, {kNearest, kRepeating}});
  bind(check, 3, {"", kCounts, {}, 2, {{0, 5000 + 2 * 64}, {1, 5001 + 2 * 192}}});
  Expected expected;
  for (uint32_t id = 0; id < 64; ++id) expected.near(5000 * (id % 32 % 3) + (id % 32 / 3 % 2 == 0 ? 13 : 11), 1e-6);
  return check.writes(0, expected);
}

Check writingSamples(run::Executor executor) {
  Check check = probing("samples.comp",
                        {{"layout(r32f) image2DMS samples", {"r32f", {3, 2, 1}, 1, 1, 4}, {}, 1, {{7, bitsOf(312.0F)}}},
                         {"layout(r32i) iimage2DMSArray sheets", kSampleSheets, {}, 1, {{36, -4}}}},
                        {{"imageStore(samples, ivec2(1, 0), 1, imageLoad(samples, ivec2(2, 1), 3))"},
                         {"imageStore(sheets, ivec3(0, 0, 1), 2, ivec4(-imageSamples(samples)))"},
                         {"imageSize(sheets)", {3, 2, 2}}});
  if (executor == run::Executor::Msl) check.refusal = "multisampled";
  return check;
}

}  // namespace

Checks glslChecks(run::Executor executor) {
  return {glslSampling(), glslFetching(),  glslComparing(), glslStorage(),           glslAtomics(),
          glslHandles(),  glslUnbounded(), manyThreads(),   writingSamples(executor)};
}

}  // namespace shadeport::test::images
