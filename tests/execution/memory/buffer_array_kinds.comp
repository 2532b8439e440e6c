// An array of uniform buffers, and an array of storage buffers that is written under two types.
// buffer arrays: 2 3
// beyond old lavapipe: it has no descriptor indexing
#version 450
#extension GL_GOOGLE_include_directive : require
#extension GL_EXT_shader_explicit_arithmetic_types : require
#include "../put.glsl"
layout(local_size_x = 1) in;
layout(binding = 0) readonly buffer In { uint w[]; } src;
layout(binding = 2) uniform Settings { uint first; uvec2 pair; uvec4 last; } settings[3];
layout(binding = 3) buffer Words { uint w[]; } words[3];
layout(binding = 3) buffer Bytes { uint8_t b[]; } bytes[3];

void main() {
    uint one = src.w[1];
    put(settings[one].pair + settings[2].last.yw); // => 507 510
    bytes[one].b[5] = uint8_t(2);
    put(words[1].w[one]);                          // => 713
    put(bytes[one + 1u].b.length());               // => 64
}
