// Swizzles, flattening initialisers and casts.
#include "put.hlsli"

struct Inner { float2 xy; int n; };
struct Outer { Inner items[2]; uint last; };
struct Derived : Inner { uint extra; };
typedef uint Pair[2];
static const float2 kTable[] = {1, 2, float2(3, 4), {5, 6}};
static const Inner kInner = {kTable[1], 9};

Pair swapped(Pair p) { Pair result = {p[1], p[0]}; return result; }

[numthreads(1, 1, 1)]
void main() {
  float4 v = float4(f(1), float2(2, 3), 4);
  put(v.wzyx.xy);                          // => 4. 3.
  v.wx = v.xw;
  put(v);                                  // => 4. 2. 3. 1.
  v.bgr.xz = float2(7, 8);
  put(v.rgb);                              // => 8. 2. 7.
  v.zyx[u(2)] = 5;  // Not DXC.
  put(v[u(0)]);                            // Not DXC. => 5.
  put(v.wzy[u(1)]);                        // => 7.
  put(f(2).xxx);                           // => 2. 2. 2.
  float1 single = f(6);
  put(single[0] + single.x);               // => 12.

  Outer outer = {v, int2(i(5), 6), 7.9};
  put(outer.items[0].n);                   // => 7
  put(outer.items[1].xy);                  // => 1. 5.
  put(outer.last);                         // => 7
  Outer filled = (Outer)u(3);
  put(filled.items[1].xy);                 // => 3. 3.
  put((int3)outer.items[1]);               // => 1 5 6
  float flat[4] = (float[4])outer;
  put(flat[u(3)]);                         // => 1.
  Inner fromVector = (Inner)v;
  put(fromVector.n);                       // => 7

  put(kTable[u(2)]);                       // => 5. 6.
  put(kInner.xy);                          // => 3. 4.
  Pair pair = {u(1), 2};
  Pair copy = pair;
  pair[0] = 9;
  put(swapped(copy)[u(1)]);                // => 1

  Derived derived = {1, 2, i(3), 4};
  Inner base = (Inner)derived;
  put(base.n + derived.n + (int)derived.extra);  // => 10
  put((uint)sizeof(Outer));                // => 28
  put((uint)sizeof(float3x2));             // => 24
}
