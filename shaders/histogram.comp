// Counts RGBA8 pixels by brightness. Dispatch any number of groups, with `bins` set to zero.
#version 450

const uint kGroupSize = 64;
const uint kBinCount = 256;
layout(local_size_x = kGroupSize) in;

layout(binding = 0) readonly buffer Pixels { uint pixels[]; };
layout(binding = 1) buffer Bins { uint bins[kBinCount]; };

// Counting here first means that a group touches each bin of the buffer only once.
shared uint groupBins[kBinCount];

// The Rec. 709 weights, in 256ths.
uint brightness(uint pixel) {
    uvec3 color = (uvec3(pixel) >> uvec3(0, 8, 16)) & 255u;
    return (54 * color.r + 183 * color.g + 19 * color.b) / 256;
}

void main() {
    for (uint bin = gl_LocalInvocationIndex; bin < kBinCount; bin += kGroupSize) groupBins[bin] = 0;
    barrier();

    for (uint i = gl_GlobalInvocationID.x; i < pixels.length(); i += gl_NumWorkGroups.x * kGroupSize) {
        atomicAdd(groupBins[brightness(pixels[i])], 1);
    }
    barrier();

    for (uint bin = gl_LocalInvocationIndex; bin < kBinCount; bin += kGroupSize) {
        if (groupBins[bin] != 0) atomicAdd(bins[bin], groupBins[bin]);
    }
}
