#version 450
layout(triangles, equal_spacing, cw) in;
layout(location = 1) in vec4 mixed[];

void main() {
    gl_Position = gl_TessCoord.x * mixed[0] + gl_TessCoord.y * mixed[1] + gl_TessCoord.z * mixed[2];
}
