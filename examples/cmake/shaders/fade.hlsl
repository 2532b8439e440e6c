RWStructuredBuffer<float4> colours : register(u0);
cbuffer Fade : register(b1) {
    float3 goal;
    float amount;
};

[numthreads(GROUP_SIZE, 1, 1)]
void main(uint id : SV_DispatchThreadID) {
    colours[id].rgb = lerp(colours[id].rgb, goal, amount);
}
