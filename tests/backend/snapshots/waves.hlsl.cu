using uint = unsigned int;

__shared__ uint leaders;

// Launch with blocks of 64 x 1 x 1.
extern "C" __global__ void __launch_bounds__(64) main_kernel(uint* data) {
    uint id = threadIdx.x;
    if (id == 0u) {
        leaders = 0u;
    }
    __syncthreads();
    uint value = data[id];
    bool test = value > 10u;
    uint mask = __ballot_sync(0xFFFFFFFFu, test);
    if (test) {
        value = __shfl_sync(mask, value, uint(__ffs(mask) - 1));
        if (threadIdx.x % 32u == uint(__ffs(mask) - 1)) {
            atomicAdd(&leaders, 1u);
        }
    }
    __syncthreads();
    data[id] = value + leaders;
}
