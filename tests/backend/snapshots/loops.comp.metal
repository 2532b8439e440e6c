#include <metal_stdlib>
using namespace metal;

struct Settings {
    uint count;
    float limit;
};

static float soften(float x) {
    return x < 0.0f ? 0.0f : x * x;
}

// Dispatch whole threadgroups of 64 x 1 x 1.
[[max_total_threads_per_threadgroup(64)]]
kernel void main_kernel(
    device float* values [[buffer(0)]],
    constant Settings& settings [[buffer(1)]],
    uint3 global_id [[thread_position_in_grid]]) {
    uint id = global_id.x;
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
