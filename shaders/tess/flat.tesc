// Cuts each triangle up without bending it. An edge gets segments by its length, so neighbours agree on it.
#version 450
layout(vertices = 3) out;
layout(location = 0) in vec3 inNormal[];
layout(location = 0) out vec3 normal[];
layout(push_constant) uniform Settings { float segmentsPerUnit; };

float levelOf(int from, int to) {
    return max(1.0, distance(gl_in[from].gl_Position.xyz, gl_in[to].gl_Position.xyz) * segmentsPerUnit);
}

void main() {
    gl_out[gl_InvocationID].gl_Position = gl_in[gl_InvocationID].gl_Position;
    normal[gl_InvocationID] = inNormal[gl_InvocationID];
    if (gl_InvocationID == 0) {
        gl_TessLevelOuter[0] = levelOf(1, 2);
        gl_TessLevelOuter[1] = levelOf(2, 0);
        gl_TessLevelOuter[2] = levelOf(0, 1);
        gl_TessLevelInner[0] = max(gl_TessLevelOuter[0], max(gl_TessLevelOuter[1], gl_TessLevelOuter[2]));
    }
}
