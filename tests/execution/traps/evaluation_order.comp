// A load keeps the value it had, and each side effect happens once and in order.
#version 450
#extension GL_GOOGLE_include_directive : require
#include "../put.glsl"
layout(local_size_x = 1) in;
layout(std430, binding = 0) readonly buffer In { uint w[]; } src;
uint counter = 0u;
shared uint cell;

uint next() { return ++counter; }
uint digits(uint a, uint b, uint c) { return a * 100u + b * 10u + c; }
bool noted(bool value) { counter += 10u; return value; }
uint overwriteCell() { cell = 50u; return 1u; }

void main() {
    uint one = src.w[1];
    put(digits(next(), next(), next()));            // => 123
    put(uvec3(next(), counter, next()));            // => 4 4 5
    uint before = counter, got = next();
    put(before * 10u + got);                        // => 56
    put(uvec2(next()));                             // => 7 7
    put(noted(one == 0u) && noted(true));           // => 0
    put(noted(one == 1u) || noted(true));           // => 1
    put(one == 1u ? next() : next() + next());      // => 28
    cell = 3u * one;
    uint old = cell, added = overwriteCell();
    put(old + added);                               // => 4
    old = cell;
    uint fromAtomic = atomicAdd(cell, 2u);
    put(uvec3(old, fromAtomic, cell));              // => 50 50 52
    dst.w[at] = 5u;
    old = dst.w[at];
    dst.w[at * one] = 6u;
    put(old * 10u + dst.w[at]);                     // => 56
    uint list[2] = uint[](1, 2), i = one - 1u;
    old = list[i];
    list[0] = 9u;
    i++;
    put(old * 10u + list[i]);                       // => 12
    uvec2 v = uvec2(one, 2);
    v = uvec2(v.y, v.x);
    put(v);                                         // => 2 1
    old = one;
    for (uint k = 0u, sum = old + 1u; k < 2u; ++k) { old += 5u; put(sum); } // => 2 2
    int s = int(one);
    put(-(-s)); put(s - -s); put(s - (s - s)); put(~(-s)); put((s << 1) + s); put(8 / (s * 2) * 2); // => 1 2 1 0 3 8
    put((s == 1) == (one == 2u)); put((one & 2u) == 0u); put((s > 0 ? one : 2u) + 4u); // => 0 1 5
}
