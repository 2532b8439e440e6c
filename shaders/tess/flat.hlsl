// Cuts each triangle up without bending it. An edge gets segments by its length, so neighbours agree on it.
struct Point {
    float3 normal : NORMAL;
    float4 position : SV_Position;
};

struct Levels {
    float edges[3] : SV_TessFactor;
    float inside : SV_InsideTessFactor;
};

struct Settings {
    float segmentsPerUnit;
};
[[vk::push_constant]] ConstantBuffer<Settings> settings;

float levelOf(Point from, Point to) {
    return max(1, distance(from.position.xyz, to.position.xyz) * settings.segmentsPerUnit);
}

Levels chooseLevels(InputPatch<Point, 3> corners) {
    Levels levels;
    levels.edges[0] = levelOf(corners[1], corners[2]);
    levels.edges[1] = levelOf(corners[2], corners[0]);
    levels.edges[2] = levelOf(corners[0], corners[1]);
    levels.inside = max(levels.edges[0], max(levels.edges[1], levels.edges[2]));
    return levels;
}

[domain("tri")]
[partitioning("fractional_odd")]
[outputtopology("triangle_cw")]
[outputcontrolpoints(3)]
[patchconstantfunc("chooseLevels")]
Point hull(InputPatch<Point, 3> corners, uint id : SV_OutputControlPointID) {
    return corners[id];
}

[domain("tri")]
Point domain(Levels levels, const OutputPatch<Point, 3> corners, float3 at : SV_DomainLocation) {
    Point result;
    result.position = at.x * corners[0].position + at.y * corners[1].position + at.z * corners[2].position;
    result.normal = normalize(at.x * corners[0].normal + at.y * corners[1].normal + at.z * corners[2].normal);
    return result;
}
