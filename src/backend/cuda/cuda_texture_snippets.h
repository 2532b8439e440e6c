#pragma once

#include "backend/cuda/cuda_support.h"

// What an output samples with. A texture object holds its sampler's state, so one for each pair of a texture and a
// sampler cannot serve a shader that picks both at run time. Instead a texture brings an object that does not filter
// and one that does, and these functions apply the sampler, by Vulkan's rules.
namespace shadeport::backend::texture_snippets {

inline constexpr Snippet kCoordinates = {R"(// The components of a scalar or a vector, then zeros.
template <typename T>
struct Coordinates {
    T at[4] = {};
    __device__ Coordinates() {}
    template <typename V> __device__ Coordinates(V v) { memcpy(at, &v, sizeof(V)); }
    __device__ T& operator[](int axis) { return at[axis]; }
};)"};

inline constexpr Snippet kTextureFields = {R"(struct TextureFields {
    cudaTextureObject_t nearest, linear;
    uint width, height, depth, levels, samples, channels, bits, encoding;
    __device__ uint size(int axis, uint level) const {
        return max((axis == 0 ? width : axis == 1 ? height : depth) >> level, 1u);
    }
};)",
                                           {&kCoordinates}};

inline constexpr Snippet kSamplerState = {R"(struct SamplerState {
    uint min_filter, mag_filter, level_filter, address[3], compare;
    float lod_bias, min_lod, max_lod, border[4];
};)"};

inline constexpr Snippet kFillChannels = {R"(template <typename T>
static __device__ T fill_channels(const TextureFields& t, T v) {
    return {v.x, t.channels > 1 ? v.y : 0, t.channels > 2 ? v.z : 0, t.channels > 3 ? v.w : 1};
})"};

inline constexpr Snippet kReadTexel = {R"(template <typename Tex>
static __device__ typename Tex::Texel read_texel(const Tex& t, Coordinates<int> p, int layer, int level) {
    Coordinates<float> centre;
    for (int axis = 0; axis < Tex::axes; axis++) centre[axis] = (p[axis] + 0.5f) / t.size(axis, level);
    return fill_channels(t, Tex::lookup(t.nearest, centre, layer, level));
})",
                                       {&kFillChannels}};

inline constexpr Snippet kFetch = {R"(template <typename Tex>
static __device__ typename Tex::Texel texel_fetch(const Tex& t, Coordinates<int> p, uint level) {
    bool inside = level < t.levels && uint(p[Tex::axes]) < t.depth;
    for (int axis = 0; axis < Tex::axes; axis++) inside = inside && uint(p[axis]) < t.size(axis, level);
    return inside ? read_texel(t, p, p[Tex::axes], level) : typename Tex::Texel{};
})",
                                   {&kReadTexel}};

inline constexpr Snippet kFetchSample = {R"(// Each sample has a layer of its own.
template <typename Tex>
static __device__ typename Tex::Texel sample_fetch(Tex t, Coordinates<int> p, uint sample) {
    p[2] = p[2] * t.samples + sample;
    t.depth *= t.samples;
    return texel_fetch(t, p, 0);
})",
                                         {&kFetch}};

inline constexpr Snippet kFootprint = {R"(// The texels around a point: the first, and the point's distance from it.
struct TexelFootprint {
    Coordinates<int> first;
    Coordinates<float> weight;
    int layer, level;
    bool linear;
};)"};

// These three have overloads for cubes.

inline constexpr Snippet kChooseLayer = {R"(template <typename Tex>
static __device__ int choose_layer(const Tex& t, Coordinates<float>& p) {
    return min(__float2uint_rn(p[Tex::axes]), t.depth - 1);
})"};

inline constexpr Snippet kAddressTexel = {R"(// Applies an address mode. The border is -1.
template <typename Tex>
static __device__ int address_texel(const Tex& t, const SamplerState& s, int axis, int i, int level) {
    int size = t.size(axis, level);
    if (i >= 0 && i < size) return i;
    int mirrored = i < 0 ? -1 - i : i;
    switch (s.address[axis]) {
        case 0: return i < 0 ? size - 1 - mirrored % size : i % size;
        case 1: return min(mirrored % (2 * size), 2 * size - 1 - mirrored % (2 * size));
        case 2: return i < 0 ? 0 : size - 1;
        case 3: return -1;
        default: return min(mirrored, size - 1);
    }
})"};

