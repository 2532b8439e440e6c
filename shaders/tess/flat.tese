#version 450
layout(triangles, fractional_odd_spacing, cw) in;
layout(location = 0) in vec3 normal[];
layout(location = 0) out vec3 outNormal;

void main() {
    vec3 at = gl_TessCoord;
    gl_Position = at.x * gl_in[0].gl_Position + at.y * gl_in[1].gl_Position + at.z * gl_in[2].gl_Position;
    outNormal = normalize(at.x * normal[0] + at.y * normal[1] + at.z * normal[2]);
}
