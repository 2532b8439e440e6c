// product = left * right, for row-major matrices of any size.
// Dispatch ceil(columns / 8) by ceil(rows / 8) groups.

static const uint kTile = 8;

StructuredBuffer<float> left : register(t0);       // rows x depth
StructuredBuffer<float> right : register(t1);      // depth x columns
RWStructuredBuffer<float> product : register(u2);  // rows x columns
cbuffer Sizes : register(b3) {
    uint rows;
    uint columns;
    uint depth;
};

groupshared float leftTile[kTile][kTile];
groupshared float rightTile[kTile][kTile];

[numthreads(kTile, kTile, 1)]
void main(uint2 cell : SV_DispatchThreadID, uint2 inTile : SV_GroupThreadID) {
    float sum = 0;
    for (uint first = 0; first < depth; first += kTile) {
        // Each thread fetches one element of each tile, which a whole row or column of threads then uses.
        uint2 k = first + inTile;
        leftTile[inTile.y][inTile.x] = cell.y < rows && k.x < depth ? left[cell.y * depth + k.x] : 0;
        rightTile[inTile.y][inTile.x] = cell.x < columns && k.y < depth ? right[k.y * columns + cell.x] : 0;
        GroupMemoryBarrierWithGroupSync();

        [unroll]
        for (uint i = 0; i < kTile; ++i) sum += leftTile[inTile.y][i] * rightTile[i][inTile.x];
        GroupMemoryBarrierWithGroupSync();
    }
    if (cell.y < rows && cell.x < columns) product[cell.y * columns + cell.x] = sum;
}
