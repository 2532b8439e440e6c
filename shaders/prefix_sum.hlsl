// The inclusive prefix sum of each row of a table, in shared memory. Dispatch one group for each row.

static const uint kGroupSize = 64;

StructuredBuffer<uint> values : register(t0);
RWStructuredBuffer<uint> sums : register(u1);
cbuffer Parameters : register(b2) { uint rowLength; };

groupshared uint tile[kGroupSize];

// After the step with a given reach, each thread holds the sum of the last 2 * reach values up to its own.
uint scanTile(uint thread, uint value) {
    tile[thread] = value;
    for (uint reach = 1; reach < kGroupSize; reach *= 2) {
        GroupMemoryBarrierWithGroupSync();
        if (thread >= reach) value += tile[thread - reach];
        GroupMemoryBarrierWithGroupSync();
        tile[thread] = value;
    }
    GroupMemoryBarrierWithGroupSync();
    return value;
}

[numthreads(kGroupSize, 1, 1)]
void main(uint thread : SV_GroupIndex, uint3 group : SV_GroupID) {
    uint rowStart = group.x * rowLength;
    uint carry = 0;
    for (uint first = 0; first < rowLength; first += kGroupSize) {
        // Threads past the end of the row still take part, because of the barriers.
        uint column = first + thread;
        bool inRow = column < rowLength;
        uint sum = scanTile(thread, inRow ? values[rowStart + column] : 0);
        if (inRow) sums[rowStart + column] = carry + sum;

        carry += tile[kGroupSize - 1];
        GroupMemoryBarrierWithGroupSync();
    }
}
