#version 450
layout(triangles, equal_spacing, ccw) in;
struct Light { vec3 colour; float reach[2]; };
layout(location = 0) in Corner { mat3x2 frame; uint flags; Light light; } corner[];
layout(location = 7) patch in Shared { vec2 spans[3]; int total; } common_;
layout(location = 11) patch in Light lights[2];
layout(location = 0) out Result { mat2 frame; Light light; } result;
layout(location = 5) flat out ivec2 numbers[2];

void finish(int side) {
    numbers[side] = ivec2(common_.total, gl_PrimitiveID);
    numbers[1 - side] = ivec2(corner[side].flags, gl_PatchVerticesIn);
}

void main() {
    int side = gl_TessCoord.x > 0.4 ? 1 : 0;
    gl_Position = vec4(corner[side].frame * gl_TessCoord, common_.spans[side + 1]);
    result.frame = mat2(corner[2].frame);
    result.light = lights[side];
    finish(side);
    if (gl_TessCoord.y > 0.4) return;
    result.light.reach[side] = corner[side].light.reach[1 - side];
}
