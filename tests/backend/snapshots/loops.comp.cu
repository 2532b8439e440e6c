using uint = unsigned int;

struct Settings {
    uint count;
    float limit;
};

static __device__ float soften(float x) {
    return x < 0.0f ? 0.0f : x * x;
}

// Launch with blocks of 64 x 1 x 1.
extern "C" __global__ void __launch_bounds__(64) main_kernel(float* values, Settings settings) {
    uint id = blockIdx.x * 64u + threadIdx.x;
    if (id >= settings.count) {
        return;
    }
    float sum = 0.0f;
    for (int i = 0; i < 8; i++) {
        if (values[id] > settings.limit && i > 2) {
            break;
        }
        sum += soften(values[id] - float(i));
    }
    values[id] = sum;
}