inline constexpr Snippet kFootprintTexel = {R"(template <typename Tex>
static __device__ typename Tex::Texel footprint_texel(const Tex& t, const SamplerState& s, TexelFootprint f, int corner) {
    using T = decltype(Tex::Texel::x);
    for (int axis = 0; axis < Tex::axes; axis++) {
        f.first[axis] = address_texel(t, s, axis, f.first[axis] + (corner >> axis & 1), f.level);
        if (f.first[axis] >= 0) continue;
        return fill_channels(t, typename Tex::Texel{T(s.border[0]), T(s.border[1]), T(s.border[2]), T(s.border[3])});
    }
    return read_texel(t, f.first, f.layer, f.level);
})",
                                            {&kFootprint, &kAddressTexel, &kReadTexel}};

inline constexpr Snippet kCubeDirection = {R"(// Past a face's edge, this points into the next face.
static __device__ float3 cube_direction(int face, Coordinates<float> p) {
    float s = 2.0f * p[0] - 1.0f, t = 2.0f * p[1] - 1.0f, sign = face % 2 == 0 ? 1.0f : -1.0f;
    if (face < 2) return {sign, -t, -sign * s};
    return face < 4 ? float3{s, sign, sign * t} : float3{sign * s, -t, sign};
})",
                                           {&kCoordinates}};

inline constexpr Snippet kCubeFace = {R"(static __device__ int cube_face(Coordinates<float> p) {
    float x = fabsf(p[0]), y = fabsf(p[1]), z = fabsf(p[2]);
    return z >= x && z >= y ? 4 + (p[2] < 0.0f) : y >= x ? 2 + (p[1] < 0.0f) : p[0] < 0.0f;
})"};

inline constexpr Snippet kOnCubeFace = {R"(// A vector along a face's two axes, and out of the face.
static __device__ float3 on_cube_face(int face, Coordinates<float> p) {
    float sign = face % 2 == 0 ? 1.0f : -1.0f;
    if (face < 2) return {-sign * p[2], -p[1], sign * p[0]};
    return face < 4 ? float3{p[0], sign * p[2], sign * p[1]} : float3{sign * p[0], -p[1], sign * p[2]};
})",
                                        {&kCubeFace}};

// In these, {0} is the cube's type.

inline constexpr std::string_view kCubeChooseLayer = R"(// Also turns the direction into a point on the face.
static __device__ int choose_layer(const {0}& t, Coordinates<float>& p) {{
    int face = cube_face(p);
    float3 v = on_cube_face(face, p);
    p[0] = fminf(0.5f * v.x / v.z + 0.5f, 0.99999994f);
    p[1] = fminf(0.5f * v.y / v.z + 0.5f, 0.99999994f);
    return 6 * min(__float2uint_rn(p[3]), t.depth / 6 - 1) + face;
}})";

inline constexpr std::string_view kCubeAddressTexel =
    R"(static __device__ int address_texel(const {0}& t, const SamplerState&, int, int i, int level) {{
    return uint(i) < t.size(0, level) ? i : -1;
}})";

inline constexpr std::string_view kCubeFootprintTexel =
    R"(static __device__ float4 footprint_texel(const {0}& t, const SamplerState&, TexelFootprint f, int corner) {{
    int last = t.size(0, f.level) - 1, x = f.first[0] + corner % 2, y = f.first[1] + corner / 2;
    int near_x = min(max(x, 0), last), near_y = min(max(y, 0), last);
    if (x == near_x || y == near_y) return read_texel(t, make_int2(x, y), f.layer, f.level);
    // Only three texels meet at a corner of the cube. The fourth is their mean.
    float4 a = read_texel(t, make_int2(near_x, near_y), f.layer, f.level);
    float4 b = read_texel(t, make_int2(x, near_y), f.layer, f.level);
    float4 c = read_texel(t, make_int2(near_x, y), f.layer, f.level);
    return {{(a.x + b.x + c.x) / 3, (a.y + b.y + c.y) / 3, (a.z + b.z + c.z) / 3, (a.w + b.w + c.w) / 3}};
}})";

