// A large struct whose layout no target has is loaded whole, by one function, from two places.
#version 450
#extension GL_GOOGLE_include_directive : require
#extension GL_EXT_scalar_block_layout : require
#include "../put.glsl"
layout(local_size_x = 1) in;
struct Large { uint a; uvec4 b; uvec3 c; uint d, e; uvec2 f; uint g[5]; uint h, i; };
layout(binding = 0, scalar) readonly buffer In { Large items[]; };

void show(Large item) { put(uvec4(item.b.y, item.c.z, item.g[item.a % 5u], item.i)); }

void main() {
    show(items[1]);           // => 21 26 35 37
    show(items[items[0].d]);  // => 154 159 166 170
}
