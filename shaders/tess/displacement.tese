#version 450
layout(quads, fractional_even_spacing, cw) in;
layout(location = 0) in vec2 uv[];
layout(location = 0) out vec2 outUv;
layout(set = 0, binding = 0) uniform Terrain {
    vec3 eye;
    float detail;
    float range;
    float height;
};
layout(set = 0, binding = 1) uniform texture2D heights;
layout(set = 0, binding = 2) uniform sampler smoothly;

void main() {
    vec2 at = gl_TessCoord.xy;
    outUv = mix(mix(uv[0], uv[1], at.x), mix(uv[3], uv[2], at.x), at.y);
    vec4 near = mix(gl_in[0].gl_Position, gl_in[1].gl_Position, at.x);
    vec4 far = mix(gl_in[3].gl_Position, gl_in[2].gl_Position, at.x);
    gl_Position = mix(near, far, at.y);
    gl_Position.y += height * textureLod(sampler2D(heights, smoothly), outUv, 0.0).r;
}
