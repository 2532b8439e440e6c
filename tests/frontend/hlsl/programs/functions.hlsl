// Overloads, parameters and statics.
#include "put.hlsli"

uint which(int) { return 1; }
uint which(uint) { return 2; }
uint which(float) { return 3; }
uint which(float2) { return 4; }
uint which(float4) { return 5; }
float max(float a, float b, float c) { return max(max(a, b), c); }

uint later(uint a, uint b = 20, uint2 c = uint2(300, 4000));
void both(inout uint a, inout uint b) { a += 1; b += 10; }
void give(out float3 v) { v = float3(1.5, 2.5, 3.5); }
void spoil(uint values[2]) { values[0] = 99; }

static uint global = 5;
static uint derived = u(2) * global;
static uint zeroed;
uint next() { static uint state = u(10); return state++; }

groupshared uint counter;
void bump(inout uint target) { InterlockedAdd(target, 2); }  // Not DXC.

[numthreads(1, 1, 1)]
void main() {
  put(uint3(which(i(1)), which(u(1)), which(f(1))));            // => 1 2 3
  put(uint2(which(1.0), which(int2(1, 2))));                    // => 3 4
  put(max(f(1), 3, 2));                                         // => 3.
  put(uint2(later(1), later(1, 50)));                           // => 4321 4351

  uint pair[2] = {u(1), 2};
  uint index = 0;
  both(pair[index++], pair[1]);
  spoil(pair);
  put(uint3(pair[0], pair[1], index));                          // => 2 12 1
  int4 whole = 0;
  give(whole.wyx);
  put(whole);                                                   // => 3 2 0 1

  put(uint2(derived, zeroed));                                  // => 10 0
  next();
  put(next());                                                  // => 11
  counter = 1;
  bump(counter);  // Not DXC.
  put(counter);                                                 // Not DXC. => 3
}

uint later(uint a, uint b, uint2 c) { return a + b + c.x + c.y; }
