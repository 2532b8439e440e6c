// Five clip distances, which take two of Direct3D's registers, and a point size.
#version 450
layout(vertices = 3) out;
in gl_PerVertex { vec4 gl_Position; float gl_PointSize; float gl_ClipDistance[5]; } gl_in[];
out gl_PerVertex { vec4 gl_Position; float gl_PointSize; float gl_ClipDistance[5]; } gl_out[];

void main() {
    gl_out[gl_InvocationID].gl_Position = gl_in[gl_InvocationID].gl_Position;
    gl_out[gl_InvocationID].gl_PointSize = gl_in[gl_InvocationID].gl_PointSize + 1.0;
    for (int i = 0; i < 5; ++i) gl_out[gl_InvocationID].gl_ClipDistance[i] = gl_in[gl_InvocationID].gl_ClipDistance[4 - i];
    gl_TessLevelOuter[gl_InvocationID] = 2.0;
    gl_TessLevelInner[0] = 1.0;
}
