// dxc -T cs_6_0 -HV 2021

struct Particle_stored {
    float3 position;
    float mass;
    float2 wind;
    uint pad[2];
};

struct Frame {
    row_major float4x4 transform;
    float weights[2];
};

RWStructuredBuffer<Particle_stored> particles : register(u0);
ConstantBuffer<Frame> frame : register(b1);

[numthreads(64, 1, 1)]
void main(uint3 global_id : SV_DispatchThreadID) {
    uint id = global_id.x;
    float4 moved = mul(float4(particles[id].position, 1.0f), frame.transform);
    particles[id].position = moved.xyz;
    particles[id].mass *= frame.weights[id & 1u];
}
