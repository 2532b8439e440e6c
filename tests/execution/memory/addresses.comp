// Pointers from push constants, from memory and from arithmetic lead to values in their own layouts.
// addresses: yes
// beyond old lavapipe: its addresses are not reliable
#version 450
#extension GL_GOOGLE_include_directive : require
#extension GL_EXT_shader_explicit_arithmetic_types : require
#extension GL_EXT_buffer_reference2 : require
#extension GL_EXT_buffer_reference_uvec2 : require
#extension GL_EXT_scalar_block_layout : require
layout(local_size_x = 1) in;
layout(buffer_reference) buffer Node;
layout(buffer_reference, buffer_reference_align = 8) buffer Node { Node next; uint value; };
layout(buffer_reference, buffer_reference_align = 4) buffer Words { uint w[]; };
layout(buffer_reference, buffer_reference_align = 4) buffer Word { uint value; };
layout(buffer_reference, buffer_reference_align = 4) buffer Floats { float f[]; };
layout(buffer_reference, buffer_reference_align = 1) readonly buffer Bytes { int8_t b[]; };
layout(buffer_reference, scalar, buffer_reference_align = 4) readonly buffer Tight { uvec3 v[2]; u16vec2 halves; uvec4 rest[]; };
layout(buffer_reference, std140) readonly buffer Spread { uint a[2]; layout(row_major) mat2 m; };
layout(push_constant) uniform Push { Words src; uint64_t dst; uint64_t scratch; };

void main() {
    Words results = Words(dst);
    uint one = src.w[1];
    results.w[0] = (Word(src) + 7 * int(one)).value;                    // => 7
    results.w[1] = (Word(uint64_t(src) + 40ul) - int(one)).value;       // => 9
    results.w[2] = Bytes(uint64_t(src) + 799ul).b[one];                 // => -56
    Tight tight = Tight(uint64_t(src) + 4ul);
    results.w[3] = tight.v[one].y + tight.halves.x + tight.rest[one].w; // => 27
    Spread spread = Spread(uvec2(src));
    results.w[4] = spread.a[one] + floatBitsToUint(spread.m[0].y);      // => 16

    Node first = Node(scratch), second = Node(scratch + 16ul);
    first.next = second;
    first.value = 30u;
    second.next = Node(dst);
    second.value = 4u;
    uint sum = 0u;
    for (Node node = first; uint64_t(node) != dst; node = node.next) sum += node.value;
    results.w[5] = sum;                                                 // => 34

    results.w[6] = 1u;
    Floats(dst + uint64_t(24u * one)).f[0] = 2.0;                       // => 2.
    results.w[7] = results.w[6] + 1u;                                   // => 0x40000001
}
