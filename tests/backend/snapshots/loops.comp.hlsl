// dxc -T cs_6_0 -HV 2021

struct Settings {
    uint count;
    float limit;
};

RWStructuredBuffer<float> values : register(u0);
ConstantBuffer<Settings> settings : register(b1);

float soften(float x) {
    return x < 0.0f ? 0.0f : x * x;
}

[numthreads(64, 1, 1)]
void main(uint3 global_id : SV_DispatchThreadID) {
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
