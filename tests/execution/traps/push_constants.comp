// Push constants follow std430, which is the native layout of no target.
// input: float
#version 450
#extension GL_GOOGLE_include_directive : require
#include "../put.glsl"
layout(local_size_x = 1) in;
struct Pair { float a; vec2 b; };
layout(push_constant) uniform Push {
    float zero;
    float list[3];
    vec3 v;
    float beside;
    Pair pairs[2];
    layout(row_major) mat3x2 byRows;
    mat2 m;
    layout(offset = 124) float last;
} push;

float fromFunction(uint i) { return push.list[i]; }

void main() {
    uint one = uint(push.zero) + 1u;
    put(fromFunction(one + 1u));    // => 3.
    put(push.v); put(push.beside);  // => 4. 5. 6. 7.
    Pair pair = push.pairs[one];
    put(pair.a); put(pair.b);       // => 12. 14. 15.
    put(push.byRows[one]);          // => 17. 21.
    put(push.m[one]);               // => 26. 27.
    put(push.last);                 // => 31.
}
