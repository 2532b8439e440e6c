// Terrain from a height map. Edges near the eye get more segments, and a patch that is out of range is dropped.
struct Point {
    float2 uv : TEXCOORD;
    float4 position : SV_Position;
};

struct Levels {
    float edges[4] : SV_TessFactor;
    float inside[2] : SV_InsideTessFactor;
};

cbuffer Terrain : register(b0) {
    float3 eye;
    float detail;
    float range;
    float height;
};
Texture2D<float> heights : register(t1);
SamplerState smoothly : register(s2);

// The corners go round the patch, and edge i ends at corner i.
Levels chooseLevels(InputPatch<Point, 4> corners) {
    Levels levels;
    float nearest = range;
    for (int edge = 0; edge < 4; ++edge) {
        float away = distance(eye, 0.5 * (corners[edge].position.xyz + corners[(edge + 3) & 3].position.xyz));
        nearest = min(nearest, away);
        levels.edges[edge] = clamp(detail / away, 2, 64);
    }
    levels.inside[0] = max(levels.edges[1], levels.edges[3]);
    levels.inside[1] = max(levels.edges[0], levels.edges[2]);
    if (nearest >= range) levels.edges[0] = 0;
    return levels;
}

[domain("quad")]
[partitioning("fractional_even")]
[outputtopology("triangle_cw")]
[outputcontrolpoints(4)]
[patchconstantfunc("chooseLevels")]
Point hull(InputPatch<Point, 4> corners, uint id : SV_OutputControlPointID) {
    return corners[id];
}

[domain("quad")]
Point domain(Levels levels, const OutputPatch<Point, 4> corners, float2 at : SV_DomainLocation) {
    Point result;
    result.uv = lerp(lerp(corners[0].uv, corners[1].uv, at.x), lerp(corners[3].uv, corners[2].uv, at.x), at.y);
    float4 near = lerp(corners[0].position, corners[1].position, at.x);
    float4 far = lerp(corners[3].position, corners[2].position, at.x);
    result.position = lerp(near, far, at.y);
    result.position.y += height * heights.SampleLevel(smoothly, result.uv, 0);
    return result;
}
