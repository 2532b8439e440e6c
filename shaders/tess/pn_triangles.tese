#version 450
layout(triangles, equal_spacing, cw) in;
layout(location = 0) in vec3 normal[];
layout(location = 1) in vec3 near[];
layout(location = 2) in vec3 far[];
layout(location = 3) patch in vec3 centre;
layout(location = 0) out vec3 outNormal;

void main() {
    vec3 at = gl_TessCoord;
    vec3 position = 6.0 * at.x * at.y * at.z * centre;
    vec3 direction = vec3(0.0);
    for (int i = 0; i < 3; ++i) {
        float own = at[i];
        float next = at.yzx[i];
        position += own * own * own * gl_in[i].gl_Position.xyz + 3.0 * own * next * (own * near[i] + next * far[i]);
        direction += own * normal[i];
    }
    gl_Position = vec4(position, 1.0);
    outNormal = normalize(direction);
}
