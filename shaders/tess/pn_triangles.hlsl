// Curved point-normal triangles (Vlachos, Peters, Boyd and Mitchell, 2001): a cubic patch through the corners that is
// tangent to their normals. Each control point shapes the edge from its corner to the next.
struct Point {
    float3 normal : NORMAL;
    float4 position : SV_Position;
};

struct Corner {
    [[vk::location(0)]] float3 normal : NORMAL;
    [[vk::location(1)]] float3 near : NEAR;
    [[vk::location(2)]] float3 far : FAR;
    float4 position : SV_Position;
};

struct Patch {
    float edges[3] : SV_TessFactor;
    float inside : SV_InsideTessFactor;
    [[vk::location(3)]] float3 centre : CENTRE;
};

[[vk::constant_id(0)]] const float kLevel = 6;

// The point a third of the way along, pressed into the tangent plane at `from`.
float3 onTangentPlane(float3 from, float3 to, float3 n) {
    return (2 * from + to - dot(to - from, n) * n) / 3;
}

Patch shapePatch(const OutputPatch<Corner, 3> corners) {
    Patch patch;
    patch.centre = 0;
    for (int i = 0; i < 3; ++i) {
        patch.centre += (corners[i].near + corners[i].far) / 4 - corners[i].position.xyz / 6;
        patch.edges[i] = kLevel;
    }
    patch.inside = kLevel;
    return patch;
}

[domain("tri")]
[partitioning("integer")]
[outputtopology("triangle_cw")]
[outputcontrolpoints(3)]
[patchconstantfunc("shapePatch")]
Corner hull(InputPatch<Point, 3> points, uint id : SV_OutputControlPointID) {
    uint next = (id + 1) % 3;
    float3 from = points[id].position.xyz;
    float3 to = points[next].position.xyz;
    Corner corner;
    corner.position = float4(from, 1);
    corner.normal = normalize(points[id].normal);
    corner.near = onTangentPlane(from, to, corner.normal);
    corner.far = onTangentPlane(to, from, normalize(points[next].normal));
    return corner;
}

[domain("tri")]
Point domain(Patch patch, const OutputPatch<Corner, 3> corners, float3 at : SV_DomainLocation) {
    float3 position = 6 * at.x * at.y * at.z * patch.centre;
    float3 direction = 0;
    for (int i = 0; i < 3; ++i) {
        float own = at[i];
        float next = at.yzx[i];
        position += own * own * own * corners[i].position.xyz +
                    3 * own * next * (own * corners[i].near + next * corners[i].far);
        direction += own * corners[i].normal;
    }
    Point result;
    result.position = float4(position, 1);
    result.normal = normalize(direction);
    return result;
}
