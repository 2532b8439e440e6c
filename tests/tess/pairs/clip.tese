#version 450
layout(triangles, equal_spacing, cw) in;
in gl_PerVertex { vec4 gl_Position; float gl_PointSize; float gl_ClipDistance[5]; } gl_in[];
out gl_PerVertex { vec4 gl_Position; float gl_ClipDistance[5]; };

void main() {
    gl_Position = gl_in[0].gl_Position * gl_in[1].gl_PointSize + gl_TessCoord.xyzx;
    gl_ClipDistance = gl_in[2].gl_ClipDistance;
    gl_ClipDistance[4] += gl_TessCoord.x;
}
