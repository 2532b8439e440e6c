// Appends the odd values to a list, in any order, with one atomic operation for each wave.

StructuredBuffer<uint> values : register(t0);
RWStructuredBuffer<uint> kept : register(u1);
RWStructuredBuffer<uint> keptCount : register(u2);
struct Sizes { uint count; };
[[vk::push_constant]] ConstantBuffer<Sizes> sizes;

[numthreads(256, 1, 1)]
void main(uint id : SV_DispatchThreadID) {
    uint value = 0;
    if (id < sizes.count) value = values[id];
    bool keeps = (value & 1) != 0;
    uint total = WaveActiveCountBits(keeps);
    uint rank = WavePrefixCountBits(keeps);
    uint first = 0;
    if (WaveIsFirstLane() && total > 0) InterlockedAdd(keptCount[0], total, first);
    first = WaveReadLaneFirst(first);
    if (keeps) kept[first + rank] = value;
}
