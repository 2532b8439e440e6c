// What glslang's HLSL front end computes wrongly.
// beyond old lavapipe: its waves stop at the end of a row
#define LANES 4
#include "put.hlsli"
[[vk::binding(2)]] ByteAddressBuffer bytes;

[NumThreads(2, 2, 1)]
void main(uint index : SV_GroupIndex, uint3 thread : SV_GroupThreadID) {
  lane = index;
  put(thread.y);                                 // => 0 0 1 1
  float2x2 m = float2x2(1, 2, 3, 4) * f(1);
  put((m * m)[lane / 2][lane % 2]);              // => 1. 4. 9. 16.
  put(WavePrefixSum(lane + 1));                  // => 0 1 3 6
  put(WavePrefixProduct(lane + 2));              // => 1 2 6 24
  float4 dividends = float4(7, -7, 7, -7) * f(1), divisors = float4(4, 4, -4, -4);
  put(fmod(dividends, divisors)[lane]);          // => 3. -3. 3. -3.
  put((dividends % divisors)[lane]);             // => 3. -3. 3. -3.
  put(((int4)dividends % (int4)divisors)[lane]); // => 3 -3 3 -3
  uint size;
  bytes.GetDimensions(size);
  put(size);                                     // => 4096 4096 4096 4096
  put(sign(f(lane) - 1) / 2 * 2 + sign(f(lane) - 1));  // => -1 0 1 1
}
