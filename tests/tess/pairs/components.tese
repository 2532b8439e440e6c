#version 450
layout(quads, equal_spacing, ccw) in;
layout(location = 0, component = 0) in float first[][2];
layout(location = 1, component = 1) in vec3 rest[];
layout(location = 2) in vec2 wide[];
layout(location = 3, component = 1) patch in int offset;
layout(location = 0, component = 0) out vec3 most;
layout(location = 0, component = 3) out float last;

void main() {
    int corner = int(gl_TessCoord.x * 3.0);
    gl_Position = vec4(gl_TessCoord, 1.0);
    most = rest[corner] + wide[corner].yxy;
    last = first[corner][int(gl_TessCoord.y)] + float(offset);
}
