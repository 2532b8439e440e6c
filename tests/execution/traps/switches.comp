// Fall-through, a default in the middle, shared labels, and exits from a switch inside a loop.
#version 450
#extension GL_GOOGLE_include_directive : require
#include "../put.glsl"
layout(local_size_x = 1) in;
layout(std430, binding = 0) readonly buffer In { uint w[]; } src;

uint chain(int selector) {
    uint trace = 0u;
    switch (selector) {
        case -1: trace = trace * 10u + 1u;
        case 4: case 0: trace = trace * 10u + 2u;
        default: trace = trace * 10u + 3u; if (selector == 0) break;
        case 2: trace = trace * 10u + 4u; break;
        case 3: return 9u;
        case -2147483647 - 1: trace = 5u;
    }
    return trace;
}

uint inLoop(uint count) {
    uint trace = 0u;
    for (uint i = 0u; i < count; ++i, trace *= 10u) {
        switch (i) {
            case 0u: trace += 1u; continue;
            case 1u:
                switch (count) {
                    case 2u: trace += 2u; continue;
                    case 3u: break;
                    default: trace += 3u;
                }
                trace += 1u;
            case 2u:
                for (uint j = 0u; ; ++j) if (j == i) { trace += j; break; }
                break;
            case 4u: return trace + 7u;
        }
        trace += 1u;
    }
    return trace;
}

void main() {
    int one = int(src.w[1]);
    for (int selector = -one; selector < 5; ++selector) put(chain(selector)); // => 1234 23 34 4 9 234
    put(chain(one << 31));                                                    // => 5
    for (uint count = 2u; count < 6u; ++count) put(inLoop(count * src.w[1])); // => 120 1330 16310 16317
    switch (one * 6      ) { default: put(1u); }                             // => 1
    switch (one) { case 0: put(2u); }
    switch (one++) { case 1: default: case 5: put(one); }                     // => 2
}
