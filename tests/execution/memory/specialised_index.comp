#version 460
#extension GL_GOOGLE_include_directive : require
// glslang takes a constant's element at a specialised index for a specialisation constant, which it cannot be.
// override: 0=2
#include "../put.glsl"
layout(std430, binding = 0) readonly buffer In { uint w[]; } src;

layout(constant_id = 0) const int mode = 1;
const ivec3 kSteps = ivec3(-7, 4, 9);
const uvec2 kPairs[3] = {uvec2(1, 2), uvec2(3, 4), uvec2(5, 6)};

int twice() { return 2 * kSteps[mode]; }

void main() {
    put(kSteps[mode] + 1);                              // => 10
    put(twice());                                       // => 18
    put(-kPairs[mode & 2].yx);                          // => -6 -5
    put(kSteps[mode] * kSteps[mode - 1] > 35);          // => 1
    put(ivec2(kSteps[mode], mode) << 1);                // => 18 4
    for (uint i = src.w[0]; i < kPairs[mode].x - 3u; ++i) put(i); // => 0 1
    put(mode > 1 && kSteps[mode] - 9 == 0 ? 3 : 4);     // => 3
}
