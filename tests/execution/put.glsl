// Appends results to the output, one word for each component.
layout(std430, binding = 1) buffer Out { uint w[]; } dst;
uint at = 0u;

void put(uint x) { dst.w[at++] = x; }
void put(int x) { put(uint(x)); }
void put(bool x) { put(x ? 1u : 0u); }
void put(float x) { put(floatBitsToUint(x)); }
#define PUT_VECTORS(two, three, four)               \
    void put(two v) { put(v.x); put(v.y); }         \
    void put(three v) { put(v.xy); put(v.z); }      \
    void put(four v) { put(v.xy); put(v.zw); }
PUT_VECTORS(uvec2, uvec3, uvec4)
PUT_VECTORS(ivec2, ivec3, ivec4)
PUT_VECTORS(vec2, vec3, vec4)
PUT_VECTORS(bvec2, bvec3, bvec4)
