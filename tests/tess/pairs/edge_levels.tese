#version 450
layout(triangles, equal_spacing, ccw) in;

void main() {
    gl_Position = gl_in[3].gl_Position + vec4(gl_TessCoord, gl_TessLevelOuter[1] + gl_TessLevelInner[0]);
}
