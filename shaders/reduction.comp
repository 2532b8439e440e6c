// Sums `count` integers. Dispatch any number of groups, with `total` set to zero.
#version 450

const uint kGroupSize = 128;
layout(local_size_x = kGroupSize) in;

layout(binding = 0) readonly buffer Values { int values[]; };
layout(binding = 1) buffer Total { int total; };
layout(push_constant) uniform Parameters { uint count; };

shared int partial[kGroupSize];

void main() {
    uint thread = gl_LocalInvocationIndex;

    // Neighbouring threads read neighbouring values, and the whole grid strides through the input.
    int sum = 0;
    for (uint i = gl_GlobalInvocationID.x; i < count; i += gl_NumWorkGroups.x * kGroupSize) {
        sum += values[i];
    }
    partial[thread] = sum;

    // Each step folds the upper half of the partial sums onto the lower half.
    for (uint remaining = kGroupSize / 2; remaining > 0; remaining /= 2) {
        barrier();
        if (thread < remaining) partial[thread] += partial[thread + remaining];
    }

    if (thread == 0) atomicAdd(total, partial[0]);
}
