// A precise product is rounded before it is added. Fused, each of these would be 2^-24.
#version 450
#extension GL_GOOGLE_include_directive : require
#include "../put.glsl"
layout(local_size_x = 1) in;
layout(std430, binding = 0) readonly buffer In { uint w[]; } src;

void main() {
    float a = uintBitsToFloat(0x3F800800u + src.w[0]), b = uintBitsToFloat(0x3F801000u + src.w[0]);
    precise float difference = a * a - b;
    put(difference);                        // => 0.
    vec3 v = uintBitsToFloat(uvec3(0x3F8007FFu, 0x3F8007FEu, 0x3F8007FDu) + uvec3(src.w[1], src.w[2], src.w[3]));
    precise vec3 sums = v * v + -b;
    put(sums);                              // => 0. 0. 0.
    precise vec3 scaled = v * a - b;
    put(scaled);                            // => 0. 0. 0.
    float big = float(src.w[1] << 24);
    precise float absorbed = (big + 0.5) - big;
    put(absorbed);                          // => 0.
}
