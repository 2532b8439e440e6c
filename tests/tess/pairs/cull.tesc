// Clip and cull distances together, on lines in point mode.
#version 450
layout(vertices = 2) out;
layout(location = 0) in vec4 v[];
out gl_PerVertex { vec4 gl_Position; float gl_ClipDistance[1]; float gl_CullDistance[2]; } gl_out[];

void main() {
    gl_out[gl_InvocationID].gl_Position = v[gl_InvocationID];
    gl_out[gl_InvocationID].gl_ClipDistance[0] = v[gl_InvocationID].x;
    gl_out[gl_InvocationID].gl_CullDistance[0] = v[gl_InvocationID].y;
    gl_out[gl_InvocationID].gl_CullDistance[1] = v[gl_InvocationID].z;
    gl_TessLevelOuter[gl_InvocationID] = 2.0 + float(gl_InvocationID);
}
