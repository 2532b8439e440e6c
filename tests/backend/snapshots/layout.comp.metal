#include <metal_stdlib>
using namespace metal;

struct Particle_stored {
    packed_float3 position;
    float mass;
    float2 wind;
    array<uint, 2> pad;
};

struct Padded {
    float value;
    array<uint, 3> pad;
};

struct Frame {
    float4x4 transform;
    array<Padded, 2> weights;
};

// Dispatch whole threadgroups of 64 x 1 x 1.
[[max_total_threads_per_threadgroup(64)]]
kernel void main_kernel(
    device Particle_stored* particles [[buffer(0)]],
    constant Frame& frame [[buffer(1)]],
    uint3 global_id [[thread_position_in_grid]]) {
    uint id = global_id.x;
    float4 moved = frame.transform * float4(float3(particles[id].position), 1.0f);
    particles[id].position = packed_float3(moved.xyz);
    particles[id].mass *= frame.weights[id & 1u].value;
}
