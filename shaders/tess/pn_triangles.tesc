// Curved point-normal triangles (Vlachos, Peters, Boyd and Mitchell, 2001): a cubic patch through the corners that is
// tangent to their normals. Each invocation shapes the edge from its corner to the next.
#version 450
layout(vertices = 3) out;
layout(location = 0) in vec3 inNormal[];
layout(location = 0) out vec3 normal[];
layout(location = 1) out vec3 near[];
layout(location = 2) out vec3 far[];
layout(location = 3) patch out vec3 centre;
layout(constant_id = 0) const float kLevel = 6.0;

// The point a third of the way along, pressed into the tangent plane at `from`.
vec3 onTangentPlane(vec3 from, vec3 to, vec3 n) {
    return (2.0 * from + to - dot(to - from, n) * n) / 3.0;
}

void main() {
    int next = (gl_InvocationID + 1) % 3;
    vec3 from = gl_in[gl_InvocationID].gl_Position.xyz;
    vec3 to = gl_in[next].gl_Position.xyz;
    gl_out[gl_InvocationID].gl_Position = vec4(from, 1.0);
    normal[gl_InvocationID] = normalize(inNormal[gl_InvocationID]);
    near[gl_InvocationID] = onTangentPlane(from, to, normal[gl_InvocationID]);
    far[gl_InvocationID] = onTangentPlane(to, from, normalize(inNormal[next]));

    barrier();

    if (gl_InvocationID == 0) {
        centre = vec3(0.0);
        for (int i = 0; i < 3; ++i) {
            centre += (near[i] + far[i]) / 4.0 - gl_out[i].gl_Position.xyz / 6.0;
            gl_TessLevelOuter[i] = kLevel;
        }
        gl_TessLevelInner[0] = kLevel;
    }
}
