// A negative literal stays signed beside unsigned operands. In HLSL a bare one would take their type.
#version 450
#extension GL_GOOGLE_include_directive : require
#include "../put.glsl"
layout(local_size_x = 1) in;
layout(std430, binding = 0) readonly buffer In { uint w[]; } src;

void main() {
    uint one = src.w[1], two = src.w[2];
    put(-8 >> one);                                       // => -4
    put((one < two ? -8 : 8) >> two);                     // => -2
    put((one < two ? (two > 5u ? 1 : -16) : 8) >> two);   // => -4
    put(max(one < two ? -8 : 8, -32) >> one);             // => -4
    put(findMSB(one < two ? -8 : 8));                     // => 2
    put(bitfieldExtract(-64, int(two), 8));               // => -16
    put(float(one < two ? -3 : 3));                       // => -3.
    put((ivec2(-8, 8) >> one).x);                         // => -4
}
