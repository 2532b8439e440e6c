// reduction.hlsl, written for CUDA.

constexpr unsigned kBlock = 256;
struct Sizes { unsigned count, stride; };

static __device__ float warpSum(float v) {
    for (int gap = 16; gap > 0; gap /= 2) v += __shfl_down_sync(~0u, v, gap);
    return v;
}

extern "C" __global__ void __launch_bounds__(kBlock)
main_kernel(const float4* __restrict__ values, float* __restrict__ sums, Sizes sizes) {
    __shared__ float warpSums[kBlock / 32];
    float sum = 0;
    for (unsigned i = blockIdx.x * kBlock + threadIdx.x; i < sizes.count; i += sizes.stride) {
        float4 v = values[i];
        sum += (v.x + v.y) + (v.z + v.w);
    }
    sum = warpSum(sum);
    if (threadIdx.x % 32 == 0) warpSums[threadIdx.x / 32] = sum;
    __syncthreads();

    if (threadIdx.x < 32) {
        float total = warpSum(threadIdx.x < kBlock / 32 ? warpSums[threadIdx.x] : 0.0f);
        if (threadIdx.x == 0) sums[blockIdx.x] = total;
    }
}