inline constexpr std::string_view kIntegerCubeFootprintTexel =
    R"(static __device__ {0}::Texel footprint_texel(const {0}& t, const SamplerState&, TexelFootprint f, int corner) {{
    return read_texel(t, make_int2(f.first[0] + corner % 2, f.first[1] + corner / 2), f.layer, f.level);
}})";

inline constexpr Snippet kFindFootprint = {R"(template <typename Tex>
static __device__ TexelFootprint find_footprint(
    const Tex& t, Coordinates<float> p, Coordinates<int> offset, int level, bool linear) {
    TexelFootprint f = {{}, {}, choose_layer(t, p), level, linear};
    for (int axis = 0; axis < Tex::axes; axis++) {
        float at = fminf(fmaxf(p[axis] * t.size(axis, level) - (linear ? 0.5f : 0.0f), -1e9f), 1e9f);
        f.first[axis] = int(floorf(at)) + offset[axis];
        f.weight[axis] = linear ? at - floorf(at) : 0.0f;
    }
    return f;
})",
                                           {&kFootprint}};

inline constexpr Snippet kChooseLevel = {
    R"(// Gives the level, with a fraction if two are blended, and the level of detail before it is clamped.
static __device__ float2 choose_level(const TextureFields& t, const SamplerState& s, float lod) {
    float level = fminf(fmaxf(fminf(fmaxf(lod + s.lod_bias, s.min_lod), s.max_lod), 0.0f), t.levels - 1.0f);
    return {s.level_filter ? level : ceilf(level + 0.5f) - 1.0f, lod + s.lod_bias};
})"};

inline constexpr Snippet kAddWeighted = {
    R"(static __device__ float4 add_weighted(float4 sum, float4 v, float weight) {
    return {sum.x + v.x * weight, sum.y + v.y * weight, sum.z + v.z * weight, sum.w + v.w * weight};
})"};

inline constexpr Snippet kBlendCorners = {R"(template <int Axes, typename Read>
static __device__ float4 blend_corners(TexelFootprint f, Read read) {
    float4 sum = {-0.0f, -0.0f, -0.0f, -0.0f};
    #pragma unroll 1
    for (int corner = 0; corner < (f.linear ? 1 << Axes : 1); corner++) {
        float weight = 1.0f;
        for (int axis = 0; axis < Axes; axis++) weight *= corner >> axis & 1 ? f.weight[axis] : 1.0f - f.weight[axis];
        if (weight != 0.0f) sum = add_weighted(sum, read(corner), weight);
    }
    return sum;
})",
                                          {&kFootprint, &kAddWeighted}};

inline constexpr Snippet kBlendLevels = {R"(template <typename Tex, typename Filter>
static __device__ float4 blend_levels(
    const Tex& t, const SamplerState& s, Coordinates<float> p, float lod, Coordinates<int> offset, Filter filter) {
    float2 chosen = choose_level(t, s, lod);
    bool linear = fminf(fmaxf(chosen.y, s.min_lod), s.max_lod) > 0.0f ? s.min_filter : s.mag_filter;
    float4 sum = {-0.0f, -0.0f, -0.0f, -0.0f};
    #pragma unroll 1
    for (int level = int(chosen.x); level - 1 < chosen.x; level++) {
        sum = add_weighted(sum, filter(find_footprint(t, p, offset, level, linear)), 1.0f - fabsf(chosen.x - level));
    }
    return sum;
})",
                                         {&kChooseLevel, &kFindFootprint, &kAddWeighted}};

inline constexpr Snippet kFilterTexels = {
    R"(// The texture unit filters, unless the texels lie across a seam or on the border.
template <typename Tex>
static __device__ float4 filter_texels(const Tex& t, const SamplerState& s, TexelFootprint f) {
    Coordinates<float> p;
    bool adjacent = f.linear;
    for (int axis = 0; axis < Tex::axes; axis++) {
        int a = address_texel(t, s, axis, f.first[axis], f.level);
        int b = address_texel(t, s, axis, f.first[axis] + 1, f.level);
        adjacent = adjacent && a >= 0 && b >= 0 && abs(b - a) <= 1;
        p[axis] = (a + 0.5f + (b - a) * f.weight[axis]) / t.size(axis, f.level);
    }
    if (adjacent) return fill_channels(t, Tex::lookup(t.linear, p, f.layer, f.level));
    return blend_corners<Tex::axes>(f, [&](int corner) { return footprint_texel(t, s, f, corner); });
})",
    {&kBlendCorners}};

