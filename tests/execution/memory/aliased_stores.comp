// A store through one declaration shows in a load through another, even after the first has been loaded.
// also without 16-bit types: yes
#version 450
#extension GL_GOOGLE_include_directive : require
#extension GL_EXT_shader_explicit_arithmetic_types : require
layout(local_size_x = 1) in;
layout(binding = 0) readonly buffer In { uint w[]; } src;
layout(binding = 1) buffer Words { uint words[]; };
layout(binding = 1) buffer Floats { float floats[]; };
layout(binding = 1) buffer Vectors { vec4 vectors[]; };
layout(binding = 1) buffer Halves { f16vec2 halves[]; };
layout(binding = 1) buffer Shorts { int16_t shorts[]; };
layout(binding = 1) buffer Bytes { u8vec4 bytes[]; };
layout(binding = 1) buffer Longs { uint64_t longs[]; };
layout(binding = 1) buffer Signed { int ints[]; };

void main() {
    uint zero = src.w[0], one = src.w[1];
    words[zero] = 1u;
    floats[src.w[2] - 2u] = 2.0;                 // => 2.
    words[1] = words[zero] + 1u;                 // => 0x40000001
    halves[2] = f16vec2(1.0, -2.0);
    shorts[4u * one] += int16_t(1);              // => 0xC0003C01
    bytes[3u * one].y = uint8_t(0x12);
    bytes[3].zw = bytes[2].yx;                   // => 0x013C12CD
    vectors[one] = vec4(floats[zero], 3, 4, 5);  // => 2. 3. 4.
    longs[4u * one] = longs[zero] + 2ul;
    ints[7] = -5;
    atomicMax(ints[7], -2);
    atomicAdd(words[7], 1u);                     // => -1 0x40000002 0x40000001
    bytes[10] = u8vec4(1, 2, 3, 0xF4);           // => 0xF4030201
    ints[11] = shorts[21u * one];                // => -3069
}
