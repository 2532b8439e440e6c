// Comparisons, selection and conversion of vectors, and components chosen at run time.
#version 450
#extension GL_GOOGLE_include_directive : require
#include "../put.glsl"
layout(local_size_x = 1) in;
layout(std430, binding = 0) readonly buffer In { uint w[]; } src;

void main() {
    uint one = src.w[1];
    ivec4 s = ivec4(-1, 0, 1, 2) * int(one);
    uvec4 u = uvec4(s);
    vec4 f = vec4(s);
    put(lessThan(s, ivec4(1))); put(lessThan(u, uvec4(1)));       // => 1 1 0 0 0 1 0 0
    put(greaterThanEqual(f.xyz, vec3(0))); put(notEqual(u.zw, uvec2(2))); // => 0 1 1 1 0
    bvec4 b = bvec4(s);
    put(not(b)); put(bvec2(f.yx));                                // => 0 1 0 0 0 1
    put(any(b.yy)); put(any(b.yz)); put(all(b.xzw)); put(all(b)); // => 0 1 1 0
    put(equal(b.xy, b.zw)); put(b.x ^^ b.z); put(b.xz == b.zw);   // => 1 0 0 1
    put(mix(s, s.wzyx, b)); put(mix(f.xy, f.zw, b.xy));           // => 2 0 0 -1 1. 0.
    put(mix(b.xy, not(b.xy), b.yx));                              // => 1 1
    put(b.y ? f.xy : f.zw);                                       // => 1. 2.
    put(vec2(b.xy)); put(ivec2(b.yz)); put(uvec2(b.xy) * 7u);     // => 1. 0. 0 1 7 0
    put(s >> one); put(1u << u.zw.y); put(7 - s.xy); put(6.0 / f.zw); // => -1 0 0 1 4 8 7 6. 3.
    s[one + 1u] = s[one - 1u] * 5;
    b[one] = true;
    put(s); put(all(b));                                          // => -1 0 -5 2 1
    s.wx += s.zw.yx.yx;
    put(s.xw);                                                    // => 1 -3
    put(floatBitsToInt(f.xz)); put(intBitsToFloat(ivec2(0x40400000) * int(one))); // => 0xBF800000 0x3F800000 3. 3.
    put(isnan(uintBitsToFloat(uvec3(0x7FC00000u, 0x7F800000u, 1u) * one))); // => 1 0 0
    put(isinf(uintBitsToFloat(uvec3(0x7FC00000u, 0xFF800000u, 1u) * one))); // => 0 1 0
    mat2 m = mat2(f);
    m[one][one - 1u] = 9.0;
    put(m[1]); put(mat3(m)[2]); put(m == mat2(f)); put((-m)[1]);  // => 9. 2. 0. 0. 1. 0 -9. -2.
}
