// A private variable belongs to one thread, and a barrier orders shared and buffer memory.
// groups: 2 1 1
#version 450
layout(local_size_x = 3, local_size_y = 1, local_size_z = 1) in;
layout(std430, binding = 1) coherent buffer Out {
    uint own[6];        // => 101 104 107 110 113 116
    uint fromBuffer[6]; // => 104 107 101 113 116 110
    uint fromShared[6]; // => 2 0 1 5 3 4
} dst;
uint counter = 100u, history[2];
shared uint posted[3];

void count(uint step) { counter += step; history[counter & 1u] = step; barrier(); }

uint exchange(uint value, uint from) {
    posted[gl_LocalInvocationIndex] = value;
    memoryBarrierShared();
    barrier();
    return posted[from];
}

void main() {
    uint t = gl_LocalInvocationIndex, id = gl_GlobalInvocationID.x;
    count(id * 3u);
    count(1u);
    dst.own[id] = counter * history[counter & 1u];
    memoryBarrierBuffer();
    groupMemoryBarrier();
    barrier();
    dst.fromBuffer[id] = dst.own[id - t + (t + 1u) % 3u];
    memoryBarrier();
    dst.fromShared[id] = exchange(id, (t + 2u) % 3u);
}
