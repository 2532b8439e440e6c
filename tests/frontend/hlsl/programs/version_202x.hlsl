// After HLSL 2021 a literal has a type of its own, as in C.
// version: 202x
// dxc: no
#include "put.hlsli"

[numthreads(1, 1, 1)]
void main() {
  put(uint3(sizeof(2147483647), sizeof(2147483648), sizeof(0x80000000)));  // => 4 8 4
  put(bool2(-2147483648 < i(0), -0x80000000 < i(0)));                      // => 1 0
  put(1 << 32 + u(1));                                                     // => 2
}
