// Direct3D's meaning where another language, or glslang's reading of HLSL, has a different one.
ByteAddressBuffer src : register(t0);
RWStructuredBuffer<uint> dst : register(u1);
static uint at = 0;

void put(uint x) { dst[at++] = x; }
void putFloats(float2 v) { put(asuint(v.x)); put(asuint(v.y)); }
void addBoth(inout uint a, uint b) { a += b; a += b; }

[NumThreads(1, 1, 1)]
void main() {
    float one = src.Load(4);
    float2x2 m = float2x2(1, 2, 3, 4) * one;
    putFloats((m * m)[1]);                        // => 9. 16.
    putFloats(mul(m, m)[1]);                      // => 15. 22.
    putFloats(((float2x2)one)[0]);                // => 1. 1.
    float2x3 wide = {1, 2, 3, 4, 5, 6 * one};
    putFloats(mul(wide, float3(1, 10, 100)));     // => 321. 654.
    putFloats(wide._m12_m01);                     // => 6. 2.
    putFloats(fmod(float2(-7, 7) * one, float2(4, -4))); // => -3. 3.
    putFloats(float2(-7, 7) * one % float2(4, -4));      // => -3. 3.
    put(-7 * (int)one % 4);                       // => -3
    put(asuint(sign(-2.5 * one)));                // => -1
    putFloats(round(float2(2.5, -3.5) * one));    // => 2. -4.
    uint bytes;
    src.GetDimensions(bytes);
    put(bytes);                                   // => 4096
    uint x = one;
    addBoth(x, x);
    put(x);                                       // => 3
}
