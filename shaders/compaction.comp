// Copies the values that reach `threshold` to the front of `kept`, in no fixed order.
// Dispatch a thread for each value, with `keptCount` set to zero.
#version 450
#extension GL_KHR_shader_subgroup_ballot : require

layout(local_size_x = 64) in;

layout(binding = 0) readonly buffer Values { uint values[]; };
layout(binding = 1) writeonly buffer Kept { uint kept[]; };
layout(binding = 2) buffer Count { uint keptCount; };
layout(push_constant) uniform Parameters { uint threshold; };

// Gives each lane that calls it a slot of its own, with one atomic operation for the whole wave.
uint reserveSlot() {
    uvec4 callers = subgroupBallot(true);
    uint first = 0;
    if (subgroupElect()) first = atomicAdd(keptCount, subgroupBallotBitCount(callers));
    return subgroupBroadcastFirst(first) + subgroupBallotExclusiveBitCount(callers);
}

void main() {
    if (gl_GlobalInvocationID.x >= values.length()) return;

    uint value = values[gl_GlobalInvocationID.x];
    if (value >= threshold) kept[reserveSlot()] = value;
}
