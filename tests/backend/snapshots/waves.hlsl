RWStructuredBuffer<uint> data : register(u0);
groupshared uint leaders;

[numthreads(64, 1, 1)]
void main(uint id : SV_GroupIndex) {
    if (id == 0) leaders = 0;
    GroupMemoryBarrierWithGroupSync();
    uint value = data[id];
    if (value > 10) {
        value = WaveReadLaneFirst(value);
        if (WaveIsFirstLane()) InterlockedAdd(leaders, 1);
    }
    GroupMemoryBarrierWithGroupSync();
    data[id] = value + leaders;
}
