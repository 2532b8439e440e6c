// Word i of `src` is i, which keeps the compiler from folding. Each `put` appends to `results`, once for each lane.
[[vk::binding(0)]] StructuredBuffer<uint> src;
[[vk::binding(1)]] RWStructuredBuffer<uint> results;

#ifndef LANES
#define LANES 1
#endif
static uint lane = 0;
static uint cursor = 0;

#define DEFINE_PUT(T, bits)                           \
  void put(T x) { results[cursor++ * LANES + lane] = bits; } \
  void put(T##2 v) { put(v.x); put(v.y); }            \
  void put(T##3 v) { put(v.xy); put(v.z); }           \
  void put(T##4 v) { put(v.xy); put(v.zw); }
DEFINE_PUT(uint, x)
DEFINE_PUT(int, asuint(x))
DEFINE_PUT(float, asuint(x))
DEFINE_PUT(bool, x ? 1 : 0)

uint u(uint n) { return src[n]; }
int i(int n) { return n < 0 ? -(int)src[-n] : (int)src[n]; }
float f(float x) { return x * src[1]; }
