// Each side of a dot product is extended by its own sign, and only the accumulating forms saturate.
// glslang needs: #extension GL_EXT_integer_dot_product : require
#version 450
#extension GL_GOOGLE_include_directive : require
#extension GL_EXT_shader_explicit_arithmetic_types : require
#extension GL_EXT_integer_dot_product : require
#include "../put.glsl"
layout(local_size_x = 1) in;
layout(binding = 0) readonly buffer In { uint w[]; } src;

void main() {
    uint one = src.w[1];
    uint a = 0x80FF7F01u * one, b = 0xFE0280FFu * one;
    put(dotPacked4x8EXT(a, b));                                   // => 49533
    put(dotPacked4x8EXT(int(a), int(b)));                         // => -16003
    put(dotPacked4x8EXT(int(a), b));                              // => -16003
    put(dotPacked4x8EXT(a, int(b)));                              // => -16003
    put(dotPacked4x8EXT(int(a), 0x010101FFu * one));              // => 253
    put(dotPacked4x8EXT(a, 0x010101FF));                          // => 509
    put(dotPacked4x8AccSatEXT(a, b, 0xFFFFFF00u));                // => 0xFFFFFFFF
    put(dotPacked4x8AccSatEXT(int(a), int(b), -2147483000));      // => 0x80000000
    put(dotPacked4x8AccSatEXT(int(a), int(a), 2147483000));       // => 0x7FFFFFFF
    put(dotPacked4x8AccSatEXT(int(a), int(b), 3));                // => -16000
    put(dotEXT(unpack8(int(a)), unpack8(int(b))));                // => -16003
    put(dotEXT(u16vec2(65535u * one, 2), u16vec2(65535, 3)));     // => 0xFFFE0007
    put(dotEXT(i16vec3(-int(one), 2, 3), u16vec3(65535, 3, 1)));  // => -65526
    put(dotEXT(ivec2(0x40000000u * one, 1), ivec2(4, 5)));        // => 5
    put(unpack32(dotEXT(i64vec2(a, -1), i64vec2(16, 1))));        // => 0x0FF7F00F 8
}
