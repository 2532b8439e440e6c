// out and inout arguments that are components, elements, globals, shared memory and buffer memory.
#version 450
#extension GL_GOOGLE_include_directive : require
#include "../put.glsl"
layout(local_size_x = 1) in;
layout(std430, binding = 0) readonly buffer In { uint w[]; } src;
struct Box { uvec3 v; mat2 m; };
uint global = 5u;
shared uvec2 inShared[2];

void twice(inout uint x) { x *= 2u; }
void twice(inout float x) { x *= 2.0; }
void swap(inout uvec2 v) { v = v.yx; }
void fourTimes(inout uint x) { twice(x); twice(x); }
uint bumpAndReadGlobal(inout uint x) { x += 1u; return global; }
void split(uint x, out uint low, out uint high) { low = x & 15u; if (x < 16u) { high = 9u; return; } high = x >> 4; }
void grow(inout Box box, uint i) { twice(box.v[i]); twice(box.m[i][0]); }

void main() {
    uint one = src.w[1];
    uvec4 v = uvec4(1, 2, 3, 4) * one;
    twice(v.y); fourTimes(v[one + 1u]); swap(v.wx);
    put(v);                                   // => 4 4 12 1
    uint i = 0u, list[2] = uint[](3, 4);
    twice(list[i++]);
    put(list[0]); put(list[1]); put(i);       // => 6 4 1
    put(bumpAndReadGlobal(global)); put(global); // => 5 6
    inShared[one] = uvec2(7, 8);
    swap(inShared[one]); twice(inShared[one].y);
    put(inShared[1]);                         // => 8 14
    put(21u); twice(dst.w[at - 1u]);          // => 42
    split(0x5Au * one, v.x, list[one]);
    split(one, v.y, v.z);
    put(v.xyz); put(list[1]);                 // => 10 1 9 5
    Box box = Box(uvec3(1, 2, 3), mat2(1, 2, 3, 4));
    grow(box, one);
    put(box.v); put(box.m[1]);                // => 1 4 3 6. 4.
}
