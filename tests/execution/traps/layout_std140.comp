// A uniform buffer with padded arrays, nested structs and both matrix orders. Each word holds its offset.
// input: float
#version 450
#extension GL_GOOGLE_include_directive : require
#include "../put.glsl"
layout(local_size_x = 1) in;
struct Inner { float a; vec2 b; mat2 m; float tail; };
struct Outer { vec3 v; Inner inner[2]; float f[2]; vec3 w; float afterW; };
layout(std140, binding = 0) uniform In {
    float zero;
    Outer outer[2];
    vec2 pairs[2];
    float afterPairs;
    layout(row_major) mat3x2 byRows;
    float afterRows;
    mat2x3 byColumns;
    float afterColumns;
    layout(row_major) mat2 rowList[2];
    float grid[2][2];
    layout(offset = 800) float far;
} src;

void put(Inner x) { put(x.a); put(x.b); put(x.m[0]); put(x.m[1]); put(x.tail); }

void main() {
    uint one = uint(src.zero) + 1u;
    put(src.outer[one].v);                   // => 52. 53. 54.
    put(src.outer[0].inner[one]);            // => 24. 26. 27. 28. 29. 32. 33. 36.
    put(src.outer[one].inner[0].m[one][one]); // => 65.
    Outer whole = src.outer[one];
    put(whole.inner[one]);                   // => 72. 74. 75. 76. 77. 80. 81. 84.
    put(whole.f[one]); put(whole.w);         // => 92. 96. 97. 98.
    put(whole.afterW);                       // => 99.
    put(src.pairs[one]); put(src.afterPairs); // => 104. 105. 108.
    put(src.byRows[one + 1u]);               // => 114. 118.
    put(src.byRows * vec3(1, 0, 2));         // => 340. 352.
    put(src.afterRows);                      // => 120.
    put(src.byColumns[one]);                 // => 128. 129. 130.
    put(src.afterColumns);                   // => 132.
    mat2 list[2] = src.rowList;
    put(list[one][0]); put(src.rowList[one][one]); // => 144. 148. 145. 149.
    put(src.grid[one][0]); put(src.grid[0][one]);  // => 160. 156.
    put(src.far);                            // => 200.
}
