// One pass of a segmented radix sort: a stable sort of each segment by the four bits from `shift` up.
// Dispatch one group for each segment. Eight passes, with shifts 0, 4, ... 28, sort 32-bit keys.
#version 450
#extension GL_KHR_shader_subgroup_ballot : require

const uint kGroupSize = 64;
const uint kDigitBits = 4;
const uint kDigitCount = 1 << kDigitBits;
layout(local_size_x = kGroupSize) in;

layout(binding = 0) readonly buffer Keys { uint keys[]; };
layout(binding = 1) writeonly buffer Sorted { uint sorted[]; };
layout(push_constant) uniform Parameters {
    uint segmentLength;
    uint shift;
};

shared uint nextSlot[kDigitCount];

uint digitOf(uint key) { return bitfieldExtract(key, int(shift), int(kDigitBits)); }

// Leaves in nextSlot where the first key with each digit belongs.
void findFirstSlots(uint thread, uint start, uint end) {
    if (thread < kDigitCount) nextSlot[thread] = 0;
    barrier();
    for (uint i = start + thread; i < end; i += kGroupSize) atomicAdd(nextSlot[digitOf(keys[i])], 1);
    barrier();
    uint slot = start;
    for (uint digit = 0; digit < min(thread, kDigitCount); ++digit) slot += nextSlot[digit];
    barrier();
    if (thread < kDigitCount) nextSlot[thread] = slot;
}

// The active lanes that hold the same digit as this one.
uvec4 lanesWithDigit(uint digit) {
    uvec4 lanes = subgroupBallot(true);
    for (uint bit = 1; bit < kDigitCount; bit <<= 1) {
        bool isSet = (digit & bit) != 0;
        uvec4 haveIt = subgroupBallot(isSet);
        lanes &= isSet ? haveIt : ~haveIt;
    }
    return lanes;
}

void place(uint key) {
    uint digit = digitOf(key);
    uvec4 peers = lanesWithDigit(digit);
    uint rank = subgroupBallotExclusiveBitCount(peers);
    sorted[nextSlot[digit] + rank] = key;
    subgroupBarrier();
    if (rank == 0) nextSlot[digit] += subgroupBallotBitCount(peers);
}

void main() {
    uint thread = gl_SubgroupID * gl_SubgroupSize + gl_SubgroupInvocationID;
    uint start = gl_WorkGroupID.x * segmentLength;
    uint end = start + segmentLength;
    findFirstSlots(thread, start, end);

    for (uint first = start; first < end; first += kGroupSize) {
        // The waves take turns, which keeps keys with equal digits in order.
        for (uint wave = 0; wave < gl_NumSubgroups; ++wave) {
            barrier();
            if (wave == gl_SubgroupID && first + thread < end) place(keys[first + thread]);
        }
    }
}
