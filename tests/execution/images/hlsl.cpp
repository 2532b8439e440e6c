#include "execution/images/probes.h"

namespace shadeport::test::images {
namespace {

Check wideTexels(run::Executor executor) {
  Check check = probing("wide.hlsl", {{"RWTexture2D<uint64_t> wide", {"r64ui", {2, 2, 1}}, {}, 1, {{3, 7}, {7, 11}}}},
                        {{"uint64_t old; InterlockedAdd(wide[uint2(1, 0)], uint64_t(7) << 32, old)"},
                         {"wide[uint2(1, 1)] |= wide[uint2(1, 1)] << 32"},
                         {"old", {1}}});
  if (executor == run::Executor::Msl) check.refusal = "64-bit";
  return check;
}

Check hlslSampling() {
  return probing(
      "sampling.hlsl",
      {{"Texture1D<float> row", kLine},
       {"Texture2D<float4> square", kSquare},
       {"Texture2DArray<float2> sheets", kSheets},
       {"Texture3D<float> volume", kVolume},
       {"TextureCube<float> cube", kCube},
       {"TextureCubeArray<float> cubes", kCubes},
       {"Texture2D<float> depths", kDepths},
       {"Texture2DMS<float2> samples", kSamples},
       {"Buffer<uint2> list", {"rg32ui", {5, 1, 1}}},
       {"Texture2D<float> tiles[2]", kTile, {}, 2},
       {"SamplerState smooth", {}, {kTrilinear}},
       {"SamplerState tiling", {}, {kRepeating}},
       {"SamplerComparisonState less", {}, {kLess}}},
      {{"row.SampleLevel(smooth, 0.5, 0)", {1.5}},
       {"square.SampleLevel(smooth, float2(1.375, 0.625), 0)", {23, 10023, 20023, 30023}},
       {"square.SampleLevel(tiling, float2(1.375, 0.625), 0, int2(1, -2)).x", {2}},
       {"square.SampleGrad(smooth, float2(0.75, 0.25), float2(0.5, 0), float2(0, 0.25)).x", {1001}},
       {"square.GatherGreen(smooth, float2(0.5, 0.25), int2(1, 2))", {10032, 10033, 10023, 10022}},
       {"square.GatherRed(smooth, float2(0.5, 0.25), int2(0, 0), int2(1, 0), int2(0, 2), int2(-1, 1))",
        {11, 13, 22, 10}},
       {"square.Load(int3(1, 0, 1)).y + square[uint2(3, 2)].x + square.mips[2][uint2(0, 0)].x", {13024}},
       {"sheets.SampleLevel(smooth, float3(0.625, 0.75, 1), 0)", {112, 10112}},
       {"volume.Load(int4(3, 1, 2, 0), int3(-1, 0, 1))", {312}},
       {"cube.SampleLevel(smooth, float3(0.5, 0.5, 1), 1)", {1401}},
       {"cubes.Gather(smooth, float4(0, 1, 0, 1))", {821, 822, 812, 811}},
       {"depths.SampleCmpLevelZero(less, float2(0.5, 0.25), 1.5 / 2048)", {0.75}},
       {"depths.GatherCmp(less, float2(0.5, 0.25), 1.5 / 2048)", {1, 1, 1, 0}},
       {"depths.SampleLevel(smooth, float2(0.375, 0.625), 0) * 2048", {21}},
       {"samples.Load(int2(2, 1), 3)", {312, 10312}},
       {"list[4]", {4, 10004}},
       {"float2(look(tiles[zero + 1], tiling), look(tiles[NonUniformResourceIndex(zero)], smooth))", {5011, 13}},
       {"uint4 size; sheets.GetDimensions(1, size.x, size.y, size.z, size.w)"},
       {"size", {2, 1, 3, 2}},
       {"samples.GetDimensions(size.x, size.y, size.z); list.GetDimensions(size.w)"},
       {"size", {3, 2, 4, 5}}},
      "float look(Texture2D<float> image, SamplerState how) {"
      "  return image.SampleLevel(how, float2(1.375, 0.375), 0); }");
}

Check hlslStorage() {
  return probing("storage.hlsl",
                 {{"RWTexture2D<float> tile", kTile, {}, 1, {{9, bitsOf(23.5F)}, {15, bitsOf(66.0F)}}},
                  {"RWTexture2D<uint> counts", kCounts, {}, 1, {{1, 6}, {9, 1}}},
                  {"RWTexture3D<float2> volume", {"rg32f", {2, 2, 2}}, {}, 1, {{14, bitsOf(1.0F)}, {15, bitsOf(2.0F)}}},
                  {"RWTexture2DArray<int> sheets", {"r32i", {2, 2, 1}, 2}, {}, 1, {{6, -11}}},
                  {"RWBuffer<uint> list", {"r32ui", {4, 1, 1}}, {}, 1, {{0, 3}, {2, 9}}}},
                 {{"tile[uint2(1, 2)] += 2.5; redouble(tile, uint2(3, 3)); uint old"},
                  {"InterlockedAdd(counts[uint2(1, 0)], 5, old)"},
                  {"old", {1}},
                  {"InterlockedCompareExchange(counts[uint2(1, 2)], 21, 1, old)"},
                  {"old", {21}},
                  {"volume[uint3(1, 1, 1)] = float2(1, 2); sheets[uint3(0, 1, 1)] = -sheets[uint3(1, 1, 0)]"},
                  {"list[0] = list[3]; InterlockedMax(list[2], 9)"},
                  {"uint3 size; volume.GetDimensions(size.x, size.y, size.z)"},
                  {"size", {2, 2, 2}}},
                 "void redouble(RWTexture2D<float> image, uint2 at) { image[at] = 2 * image[at]; }");
}

/// Direct3D's rules: outside an image, a load gives zero in each channel that the format has, a store or an atomic
/// operation changes nothing, and a level has no size. Far coordinates would wrap around in a product.
Check hlslOutside() {
  const std::map<size_t, uint32_t> unchanged = {{0, 0}};
  return probing(
      "outside.hlsl",
      {{"Texture2D<float4> square", kSquare},
       {"Texture2DArray<float4> sheets", kSheets},
       {"Texture3D<float> volume", kVolume},
       {"Texture2DMSArray<int> samples", kSampleSheets},
       {"Buffer<float4> list", {"rg32f", {5, 1, 1}}},
       {"RWTexture2D<float4> colours", {"rgba32f", {3, 2, 1}}},
       {"RWTexture2DArray<float> written", {"r32f", {2, 2, 1}, 2}, {}, 1, unchanged},
       {"RWTexture2D<uint> counts", kCounts, {}, 1, unchanged},
       {"RWBuffer<uint> numbers", {"r32ui", {4, 1, 1}}, {}, 1, unchanged}},
      {{"int far = zero + (1 << 30)"},
       {"square[uint2(zero + 4, 1)] + square[uint2(1, zero - 1)] + square[uint2(far + 1, 1)]", {0, 0, 0, 0}},
       {"square.Load(int3(zero + 2, 0, 1)) + square.Load(int3(0, 0, zero + 3)) + square.Load(int3(0, 0, zero + 32))",
        {0, 0, 0, 0}},
       {"square.Load(int3(zero + 3, 1, 0), int2(1, 0))", {0, 0, 0, 0}},
       {"sheets[uint3(zero + 4, 1, 1)]", {0, 0, 0, 1}},
       {"sheets[uint3(1, 1, zero + 3)]", {0, 0, 0, 1}},
       {"volume.Load(int4(0, 0, zero + 2, 1)) + volume[uint3(1, 1, zero - 1)]", {0}},
       {"int3(samples.Load(int3(1, 1, 0), zero + 4), samples.Load(int3(1, 1, 1), zero - 1), "
        "samples.Load(int3(1, 1, far), 0))",
        {0, 0, 0}},
       {"list[zero + 5]", {0, 0, 0, 1}},
       {"colours[uint2(zero + 3, 0)] + colours[uint2(far + 1, 0)] + colours[uint2(0, zero + 2)]", {0, 0, 0, 0}},
       {"written[uint3(zero + 2, 0, 0)] = 7; written[uint3(far, 0, 0)] = 7; written[uint3(0, 0, zero + 2)] = 7"},
       {"counts[uint2(zero + 4, 0)] = 7; numbers[zero - 1] = 7; uint3 old"},
       {"InterlockedAdd(counts[uint2(zero + 4, 0)], 5, old.x); InterlockedAdd(counts[uint2(zero + 4, 0)], 5, old.y)"},
       {"InterlockedCompareExchange(numbers[far], 0, 9, old.z)"},
       {"old", {0, 0, 0}},
       {"uint4 size; sheets.GetDimensions(zero + 2, size.x, size.y, size.z, size.w)"},
       {"size", {0, 0, 0, 2}}});
}

}  // namespace

Checks hlslChecks(run::Executor executor) {
  Checks checks = {wideTexels(executor), hlslSampling(), hlslStorage()};
  // Vulkan leaves some of this undefined.
  if (executor != run::Executor::Vulkan && executor != run::Executor::Hlsl) checks.push_back(hlslOutside());
  return checks;
}

}  // namespace shadeport::test::images
