// The exclusive prefix sum of each group's 1,024 values, four to a thread.

static const uint kGroupSize = 256;
static const uint kNarrowestWave = 4;

StructuredBuffer<uint4> values : register(t0);
RWStructuredBuffer<uint4> sums : register(u1);

groupshared uint waveTotals[kGroupSize / kNarrowestWave];

[numthreads(kGroupSize, 1, 1)]
void main(uint id : SV_DispatchThreadID, uint thread : SV_GroupIndex) {
    uint width = WaveGetLaneCount();
    uint wave = thread / width;
    uint4 v = values[id];
    uint own = v.x + v.y + v.z + v.w;
    uint before = WavePrefixSum(own);
    if (WaveGetLaneIndex() == width - 1) waveTotals[wave] = before + own;
    GroupMemoryBarrierWithGroupSync();

    uint earlier = 0;
    for (uint other = WaveGetLaneIndex(); other < wave; other += width) earlier += waveTotals[other];
    before += WaveActiveSum(earlier);
    sums[id] = uint4(before, before + v.x, before + v.x + v.y, before + v.x + v.y + v.z);
}
