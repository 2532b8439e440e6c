// Each group adds up its share of the values, four at a time, and writes one sum.

static const uint kGroupSize = 256;
static const uint kNarrowestWave = 4;

StructuredBuffer<float4> values : register(t0);
RWStructuredBuffer<float> sums : register(u1);
struct Sizes { uint count; uint stride; };  // In float4s; the stride is the threads of the dispatch.
[[vk::push_constant]] ConstantBuffer<Sizes> sizes;

groupshared float waveSums[kGroupSize / kNarrowestWave];

[numthreads(kGroupSize, 1, 1)]
void main(uint id : SV_DispatchThreadID, uint thread : SV_GroupIndex, uint group : SV_GroupID) {
    uint width = WaveGetLaneCount();
    float sum = 0;
    for (uint i = id; i < sizes.count; i += sizes.stride) {
        float4 v = values[i];
        sum += (v.x + v.y) + (v.z + v.w);
    }
    sum = WaveActiveSum(sum);
    if (WaveIsFirstLane()) waveSums[thread / width] = sum;
    GroupMemoryBarrierWithGroupSync();

    if (thread < width) {
        float total = 0;
        for (uint wave = thread; wave < kGroupSize / width; wave += width) total += waveSums[wave];
        total = WaveActiveSum(total);
        if (thread == 0) sums[group] = total;
    }
}
