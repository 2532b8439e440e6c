// Arrays are assigned, passed, returned, compared and chosen, and a copy never follows its original.
#version 450
#extension GL_GOOGLE_include_directive : require
#include "../put.glsl"
layout(local_size_x = 1) in;
layout(std430, binding = 0) readonly buffer In { uint w[]; } src;
struct Holder { uint list[2]; uint grid[2][2]; };
const uint kPrimes[4] = uint[](2, 3, 5, 7);
const Holder kHolder = Holder(uint[](1, 2), uint[][](uint[](3, 4), uint[](5, 6)));
uint global[3] = uint[](10, 20, 30);
shared uint inShared[3];

uint[3] rotated(uint list[3]) { return uint[](list[1], list[2], list[0]); }
uint spoil(uint list[3]) { list[0] = 99u; global[1] = 77u; return list[0] + list[1]; }
void fill(out uint list[3], uint first) { for (uint i = 0u; i < 3u; ++i) list[i] = first + i; }
void put(uint list[3]) { put(uvec3(list[0], list[1], list[2])); }

void main() {
    uint one = src.w[1], a[3], b[3];
    fill(a, one);
    b = a;
    a[one] = 8u;
    put(a); put(b);                       // => 1 8 3 1 2 3
    a = rotated(a);
    put(a);                               // => 8 3 1
    put(rotated(b)[one]);                 // => 3
    put(spoil(global)); put(global);      // => 119 10 77 30
    put(a == b); put(b == uint[](1, 2, 3)); // => 0 1
    put(one == 1u ? b : a);               // => 1 2 3
    b = uint[](b[2], b[1], b[0]);
    inShared = b;
    b[0] = 0u;
    put(rotated(inShared));               // => 2 1 3
    put(kPrimes[one + 2u]);               // => 7
    Holder holder = kHolder;
    holder.grid[0] = holder.list;
    holder.list = kHolder.grid[one];
    put(holder.grid[0][one]); put(holder.list[one]); put(kHolder.grid[0][one]); // => 2 6 4
    for (uint i = 0u; i < 2u; ++i) {
        uint fresh[2] = uint[](4, 5);
        fresh[i] += 10u;
        put(fresh[0] + fresh[1] * 100u);  // => 514 1504
    }
}
