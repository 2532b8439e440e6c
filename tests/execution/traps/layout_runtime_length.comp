// The length of a runtime array rounds down, in a function too, and for a buffer that is otherwise unused.
#version 450
layout(local_size_x = 1) in;
struct Seven { uint w[7]; };
layout(std430, binding = 0) readonly buffer In { uint head[5]; Seven tail[]; } src;
layout(std430, binding = 1) buffer Out {
    int lengths[2]; // => 145 255
    uint last;      // => 1019
    uvec3 tail[];
} dst;

int inputLength() { return src.tail.length(); }

void main() {
    dst.lengths = int[](inputLength(), dst.tail.length());
    dst.last = src.tail[inputLength() - 1].w[6];
}
