// Threads of several groups store the bytes and halves of one word, and none undoes another.
// groups: 3 1 1
// also without 16-bit types: yes
#version 450
#extension GL_GOOGLE_include_directive : require
#extension GL_EXT_shader_explicit_arithmetic_types : require
layout(local_size_x = 8) in;
struct Mixed { uint8_t low; int8_t high; uint16_t wide; };
layout(binding = 1) buffer Out { uint8_t bytes[24]; uint16_t shorts[6]; Mixed mixed[2]; };

void main() {
    uint i = gl_LocalInvocationID.x * 3u + gl_WorkGroupID.x;
    if (i != 5u) bytes[i] = uint8_t(i + 0xF0u);
    // => 0xF3F2F1F0 0xF7F6CDF4 0xFBFAF9F8 0xFFFEFDFC 0x03020100 0x07060504
    if (i < 5u) shorts[i] = uint16_t(0xFFFEu + i); // => 0xFFFFFFFE 0x00010000 0xCDCD0002
    if (i < 2u) mixed[i].low = uint8_t(i);
    if (i - 2u < 2u) mixed[i - 2u].high = int8_t(-int(i));
    if (i - 4u < 2u) mixed[i - 4u].wide = uint16_t(i); // => 0x0004FE00 0x0005FD01
}
