// Counts the low bytes of the values, four at a time, in each group's shared memory and then in the result.

static const uint kBins = 256;

StructuredBuffer<uint4> values : register(t0);
RWStructuredBuffer<uint> counts : register(u1);
struct Sizes { uint count; uint stride; };  // In uint4s; the stride is the threads of the dispatch.
[[vk::push_constant]] ConstantBuffer<Sizes> sizes;

groupshared uint bins[kBins];

[numthreads(kBins, 1, 1)]
void main(uint id : SV_DispatchThreadID, uint thread : SV_GroupIndex) {
    bins[thread] = 0;
    GroupMemoryBarrierWithGroupSync();
    for (uint i = id; i < sizes.count; i += sizes.stride) {
        uint4 v = values[i];
        InterlockedAdd(bins[v.x % kBins], 1);
        InterlockedAdd(bins[v.y % kBins], 1);
        InterlockedAdd(bins[v.z % kBins], 1);
        InterlockedAdd(bins[v.w % kBins], 1);
    }
    GroupMemoryBarrierWithGroupSync();
    uint count = bins[thread];
    if (count != 0) InterlockedAdd(counts[thread], count);
}
