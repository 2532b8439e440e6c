// A struct built from a variable and a list at once, and one that holds an empty struct.
[[vk::binding(0)]] StructuredBuffer<uint> src;
[[vk::binding(1)]] RWStructuredBuffer<uint> dst;

struct Nothing {};
struct Pair { uint low, high; };
struct Both { Pair first; Pair second; };
struct Sparse { Nothing before; uint value; Nothing after[2]; };

uint total(Both both) { return both.first.low + both.first.high * 10 + both.second.low * 100 + both.second.high * 1000; }
uint valueOf(Sparse sparse) { return sparse.value; }

[numthreads(1, 1, 1)]
void main() {
    Pair first = {src[1], src[2]};
    Both both = {first, {src[3], src[4]}};
    dst[0] = total(both);     // => 4321
    Sparse sparse = {src[7]};
    dst[1] = valueOf(sparse); // => 7
}
