// Arrays of buffers: sized, unbounded, indexed apart by each thread, and declared twice. Binding 2 is only read.
// buffer arrays: 2 3
// beyond old lavapipe: it has no descriptor indexing
#version 450
#extension GL_GOOGLE_include_directive : require
#extension GL_EXT_shader_explicit_arithmetic_types : require
#extension GL_EXT_nonuniform_qualifier : require
layout(local_size_x = 3) in;
layout(binding = 0) readonly buffer In { uint w[]; } src;
layout(binding = 1) buffer Out { uint w[]; } dst;
layout(binding = 2) readonly buffer Words { uint w[]; } words[3];
layout(binding = 2) readonly buffer Headed { uvec2 head; u16vec2 rest[]; } headed[3];
layout(binding = 3) buffer Counters { uint first; int rest[]; } counters[];

void main() {
    uint i = gl_LocalInvocationID.x;
    dst.w[i] = words[nonuniformEXT(2u - i)].w[i];                        // => 300 201 102
    dst.w[3u + i] = words[src.w[2]].w.length() + i;                      // => 16 17 18
    dst.w[6u + i] = headed[src.w[1]].rest[i].x + headed[2].head.y;       // => 503 504 505
    dst.w[9u + i] = headed[1].rest.length();                             // => 10 10 10
    counters[nonuniformEXT(i)].rest[1] = -int(i);
    atomicAdd(counters[nonuniformEXT(i)].rest[1], 5);
    dst.w[12u + i] = counters[nonuniformEXT(i)].rest[1] + counters[nonuniformEXT(i)].first; // => 105 204 303
    dst.w[15u + i] = counters[src.w[1]].rest.length();                   // => 11 11 11
}
