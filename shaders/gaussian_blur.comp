#version 450
// A 3 x 3 Gaussian blur in four taps: a linear sampler at a texel's corner averages the four texels around it.
// Dispatch one group for each 8 x 8 texels. The sampler's address mode decides what lies past the edges.
layout(local_size_x = 8, local_size_y = 8) in;

layout(binding = 0) uniform sampler2D source;
layout(binding = 1, rgba8) uniform writeonly image2D blurred;

void main() {
  ivec2 texel = ivec2(gl_GlobalInvocationID.xy);
  ivec2 size = imageSize(blurred);
  if (any(greaterThanEqual(texel, size))) return;

  vec4 sum = vec4(0);
  for (int corner = 0; corner < 4; ++corner) {
    vec2 place = vec2(texel + ivec2(corner & 1, corner >> 1)) / vec2(size);
    sum += textureLod(source, place, 0);
  }
  imageStore(blurred, texel, sum / 4);
}
