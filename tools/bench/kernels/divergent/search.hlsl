// A loop that lanes leave at different times, with plain branches and a call that holds a wave operation.

StructuredBuffer<uint> values : register(t0);
RWStructuredBuffer<uint> results : register(u1);

uint largest(uint value) { return WaveActiveMax(value); }

[numthreads(64, 1, 1)]
void main(uint id : SV_DispatchThreadID) {
    uint value = values[id] + 1;
    uint peak = 0;
    for (uint round = 0; round < 32; ++round) {
        if (value == 1) break;
        if (value % 2 == 0) {
            value /= 2;
        } else {
            value = 3 * value + 1;
        }
        peak = max(peak, largest(value));
    }
    results[id] = peak + WaveActiveSum(value);
}
