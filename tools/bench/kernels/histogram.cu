// histogram.hlsl, written for CUDA.

constexpr unsigned kBins = 256;
struct Sizes { unsigned count, stride; };

extern "C" __global__ void __launch_bounds__(kBins)
main_kernel(const uint4* __restrict__ values, unsigned* __restrict__ counts, Sizes sizes) {
    __shared__ unsigned bins[kBins];
    bins[threadIdx.x] = 0;
    __syncthreads();
    for (unsigned i = blockIdx.x * kBins + threadIdx.x; i < sizes.count; i += sizes.stride) {
        const uint4 v = values[i];
        atomicAdd(&bins[v.x % kBins], 1);
        atomicAdd(&bins[v.y % kBins], 1);
        atomicAdd(&bins[v.z % kBins], 1);
        atomicAdd(&bins[v.w % kBins], 1);
    }
    __syncthreads();
    if (const unsigned count = bins[threadIdx.x]) atomicAdd(&counts[threadIdx.x], count);
}
