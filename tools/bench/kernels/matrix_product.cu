// matrix_product.hlsl, written for CUDA.

constexpr unsigned kTile = 32, kQuads = kTile / 4;
struct Sizes { unsigned quadsInRow; };

static __device__ void addScaled(float4& sum, float a, float4 b) {
    sum.x = fmaf(a, b.x, sum.x);
    sum.y = fmaf(a, b.y, sum.y);
    sum.z = fmaf(a, b.z, sum.z);
    sum.w = fmaf(a, b.w, sum.w);
}

extern "C" __global__ void __launch_bounds__(kQuads * kTile) main_kernel(
    const float4* __restrict__ left, const float4* __restrict__ right, float4* __restrict__ product, Sizes sizes) {
    __shared__ float4 leftTile[kTile][kQuads], rightTile[kTile][kQuads];
    const unsigned x = threadIdx.x, y = threadIdx.y, column = blockIdx.x * kQuads + x, row = blockIdx.y * kTile + y;
    float4 sum = {};
    for (unsigned first = 0; first < sizes.quadsInRow; first += kQuads) {
        leftTile[y][x] = left[row * sizes.quadsInRow + first + x];
        rightTile[y][x] = right[(4 * first + y) * sizes.quadsInRow + column];
        __syncthreads();
        #pragma unroll
        for (unsigned k = 0; k < kQuads; ++k) {
            const float4 a = leftTile[y][k];
            addScaled(sum, a.x, rightTile[4 * k][x]);
            addScaled(sum, a.y, rightTile[4 * k + 1][x]);
            addScaled(sum, a.z, rightTile[4 * k + 2][x]);
            addScaled(sum, a.w, rightTile[4 * k + 3][x]);
        }
        __syncthreads();
    }
    product[row * sizes.quadsInRow + column] = sum;
}
