// In a 2D group, a quad is a 2 x 2 tile and not four threads of a row. Each thread stores its three neighbours' indices.
// beyond old lavapipe: its waves stop at the end of a row
[[vk::binding(1)]] RWStructuredBuffer<uint> dst;

[numthreads(4, 2, 2)]
void main(uint index : SV_GroupIndex, uint3 thread : SV_GroupThreadID, uint3 id : SV_DispatchThreadID) {
    uint again = thread.x + 4 * id.y + 8 * thread.z;
    dst[index] = QuadReadAcrossX(again);             // => 1 0 3 2 5 4 7 6 9 8 11 10 13 12 15 14
    dst[16 + index] = QuadReadAcrossY(again);        // => 4 5 6 7 0 1 2 3 12 13 14 15 8 9 10 11
    dst[32 + index] = QuadReadLaneAt(again, 3);      // => 5 5 7 7 5 5 7 7 13 13 15 15 13 13 15 15
}
