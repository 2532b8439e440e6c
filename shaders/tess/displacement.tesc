// Terrain from a height map. Edges near the eye get more segments, and a patch that is out of range is dropped.
#version 450
layout(vertices = 4) out;
layout(location = 0) in vec2 inUv[];
layout(location = 0) out vec2 uv[];
layout(set = 0, binding = 0) uniform Terrain {
    vec3 eye;
    float detail;
    float range;
    float height;
};

// The corners go round the patch, and edge i ends at corner i.
float distanceTo(int edge) {
    return distance(eye, 0.5 * (gl_in[edge].gl_Position.xyz + gl_in[(edge + 3) & 3].gl_Position.xyz));
}

void main() {
    gl_out[gl_InvocationID].gl_Position = gl_in[gl_InvocationID].gl_Position;
    uv[gl_InvocationID] = inUv[gl_InvocationID];
    if (gl_InvocationID != 0) return;

    float nearest = range;
    for (int edge = 0; edge < 4; ++edge) {
        float away = distanceTo(edge);
        nearest = min(nearest, away);
        gl_TessLevelOuter[edge] = clamp(detail / away, 2.0, 64.0);
    }
    gl_TessLevelInner[0] = max(gl_TessLevelOuter[1], gl_TessLevelOuter[3]);
    gl_TessLevelInner[1] = max(gl_TessLevelOuter[0], gl_TessLevelOuter[2]);
    if (nearest >= range) gl_TessLevelOuter[0] = 0.0;
}
