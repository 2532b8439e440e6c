// dxc -T cs_6_0 -HV 2021

RWStructuredBuffer<uint> data : register(u0);
groupshared uint leaders;

[numthreads(64, 1, 1)]
void main(uint id : SV_GroupIndex) {
    if (id == 0u) {
        leaders = 0u;
    }
    GroupMemoryBarrierWithGroupSync();
    uint value = data[id];
    if (value > 10u) {
        value = WaveReadLaneFirst(value);
        if (WaveIsFirstLane()) {
            InterlockedAdd(leaders, 1u);
        }
    }
    GroupMemoryBarrierWithGroupSync();
    data[id] = value + leaders;
}
