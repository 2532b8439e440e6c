// Normalised packing clamps and then rounds; half packing keeps infinity and the sign of zero.
#version 450
#extension GL_GOOGLE_include_directive : require
#include "../put.glsl"
layout(local_size_x = 1) in;
layout(std430, binding = 0) readonly buffer In { uint w[]; } src;

void main() {
    float one = float(src.w[1]);
    uint zero = src.w[0];
    put(packUnorm4x8(vec4(-3, 0.25, 0.999, 7) * one));     // => 0xFFFF4000
    put(packSnorm4x8(vec4(-3, -0.25, 0.75, 7) * one));     // => 0x7F5FE081
    put(packUnorm2x16(vec2(0.25, 2) * one));               // => 0xFFFF4000
    put(packUnorm2x16(vec2(-1, 0.75) * one));              // => 0xBFFF0000
    put(packSnorm2x16(vec2(-2, 0.25) * one));              // => 0x20008001
    put(packSnorm2x16(vec2(-0.75, 9) * one));              // => 0x7FFFA001
    put(packHalf2x16(vec2(-2.5, 65504) * one));            // => 0x7BFFC100
    put(packHalf2x16(uintBitsToFloat(uvec2(0x7F800000u, 0x80000000u) + zero))); // => 0x80007C00
    put(round(unpackUnorm4x8(0xFF803301u + zero) * 255.0));    // => 1. 51. 128. 255.
    put(round(unpackSnorm4x8(0x7FC08180u + zero) * 127.0));    // => -127. -127. -64. 127.
    put(round(unpackUnorm2x16(0xFFFF8000u + zero) * 65535.0)); // => 32768. 65535.
    put(round(unpackSnorm2x16(0x40008000u + zero) * 32767.0)); // => -32767. 16384.
    put(round(unpackSnorm2x16(0x7FFFFFFEu + zero) * 32767.0)); // => -2. 32767.
    put(unpackHalf2x16(0x0400C100u + zero));                   // => -2.5 0.00006103515625
    put(unpackHalf2x16(0xFC007BFFu + zero));                   // => 65504. -inf
}
