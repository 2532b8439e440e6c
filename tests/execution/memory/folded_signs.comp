#version 460
#extension GL_EXT_shader_explicit_arithmetic_types : require
#extension GL_GOOGLE_include_directive : require
// glslang folds abs and sign wrongly for integers that do not have 32 bits.
#include "../put.glsl"
layout(std430, binding = 0) readonly buffer In { uint w[]; } src;

#define MAGNITUDE(x) abs(x)
const int16_t kFive = MAGNITUDE(-5s);
const i64vec3 kSigns = sign(i64vec3(-3l, 0l, 0x100000000l));

// An overload of the shader's own is no built-in.
struct Pair { int a, b; };
int abs(Pair p) { return p.a - p.b; }

int16_t next() { return -int16_t(src.w[at++]); }

void main() {
    put(int(kFive));                          // => 5
    put(ivec3(kSigns));                       // => -1 0 1
    put(ivec2(abs(i8vec2(-7, 7))));           // => 7 7
    put(ivec2(sign(i16vec2(-256, 256))));     // => -1 1
    put(int(sign(int8_t(-1))));               // => -1
    put(uint(abs(-0x500000000l) >> 32));      // => 5
    put(int(abs(abs(-2s) - abs(-9s))));       // => 7
    put(int(abs(-32767s - 1s)));              // => -32768
    put(abs(-4) + sign(-4));                  // => 3
    put(sign(-0.25) + abs(float(-2s)));       // => 1.
    put(abs(Pair(1, 3)));                     // => -2
    // The same macro, with an argument that must run once.
    int16_t once = MAGNITUDE(next());         // => _
    put(int(once));                           // => 15
}
