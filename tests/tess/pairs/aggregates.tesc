// Blocks, structs, arrays and matrices, by dynamic indices and as wholes.
#version 450
layout(vertices = 3) out;
struct Light { vec3 colour; float reach[2]; };
layout(location = 0) in Source { mat2x3 frame; ivec2 cell; Light light; } source[];
layout(location = 0) out Corner { mat3x2 frame; uint flags; Light light; } corner[];
layout(location = 7) patch out Shared { vec2 spans[3]; int total; } common_;
layout(location = 11) patch out Light lights[2];

void main() {
    corner[gl_InvocationID].frame = transpose(source[gl_InvocationID].frame);
    corner[gl_InvocationID].flags = uint(source[gl_InvocationID].cell[gl_InvocationID & 1] + 9);
    corner[gl_InvocationID].light = source[2 - gl_InvocationID].light;
    common_.spans[gl_InvocationID] = source[gl_InvocationID].frame[gl_InvocationID & 1].zx;
    if (gl_InvocationID == 1) {
        common_.total = source[0].cell.x - source[3].cell.y;
        lights = Light[](source[3].light, Light(vec3(1, 2, 3), source[0].light.reach));
        gl_TessLevelOuter = float[](2.0, 1.0, 3.0, 0.0);
        gl_TessLevelInner = float[](2.0, 0.0);
    }
}
