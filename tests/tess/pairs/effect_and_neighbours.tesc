// A point needs its own atomic's result and a replay of its neighbour, and a level needs what the atomic overwrote.
#version 450
layout(vertices = 3) out;
layout(location = 0) in vec4 v[];
layout(location = 0) out vec4 o[];
layout(location = 1) out vec4 mixed[];
layout(binding = 0) buffer Counters { uint count[]; };

void main() {
    int slot = gl_PrimitiveID * 4 + gl_InvocationID;
    uint before = count[slot];
    o[gl_InvocationID] = v[gl_InvocationID] * 3.0;
    uint ticket = 0u;
    if (gl_InvocationID != 1) ticket = atomicAdd(count[slot], uint(abs(o[gl_InvocationID].x)) + 1u);
    mixed[gl_InvocationID] = o[gl_InvocationID] + float(ticket);
    barrier();
    mixed[gl_InvocationID] += o[(gl_InvocationID + 1) % 3];
    mixed[gl_InvocationID].w = float(atomicAdd(count[slot], 3u));
    gl_TessLevelOuter[gl_InvocationID] = 1.0 + float((before + count[slot]) % 3u);
    count[slot] *= 2u;
    gl_TessLevelInner[0] = 2.0;
}
