// What DXC refuses, or gets wrong when it writes SPIR-V.
// dxc: no
#include "put.hlsli"
[[vk::binding(2)]] RWByteAddressBuffer bytes;
[[vk::binding(3)]] cbuffer Constants { int2x3 byColumns; float1x2 line_; row_major uint2x1 column; bool flag; };
[[vk::binding(4)]] cbuffer Placed { uint late : packoffset(c2.y); uint early : packoffset(c0.z); };
struct Pair { uint a, b; };
Pair operator+(Pair x, Pair y) { Pair sum = {x.a + y.a, x.b + y.b}; return sum; }

groupshared float sharedFloats[2];
static uint global = 5;
void seesOld(inout uint x) { x = 7; x += global; }
void both(inout uint a, inout uint b) { a += 1; b += 10; }

[numthreads(1, 1, 1)]
void main() {
  seesOld(global);
  put(global);                                               // => 12
  uint same = u(1);
  both(same, same);
  put(same);                                                 // => 11
  for (uint k = 0; k < u(3); ++k) {}
  put(k);                                                    // => 3
  if (uint found = u(4)) put(found);                         // => 4
  Pair pair = {u(1), 2};
  auto twice = select(u(1) != 0, pair + pair, pair);
  put(twice.b);                                              // => 4

  put(byColumns[1]);                                         // => 1 5 9
  put(asuint(line_[0]));                                     // => 12 16
  put((uint2)column);                                        // => 20 24
  put(flag);                                                 // => 1
  put(uint2(late, early));                                   // => 9 2
  put(AddUint64(uint2(0xffffffff, u(1)), uint2(2, 3)));      // => 1 5
  float exponent, old;
  put(frexp(f(-12), exponent));                              // => .75
  put(exponent);                                             // => 4.
  bytes.InterlockedExchangeFloat(0, 1.5, old);
  bytes.InterlockedCompareExchangeFloatBitwise(0, 1.5, 2.5, old);
  put(float2(old, bytes.Load<float>(0)));                    // => 1.5 2.5
  sharedFloats[1] = f(1.5);
  InterlockedCompareStoreFloatBitwise(sharedFloats[1], 1.5, 4);
  InterlockedCompareExchangeFloatBitwise(sharedFloats[1], 1.5, 8, old);
  put(float2(old, sharedFloats[1]));                         // => 4. 4.
}
