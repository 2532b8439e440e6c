#version 450
layout(local_size_x = 64) in;
struct Particle { vec3 position; float mass; vec2 wind; };
layout(binding = 0) buffer Particles { Particle particles[]; };
layout(binding = 1) uniform Frame { mat4 transform; float weights[2]; } frame;

void main() {
    uint id = gl_GlobalInvocationID.x;
    vec4 moved = frame.transform * vec4(particles[id].position, 1.0);
    particles[id].position = moved.xyz;
    particles[id].mass *= frame.weights[id & 1];
}
