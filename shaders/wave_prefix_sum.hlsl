// The exclusive prefix sum of each row of a table, with wave operations of any width.
// Dispatch one group for each row.

static const uint kGroupSize = 128;
static const uint kNarrowestWave = 4;

StructuredBuffer<uint> values : register(t0);
RWStructuredBuffer<uint> sums : register(u1);
cbuffer Parameters : register(b2) { uint rowLength; };

groupshared uint waveTotals[kGroupSize / kNarrowestWave];

[numthreads(kGroupSize, 1, 1)]
void main(uint thread : SV_GroupIndex, uint3 group : SV_GroupID) {
    uint width = WaveGetLaneCount();
    uint wave = thread / width;
    uint rowStart = group.x * rowLength;

    uint carry = 0;
    for (uint first = 0; first < rowLength; first += kGroupSize) {
        uint column = first + thread;
        uint value = column < rowLength ? values[rowStart + column] : 0;
        uint sum = carry + WavePrefixSum(value);
        uint waveTotal = WaveActiveSum(value);
        if (WaveIsFirstLane()) waveTotals[wave] = waveTotal;
        GroupMemoryBarrierWithGroupSync();

        // The lanes share the work of adding up the waves. A narrow wave has fewer lanes than there are waves.
        uint earlierWaves = 0;
        uint allWaves = 0;
        for (uint other = WaveGetLaneIndex(); other < kGroupSize / width; other += width) {
            allWaves += waveTotals[other];
            if (other < wave) earlierWaves += waveTotals[other];
        }
        sum += WaveActiveSum(earlierWaves);
        carry += WaveActiveSum(allWaves);

        if (column < rowLength) sums[rowStart + column] = sum;
        GroupMemoryBarrierWithGroupSync();
    }
}
