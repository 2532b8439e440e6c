// Coherent and volatile memory holds numbers of every width.
#version 450
#extension GL_GOOGLE_include_directive : require
#extension GL_EXT_shader_explicit_arithmetic_types : require
layout(local_size_x = 2) in;
layout(binding = 0) volatile buffer In { uvec2 pair; uint64_t wide; u16vec2 shorts; } src;
layout(binding = 1) coherent buffer Out { u8vec4 bytes; f16vec2 halves; uint64_t wide; vec2 floats; uint seen; } dst;

void main() {
    uint i = gl_LocalInvocationID.x;
    dst.bytes[i] = uint8_t(src.pair[i] + 1u);   // => 0xCDCD0201
    dst.halves[i] = float16_t(src.shorts[i]);   // => 0x00004400
    if (i == 0u) dst.wide = src.wide + 1ul;     // => 3 3
    dst.floats[i] = float(i);                   // => 0. 1.
    memoryBarrierBuffer();
    barrier();
    if (i == 1u) dst.seen = uint(dst.bytes.x) + uint(dst.wide >> 32) + uint(dst.halves.x); // => 8
}
