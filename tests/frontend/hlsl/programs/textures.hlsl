// `ramp` is 4 by 4 with the texel (x, y) at 4y + x, then a level of 16 to 19. Its bytes are floats.
#include "put.hlsli"
[[vk::binding(10)]] Texture2D<float> ramp;
[[vk::binding(11)]] SamplerState nearest;
[[vk::binding(12)]] RWTexture2D<uint> grid;
[[vk::binding(13)]] RWBuffer<uint4> texels;
[[vk::binding(14)]] Texture2DArray<float> layers;

float fetch(Texture2D<float> from, SamplerState with, float2 at) { return from.SampleLevel(with, at, 0); }
void bump(RWTexture2D<uint> target) { InterlockedAdd(target[uint2(1, 1)], 100); }

[numthreads(1, 1, 1)]
void main() {
  put(ramp[uint2(u(1), 2)]);                                           // => 9.
  put(ramp.Load(int3(1, 0, 1)));                                       // => 17.
  put(ramp.Load(int3(1, 1, 0), int2(1, 2)));                           // => 14.
  put(ramp.mips[1][uint2(0, 1)]);                                      // => 18.
  put(fetch(ramp, nearest, float2(0.9, 0.3)));                         // => 7.
  put(ramp.SampleLevel(nearest, float2(0.1, 0.1), 0, int2(1, 1)));     // => 5.
  put(ramp.SampleGrad(nearest, 0.9, float2(0.5, 0), float2(0, 0.5)));  // => 19.
  put(ramp.Gather(nearest, 0.5));                                      // => 9. 10. 6. 5.
  put(ramp.GatherRed(nearest, 0.5, int2(-1, 0), int2(1, 0), int2(0, -1), int2(0, 0)));  // Not DXC. => 8. 11. 2. 5.
  put(layers.Load(int4(1, 0, 1, 0)));                                  // => 5.

  uint width, height, levels;
  ramp.GetDimensions(1, width, height, levels);
  put(uint3(width, height, levels));                                   // => 2 2 2
  float3 size;
  layers.GetDimensions(size.x, size.y, size.z);
  put(size);                                                           // => 2. 2. 3.

  grid[uint2(0, 1)] += 40;
  bump(grid);
  texels[1].zx = uint2(60, 40);
  texels[1][u(3)] = 70;  // Not DXC.
  AllMemoryBarrierWithGroupSync();
  put(uint2(grid[uint2(0, 1)], grid.Load(int2(1, 1))));                // => 42 103
  put(texels.Load(1));                                                 // Not DXC. => 40 5 60 70
}
