#version 450
layout(local_size_x = 64) in;
layout(binding = 0) buffer Values { float values[]; };
layout(push_constant) uniform Settings { uint count; float limit; } settings;

float soften(float x) { return x < 0.0 ? 0.0 : x * x; }

void main() {
    uint id = gl_GlobalInvocationID.x;
    if (id >= settings.count) return;
    float sum = 0.0;
    for (int i = 0; i < 8; i++) {
        if (values[id] > settings.limit && i > 2) break;
        sum += soften(values[id] - float(i));
    }
    values[id] = sum;
}
