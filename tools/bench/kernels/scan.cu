// scan.hlsl, written for CUDA.

constexpr unsigned kBlock = 256;

extern "C" __global__ void __launch_bounds__(kBlock)
main_kernel(const uint4* __restrict__ values, uint4* __restrict__ sums) {
    __shared__ unsigned warpTotals[kBlock / 32];
    const unsigned id = blockIdx.x * kBlock + threadIdx.x, lane = threadIdx.x % 32, warp = threadIdx.x / 32;
    const uint4 v = values[id];
    const unsigned own = v.x + v.y + v.z + v.w;
    unsigned through = own;
    for (unsigned gap = 1; gap < 32; gap *= 2) {
        const unsigned other = __shfl_up_sync(~0u, through, gap);
        if (lane >= gap) through += other;
    }
    if (lane == 31) warpTotals[warp] = through;
    __syncthreads();

    const unsigned before = through - own + __reduce_add_sync(~0u, lane < warp ? warpTotals[lane] : 0u);
    sums[id] = make_uint4(before, before + v.x, before + v.x + v.y, before + v.x + v.y + v.z);
}
