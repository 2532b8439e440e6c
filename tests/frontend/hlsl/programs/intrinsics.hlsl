// Intrinsics at arguments whose results are exact, or rounded to sixteenths.
#include "put.hlsli"

float4 near(float4 x) { return round(x * 16) / 16; }

[numthreads(1, 1, 1)]
void main() {
  float x = f(-2.5), h = f(0.5);
  put(float4(abs(x), floor(x), ceil(x), trunc(x)));                        // => 2.5 -3. -2. -2.
  put(float4(round(x), frac(x), saturate(x), rcp(h)));                     // => -2. .5 0. 2.
  put(float4(min(x, 1), max(x, 1), clamp(x, -1, 1), mad(x, 2, 1)));        // => -2.5 1. -1. -4.
  put(float3(lerp(2, 4, h), step(1, h), smoothstep(0, 1, h)));             // => 3. 0. .5
  put(near(float4(sqrt(f(9)), rsqrt(f(4)), pow(f(2), 3), ldexp(f(3), 2))));  // => 3. .5 8. 12.
  put(near(float4(exp2(f(3)), log2(f(8)), log10(f(1000)), log(exp(f(2))))));  // => 8. 3. 3. 2.
  put(near(float4(sin(h), cos(h), tan(h), degrees(radians(f(30))))));      // => .5 .875 .5625 30.
  put(near(float4(asin(h), acos(h), atan(h), atan2(h, -h))));              // => .5 1.0625 .4375 2.375
  put(near(float4(sinh(h), cosh(h), tanh(h), 0)).xyz);                     // => .5 1.125 .4375
  float whole, sine, cosine;
  put(modf(x, whole));                                                     // => -.5
  put(whole);                                                              // => -2.
  sincos(f(0), sine, cosine);
  put(float2(sine, cosine));                                               // => 0. 1.
  float infinite = asfloat(0x7f800000 + u(0)), nan = asfloat(0x7fc00000 + u(0));
  put(bool4(isinf(infinite), isnan(nan), isfinite(nan), isfinite(x)));     // => 1 1 0 1

  float3 v = float3(f(3), 0, 4);
  put(float3(length(v), distance(v, -v), dot(v, v)));                      // => 5. 10. 25.
  put(cross(v, float3(0, 1, 0)).xz);                                       // => -4. 3.
  put(near(normalize(v).xxzz * 5).yz);                                     // => 3. 4.
  put(reflect(v, float3(0, 0, 1)).xz);                                     // => 3. -4.
  put(refract(float2(0, f(-1)), float2(0, 1), 0.5).y);                     // => -1.
  put(faceforward(v.xz, v.xz, v.xz));                                      // => -3. -4.
  put(near(lit(h, h, 2)));                                                 // Not DXC. => 1. .5 .25 1.
  put(dst(float4(9, f(2), 3, 9), float4(9, 4, 9, 5)));                     // => 1. 8. 3. 5.

  put(int4(abs(i(-3)), sign(i(-3)), sign(u(3)), dot(int2(i(2), -3), int2(4, 5))));  // => 3 -1 1 -7
  put(uint3(countbits(u(0xb0)), firstbitlow(u(0xb0)), firstbithigh(u(0xb0))));      // => 3 4 7
  put(uint3(firstbithigh(u(0)), firstbithigh(i(-8)), reversebits(u(1))));  // => -1 2 0x80000000
  put(f32tof16(float2(f(1), -2)));                                         // => 0x3c00 0xc000
  put(f16tof32(0xffff3800 + u(0)));                                        // => .5
  put(D3DCOLORtoUBYTE4(float4(f(1), 0.5, 0.25, 0)));                       // => 63 127 255 0
  put(dot4add_u8packed(0x01020304 + u(0), 0xff010101, 5u));                // => 269
  put(dot4add_i8packed(0x01020304 + u(0), 0xff010101, 5));                 // => 13
  put(unpack_s8s32((int8_t4_packed)(0x80ff0201 + u(0))));                  // => 1 2 -1 -128
  put(unpack_u8u32((uint8_t4_packed)(0x80ff0201 + u(0))));                 // => 1 2 255 128
  put((uint)pack_u8(uint4(u(1), 2, 0x103, 4)));                            // => 0x04030201
  put((uint)pack_clamp_s8(int4(i(-300), 300, -1, 1)));                     // => 0x01ff7f80
  put((uint)pack_clamp_u8(int4(i(-300), 300, 7, 1)));                      // => 0x0107ff00
  put(msad4(0x00030201 + u(0), uint2(0x04030201, 0x08070605), uint4(0, 10, 20, 30)));  // Not DXC. => 0 13 26 39
}
