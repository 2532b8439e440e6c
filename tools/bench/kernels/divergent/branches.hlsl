// Wave operations in nested branches, and after an early return.

StructuredBuffer<uint> values : register(t0);
RWStructuredBuffer<uint> results : register(u1);

[numthreads(64, 1, 1)]
void main(uint id : SV_DispatchThreadID) {
    uint value = values[id];
    if (value % 7 == 0) return;
    uint result = 0;
    if (value % 2 == 0) {
        result = WaveActiveSum(value);
        if (value % 3 == 0) result += WaveActiveMax(value);
    } else {
        if (value > 100) value -= 100;
        result = WaveActiveMin(value);
    }
    results[id] = result + WaveReadLaneFirst(value);
}
