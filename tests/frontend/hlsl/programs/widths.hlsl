// 16- and 64-bit types.
// 16-bit types: yes
#include "put.hlsli"
[[vk::binding(2)]] RWByteAddressBuffer bytes;
struct Mixed { uint16_t small; double large; half3 three; };

void put64(uint64_t x) { put(uint2(x, x >> 32)); }

[numthreads(1, 1, 1)]
void main() {
  uint16_t small = (uint16_t)(u(1) * 65535);
  put((uint)(small + 2));                             // => 1
  put((int)(int16_t)small);                           // => -1
  put((uint)((uint16_t)u(1) << (uint16_t)u(17)));     // => 2
  half h = (half)f(2048);
  put((float)(h + (half)f(0.5)));                     // => 2048.
  put((uint)asuint16(h));                             // => 0x6800
  put(dot2add(half2(h, 1), half2(1, 1), 0.5));        // => 2049.5

  uint64_t large = (uint64_t)u(3) << 32 | 5;
  put64(large * 2 + 0x100000000);                     // => 10 7
  put64((int64_t)i(-2));                              // => -2 -1
  put64(1ull << u(97));                               // => 0 2
  double precise_ = f(1) + 1e-10L;
  put(precise_ > 1);                                  // => 1
  uint low, high;
  asuint((double)f(1) * 0.1, low, high);
  put(uint2(low, high));                              // => 0x9999999a 0x3fb99999
  put((float)asdouble(u(0), 0x40040000u));            // => 2.5

  put((uint)sizeof(Mixed));                           // => 24
  put64(bytes.Load<uint64_t>(8));                     // => 2 3
  bytes.Store<uint16_t>(6, (uint16_t)0xabcd);
  put(bytes.Load(4));                                 // => 0xabcd0001
  put((uint)bytes.Load<uint16_t>(6));                 // => 0xabcd
}