inline constexpr Snippet kSampleLevel = {R"(template <typename Tex>
static __device__ float4 sample_level(
    const Tex& t, const SamplerState& s, Coordinates<float> p, float lod, Coordinates<int> offset = {}) {
    return blend_levels(t, s, p, lod, offset, [&](TexelFootprint f) { return filter_texels(t, s, f); });
})",
                                         {&kFilterTexels, &kBlendLevels}};

inline constexpr Snippet kSampleNearest = {R"(template <typename Tex>
static __device__ typename Tex::Texel sample_nearest(
    const Tex& t, const SamplerState& s, Coordinates<float> p, float lod, Coordinates<int> offset = {}) {
    return footprint_texel(t, s, find_footprint(t, p, offset, int(choose_level(t, s, lod).x), false), 0);
})",
                                           {&kChooseLevel, &kFindFootprint}};

inline constexpr Snippet kCompareDepth = {
    R"(// The sampler's comparison has a bit for each of less, equal and greater.
static __device__ float compare_depth(const TextureFields& t, const SamplerState& s, float reference, float depth) {
    if (t.encoding == 0) reference = __saturatef(reference);
    return s.compare & (reference < depth ? 1 : reference == depth ? 2 : 4) ? 1.0f : 0.0f;
})"};

inline constexpr Snippet kSampleCompare = {R"(template <typename Tex>
static __device__ float sample_compare(
    const Tex& t, const SamplerState& s, Coordinates<float> p, float reference, float lod, Coordinates<int> offset = {}) {
    return blend_levels(t, s, p, lod, offset, [&](TexelFootprint f) {
        return blend_corners<Tex::axes>(f, [&](int corner) {
            return float4{compare_depth(t, s, reference, footprint_texel(t, s, f, corner).x)};
        });
    }).x;
})",
                                           {&kCompareDepth, &kBlendCorners, &kBlendLevels}};

inline constexpr Snippet kGather = {R"(template <int Channel, typename Tex>
static __device__ typename Tex::Texel gather_texels(
    const Tex& t, const SamplerState& s, Coordinates<float> p, Coordinates<int> offset = {}) {
    TexelFootprint f = find_footprint(t, p, offset, 0, true);
    auto read = [&](int corner) {
        auto v = footprint_texel(t, s, f, corner);
        return Channel == 0 ? v.x : Channel == 1 ? v.y : Channel == 2 ? v.z : v.w;
    };
    return {read(2), read(3), read(1), read(0)};
})",
                                    {&kFindFootprint}};

inline constexpr Snippet kGatherCompare = {R"(template <typename Tex>
static __device__ float4 gather_compare(
    const Tex& t, const SamplerState& s, Coordinates<float> p, float reference, Coordinates<int> offset = {}) {
    float4 v = gather_texels<0>(t, s, p, offset);
    auto test = [&](float depth) { return compare_depth(t, s, reference, depth); };
    return {test(v.x), test(v.y), test(v.z), test(v.w)};
})",
                                           {&kCompareDepth, &kGather}};

inline constexpr Snippet kGradientLevel = {R"(template <typename Tex>
static __device__ float gradient_level(const Tex& t, Coordinates<float> dx, Coordinates<float> dy) {
    float along_x = 0.0f, along_y = 0.0f;
    for (int axis = 0; axis < Tex::axes; axis++) {
        float x = dx[axis] * t.size(axis, 0), y = dy[axis] * t.size(axis, 0);
        along_x += x * x;
        along_y += y * y;
    }
    return 0.5f * log2f(fmaxf(along_x, along_y));
})"};

inline constexpr Snippet kCubeGradientLevel = {R"(template <typename Tex>
static __device__ float cube_gradient_level(const Tex& t, Coordinates<float> p, float3 dx, float3 dy) {
    int face = cube_face(p);
    float3 v = on_cube_face(face, p);
    auto slope = [&](float3 d) {
        return make_float2((d.x - v.x * d.z / v.z) / (2.0f * v.z), (d.y - v.y * d.z / v.z) / (2.0f * v.z));
    };
    return gradient_level(t, slope(on_cube_face(face, dx)), slope(on_cube_face(face, dy)));
})",
                                               {&kOnCubeFace, &kGradientLevel}};

}  // namespace shadeport::backend::texture_snippets
