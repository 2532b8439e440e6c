#version 450
#include "gain.glsl"

layout(local_size_x = GROUP_SIZE) in;
layout(binding = 0) buffer Samples { float samples[]; };
layout(push_constant) uniform Settings { float gain; uint count; };

void main() {
    uint i = gl_GlobalInvocationID.x;
    if (i < count) samples[i] *= min(gain, kLargestGain);
}
