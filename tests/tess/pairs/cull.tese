#version 450
layout(isolines, fractional_odd_spacing, point_mode) in;
in gl_PerVertex { vec4 gl_Position; float gl_ClipDistance[1]; float gl_CullDistance[2]; } gl_in[];
out gl_PerVertex { vec4 gl_Position; float gl_ClipDistance[1]; float gl_CullDistance[2]; };

void main() {
    gl_Position = mix(gl_in[0].gl_Position, gl_in[1].gl_Position, gl_TessCoord.x) + gl_TessCoord.z;
    gl_ClipDistance[0] = gl_in[1].gl_CullDistance[1];
    gl_CullDistance[0] = gl_in[0].gl_ClipDistance[0] + gl_TessCoord.y;
    gl_CullDistance[1] = gl_in[0].gl_CullDistance[0];
}
