// product = left * right, for square row-major matrices whose side is a multiple of 32. A group makes a tile of
// 32 x 32, and a thread four neighbours in a row of it.

static const uint kTile = 32;
static const uint kQuads = kTile / 4;

StructuredBuffer<float4> left : register(t0);
StructuredBuffer<float4> right : register(t1);
RWStructuredBuffer<float4> product : register(u2);
struct Sizes { uint quadsInRow; };
[[vk::push_constant]] ConstantBuffer<Sizes> sizes;

groupshared float4 leftTile[kTile][kQuads];
groupshared float4 rightTile[kTile][kQuads];

[numthreads(kQuads, kTile, 1)]
void main(uint2 cell : SV_DispatchThreadID, uint2 inTile : SV_GroupThreadID) {
    float4 sum = 0;
    for (uint first = 0; first < sizes.quadsInRow; first += kQuads) {
        leftTile[inTile.y][inTile.x] = left[cell.y * sizes.quadsInRow + first + inTile.x];
        rightTile[inTile.y][inTile.x] = right[(4 * first + inTile.y) * sizes.quadsInRow + cell.x];
        GroupMemoryBarrierWithGroupSync();
        [unroll]
        for (uint k = 0; k < kQuads; ++k) {
            float4 a = leftTile[inTile.y][k];
            sum += a.x * rightTile[4 * k][inTile.x];
            sum += a.y * rightTile[4 * k + 1][inTile.x];
            sum += a.z * rightTile[4 * k + 2][inTile.x];
            sum += a.w * rightTile[4 * k + 3][inTile.x];
        }
        GroupMemoryBarrierWithGroupSync();
    }
    product[cell.y * sizes.quadsInRow + cell.x] = sum;
}
