// Declarations that share a binding read the same bytes, whatever their types.
// also without 16-bit types: yes
#version 450
#extension GL_GOOGLE_include_directive : require
#extension GL_EXT_shader_explicit_arithmetic_types : require
#extension GL_EXT_scalar_block_layout : require
#include "../put.glsl"
layout(local_size_x = 1) in;
struct Quants { float16_t scale; uint8_t qs[6]; };
struct Packed { float16_t scale; uint16_t qs[3]; };
layout(binding = 0) readonly buffer Words { uint words[]; };
layout(binding = 0) readonly buffer Same { uint same[]; };
layout(binding = 0) readonly buffer Vectors { uvec4 vectors[]; };
layout(binding = 0) readonly buffer Bytes { int8_t bytes[]; };
layout(binding = 0) readonly buffer Blocks { Quants blocks[]; };
layout(binding = 0) readonly buffer Pairs { Packed pairs[]; };
layout(binding = 0, scalar) readonly buffer Header { uint8_t skipped; u8vec3 odd; uint64_t unused; u16vec3 rest[]; } header;
layout(binding = 0) readonly buffer Never { mat4 never[]; };

uint fromFunction(uint i) { return uint(pairs[i].qs[1]) + vectors[i].y; }

void main() {
    uint one = words[1];
    put(same[7] + vectors[one].z);             // => 13
    put(int(bytes[800 * one]));                // => -56
    put(int(bytes[1201 * one]));               // => 1
    put(uvec2(blocks[150].qs[2], blocks[150 * one].qs[one + 2u])); // => 45 1
    put(fromFunction(150u * one));             // => 902
    Quants whole = blocks[200 * one];
    put(uint(whole.qs[2]) + uint(float16BitsToUint16(whole.scale))); // => 545
    put(uvec3(header.rest[one]));              // => 0 6 0
    put(ivec3(bytes.length(), blocks.length(), header.rest.length())); // => 4096 512 680
}
