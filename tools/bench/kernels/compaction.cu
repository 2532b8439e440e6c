// compaction.hlsl, written for CUDA.

struct Sizes { unsigned count; };

extern "C" __global__ void __launch_bounds__(256) main_kernel(
    const unsigned* __restrict__ values, unsigned* __restrict__ kept, unsigned* __restrict__ keptCount, Sizes sizes) {
    const unsigned id = blockIdx.x * 256 + threadIdx.x, lane = threadIdx.x % 32;
    const unsigned value = id < sizes.count ? values[id] : 0;
    const bool keeps = value & 1;
    const unsigned keepers = __ballot_sync(~0u, keeps);
    unsigned first = 0;
    if (lane == 0 && keepers != 0) first = atomicAdd(keptCount, __popc(keepers));
    first = __shfl_sync(~0u, first, 0);
    if (keeps) kept[first + __popc(keepers & ((1u << lane) - 1))] = value;
}
