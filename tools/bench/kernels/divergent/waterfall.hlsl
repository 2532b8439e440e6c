// Serves one distinct value in each round, as engines do to make an index uniform.

StructuredBuffer<uint> values : register(t0);
RWStructuredBuffer<uint> results : register(u1);

[numthreads(64, 1, 1)]
void main(uint id : SV_DispatchThreadID) {
    uint material = values[id] % 8;
    for (;;) {
        if (WaveReadLaneFirst(material) == material) {
            results[id] = WaveActiveSum(values[material]);
            break;
        }
    }
}
