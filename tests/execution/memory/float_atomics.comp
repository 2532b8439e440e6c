// Atomics on floats lose no update, in buffers and in shared memory.
// groups: 2 1 1
// glslang needs: #extension GL_EXT_shader_atomic_float2 : require
// beyond old lavapipe: it has no float atomics
#version 450
#extension GL_GOOGLE_include_directive : require
#extension GL_EXT_shader_explicit_arithmetic_types : require
#extension GL_EXT_shader_atomic_float : require
#extension GL_EXT_shader_atomic_float2 : require
layout(local_size_x = 40) in;
layout(binding = 1) buffer Out { float sums[2]; float least[2]; float most[2]; vec2 inShared; };
shared float total;

void main() {
    uint group = gl_WorkGroupID.x;
    float own = float(gl_LocalInvocationID.x) - 10.0;
    if (own == 0.0) {
        atomicExchange(sums[group], 0.5);
        atomicExchange(least[group], 0.0);
        total = 0.0;
    }
    memoryBarrierBuffer();
    barrier();
    atomicAdd(sums[group], own);   // => 380.5 380.5
    atomicMin(least[group], own);  // => -10. -10.
    atomicMax(most[group], -own);  // => 10. 10.
    atomicAdd(total, own * 0.25);
    barrier();
    if (own == 0.0) inShared[group] = total; // => 95. 95.
}
