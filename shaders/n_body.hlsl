// One semi-implicit Euler step of bodies under gravity, with G = 1. Dispatch ceil(bodyCount / 64) groups.

static const uint kGroupSize = 64;

struct Body {
    float3 position;
    float mass;
    float3 velocity;
};

StructuredBuffer<Body> before : register(t0);
RWStructuredBuffer<Body> after : register(u1);
cbuffer Parameters : register(b2) {
    uint bodyCount;
    float timeStep;
    float softening;  // Above zero. It keeps close pairs finite, and makes a body's pull on itself zero.
};

groupshared float4 attractors[kGroupSize];  // Position and mass.

float3 pull(float3 position, float4 attractor) {
    float3 offset = attractor.xyz - position;
    float nearness = rsqrt(dot(offset, offset) + softening * softening);
    return offset * (attractor.w * nearness * nearness * nearness);
}

[numthreads(kGroupSize, 1, 1)]
void main(uint id : SV_DispatchThreadID, uint thread : SV_GroupIndex) {
    Body body = before[min(id, bodyCount - 1)];

    float3 acceleration = 0;
    for (uint first = 0; first < bodyCount; first += kGroupSize) {
        Body other = before[min(first + thread, bodyCount - 1)];
        attractors[thread] = float4(other.position, other.mass);
        GroupMemoryBarrierWithGroupSync();

        uint filled = min(kGroupSize, bodyCount - first);
        for (uint i = 0; i < filled; ++i) acceleration += pull(body.position, attractors[i]);
        GroupMemoryBarrierWithGroupSync();
    }

    body.velocity += acceleration * timeStep;
    body.position += body.velocity * timeStep;
    if (id < bodyCount) after[id] = body;
}
