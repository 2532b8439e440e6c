// Levels that a half would round the wrong way, levels that discard, and a value kept in one that triangles do not use.
#version 450
layout(vertices = 4) out;
const float kLevels[] = float[](3.0009, 2e-8, 0.0, -1.0, 70.0);

void main() {
    gl_out[gl_InvocationID].gl_Position = gl_in[gl_InvocationID].gl_Position;
    gl_TessLevelOuter[gl_InvocationID] = gl_InvocationID == 1 ? kLevels[gl_PrimitiveID] : float(gl_InvocationID + 1);
    barrier();
    if (gl_InvocationID == 3) gl_TessLevelInner[0] = gl_TessLevelOuter[3] - 2.999;
}
