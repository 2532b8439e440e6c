// Blocks of shared memory all start at the same byte.
// glslang needs: #extension GL_EXT_shared_memory_block : require
// beyond old lavapipe: it has no explicit layout of shared memory
#version 450
#extension GL_GOOGLE_include_directive : require
#extension GL_EXT_shader_explicit_arithmetic_types : require
#extension GL_EXT_shared_memory_block : require
#include "../put.glsl"
layout(local_size_x = 8) in;
shared Bytes { uint8_t bytes[8]; };
shared Words { uvec2 words; float real; int count; };
shared Wide { uint64_t wide[2]; };

void main() {
    uint i = gl_LocalInvocationID.x;
    bytes[i] = uint8_t(i + 1u);
    if (i == 0u) wide[1] = 0x3F800000ul;
    barrier();
    atomicAdd(count, -1);
    atomicMin(count, 5);
    barrier();
    if (i != 0u) return;
    put(words);  // => 0x04030201 0x08070605
    put(real);   // => 1.
    put(count);  // => -8
}
