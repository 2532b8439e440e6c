// Literals, implicit conversions and operators.
#include "put.hlsli"

static uint calls;
bool count(bool result) { ++calls; return result; }

[numthreads(1, 1, 1)]
void main() {
  put(uint4(010, 0x1F, 'a', 7u));                    // => 8 31 97 7
  put(float4(1., .5, 2e1f, 25e-2));                  // => 1. .5 20. .25
  put(1.xx);                                         // Not DXC. => 1 1
  put(0.5.xx);                                       // => .5 .5
  put(f(1) * 1.#INF);                                // => inf
  put(f(1) * (7 / 2) + 7 / 2.0);                     // => 6.5
  put(i(-1) < u(1));                                 // => 0
  put(i(-7) / 2);                                    // => -3
  put(u(0) - 1 > 0);                                 // => 1
  put(i(3) * 0.5);                                   // => 1.5
  put((int)f(-2.75));                                // => -2
  put((u(1) == 1) + (u(2) == 2));                    // => 2
  put(-(u(1) == 1));                                 // => -1
  put(bool2(u(1), u(0)) ^ bool2(true, true));        // => 0 1
  put(!int2(i(0), 5));                               // => 1 0
  put(~u(5));                                        // => 0xfffffffa
  put(u(1) << u(33));                                // => 2
  put(i(-16) >> u(2));                               // => -4
  put(uint2(u(8), 16) >> uint2(1, 34));              // => 4 4
  put(u(1) << uint2(1, 2));                          // => 2 4
  put(0x80000000 >> u(4));                           // => 0x08000000
  put((u(1) ? 1 : 2) * 0.25 + f(0));                 // => .25
  put(f(0) + (u(0) ? 1 : 2.5));                      // => 2.5
  put(u(1) ? float2(1, 2) : f(3));                   // => 1. 2.
  put(float4(1, 2, 3, 4) + float2(f(10), 20));       // => 11. 22.

  int scaled = i(7);
  scaled *= 0.5;
  put(scaled);                                       // => 3
  uint3 v = u(1);
  v += uint3(1, 2, 3);
  v <<= 1;
  v.zx -= uint2(1, 2);
  put(v);                                            // => 2 6 7
  put(v++);                                          // => 2 6 7
  put(--v.y);                                        // => 6
  uint a, b;
  a = b = u(4);
  put((a++, a + b));                                 // => 9

  put(count(false) && count(true));                  // => 0
  put(count(true) || count(true));                   // => 1
  put(u(1) ? count(true) : count(false));            // => 1
  put(calls);                                        // => 3
  put(and(bool2(u(1), 1), bool2(0, 1)));             // => 0 1
  put(or(bool2(u(0), 0), bool2(0, 1)));              // => 0 1
  put(select(int2(i(1), 0) > 0, 1.5, float2(7, 8))); // => 1.5 8.
}
