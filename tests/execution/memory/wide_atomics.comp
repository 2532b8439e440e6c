// Atomics on 64-bit integers carry into the high word, and compare by their sign.
// refused on msl: 64-bit
// beyond old lavapipe: it has no 64-bit atomics
#version 450
#extension GL_GOOGLE_include_directive : require
#extension GL_EXT_shader_explicit_arithmetic_types : require
#extension GL_EXT_shader_atomic_int64 : require
layout(local_size_x = 40) in;
layout(binding = 1) buffer Out { uint64_t sum; int64_t least; uint64_t most; uint64_t swapped; uint64_t inShared; };
shared uint64_t bits;

void main() {
    uint i = gl_LocalInvocationID.x;
    if (i == 0u) bits = 0ul;
    barrier();
    atomicAdd(sum, 0x80000000ul);                        // => 0xCDCDCDCD 0xCDCDCDE1
    atomicMin(least, (int64_t(i) - 32l) << 58);          // => 0 0x80000000
    atomicMax(most, uint64_t(i + 24u) << 58);            // => 0 0xFC000000
    atomicCompSwap(swapped, i == 7u ? 0xCDCDCDCDCDCDCDCDul : 0xCDCDCDCDul, uint64_t(i) << 32); // => 0 7
    atomicOr(bits, 1ul << i);
    barrier();
    if (i == 0u) inShared = bits;                        // => 0xFFFFFFFF 0xFF
}
