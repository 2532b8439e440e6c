// Narrow numbers wrap wherever they are kept: in variables, tables, shared memory, parameters and constants.
// also without 16-bit types: yes
// override: 0=-100 1=7
#version 450
#extension GL_GOOGLE_include_directive : require
#extension GL_EXT_shader_explicit_arithmetic_types : require
#include "../put.glsl"
layout(local_size_x = 1) in;
layout(binding = 0) readonly buffer In { uint w[]; } src;
layout(constant_id = 0) const int8_t kBias = int8_t(3);
layout(constant_id = 1) const uint16_t kScale = uint16_t(2);
const int8_t kTwice = kBias + kBias;
const uint16_t kWrapped = kScale * uint16_t(10000);
const int8_t kTable[4] = {int8_t(-127), int8_t(-1), int8_t(0), int8_t(113)};
struct Pair { int8_t small; u16vec2 wide; float16_t real; };
shared Pair pairs[2];
uint8_t counter = uint8_t(254);

int8_t bump(inout int8_t x) { return x++; }

void main() {
    uint one = src.w[1];
    put(ivec3(kBias, kTwice, kWrapped));                     // => -100 56 4464
    put(int(kTable[one - 1u]) + int(kTable[3u * one]));      // => -14
    int8_t x = int8_t(126u + one);
    put(int(bump(x)));                                       // => 127
    put(int(x));                                             // => -128
    pairs[one] = Pair(x, u16vec2(65535u * one, 2), float16_t(one) / 4.0hf);
    pairs[one].wide += uint16_t(3);
    put(uvec2(pairs[1].wide));                               // => 2 5
    put(float(pairs[1].real) + float(pairs[1].small));       // => -127.75
    uint steps = 0u;
    for (; counter != uint8_t(one + 2u); ++counter) ++steps;
    put(steps);                                              // => 5
    uint16_t big = uint16_t(65535u * one);
    put(uint(big * big));                                    // => 1

    put(ivec4(unpack8(int(0x80FF7F01u * one))));             // => 1 127 -1 -128
    put(pack32(i8vec4(x, -1, 2, 3)));                        // => 0x0302FF80
    put(int(pack16(i8vec2(5, x))));                          // => -32763
    put(uvec2(unpack8(big - uint16_t(1))));                  // => 254 255
    put(uvec4(unpack16(0x8001700260035004ul * one)));        // => 0x5004 0x6003 0x7002 0x8001
    put(unpack32(pack64(i16vec4(-1, 2, x, 4))));             // => 0x0002FFFF 0x0004FF80
    put(packFloat2x16(f16vec2(one, -0.5)));                  // => 0xB8003C00
    put(vec2(unpackFloat2x16(0x7BFF0001u * one)));           // => 5.9604644775390625e-8 65504.
    put(int(float16BitsToInt16(-float16_t(one))));           // => -17408
    put(float(float16_t(2048u * one) + 0.5hf));              // => 2048.

    f16mat2 m = f16mat2(one, 2, 3, 4);
    put(vec2(m * f16vec2(1, -2)));                           // => -5. -6.
    put(vec2((transpose(m) * m * 2.0hf)[1]));                // => 22. 50.
    put(float(determinant(m)));                              // => -2.
    put(vec2(inverse(m)[0]));                                // => -2. 1.
}
