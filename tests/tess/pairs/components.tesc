// Variables that share locations, which the evaluation stage cuts up in another way.
#version 450
layout(vertices = 4) out;
layout(location = 0, component = 0) in vec2 low[];
layout(location = 0, component = 2) in vec2 high[];
layout(location = 0, component = 0) out float first[][2];
layout(location = 1, component = 1) out vec3 rest[];
layout(location = 2) out vec4 wide[];
layout(location = 3, component = 0) patch out int unread;
layout(location = 3, component = 1) patch out int offset;

void main() {
    first[gl_InvocationID][gl_InvocationID & 1] = low[gl_InvocationID].x;
    first[gl_InvocationID][~gl_InvocationID & 1] = low[gl_InvocationID].y;
    rest[gl_InvocationID] = vec3(high[gl_InvocationID], 7.0);
    wide[gl_InvocationID] = vec4(high[3], low[gl_InvocationID]);
    unread = 1;
    offset = 5 + gl_PrimitiveID;
    gl_TessLevelOuter[gl_InvocationID] = 2.0;
    gl_TessLevelInner[gl_InvocationID & 1] = 2.0;
}
