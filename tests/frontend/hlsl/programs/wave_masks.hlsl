// Partitions, and Slang's intrinsics with an explicit mask, on four lanes.
// dxc: no
#define LANES 4
#include "put.hlsli"

[numthreads(4, 1, 1)]
void main(uint index : SV_GroupIndex) {
  lane = index;
  uint x = lane + 2;
  uint4 peers = WaveMatch(lane % 2);
  put(peers.x);                                      // => 5 10 5 10
  put(WaveMultiPrefixSum(x, peers));                 // => 0 0 2 3
  put(WaveMultiPrefixBitOr(x, peers));               // => 0 0 2 3
  put(WaveMultiPrefixCountBits(lane != 1, peers));   // => 0 0 1 0

  WaveMask everyone = WaveGetActiveMask();
  put(everyone);                                     // => 15 15 15 15
  WaveMask mask = WaveMaskMatch(everyone, lane % 2);
  put(WaveMaskBallot(mask, lane < 3));               // => 5 2 5 2
  put(WaveMaskAllTrue(mask, lane < 3));              // => 1 0 1 0
  put(WaveMaskAnyTrue(mask, lane == 3));             // => 0 1 0 1
  put(WaveMaskAllEqual(mask, lane == 3));            // => 1 0 1 0
  put(WaveMaskIsFirstLane(mask));                    // => 1 1 0 0
  put(WaveMaskCountBits(mask, lane < 3));            // => 2 1 2 1
  put(WaveMaskSum(mask, x));                         // => 6 8 6 8
  put(WaveMaskProduct(mask, x));                     // => 8 15 8 15
  put(WaveMaskMin(mask, x) * 10 + WaveMaskMax(mask, x));  // => 24 35 24 35
  put(WaveMaskBitXor(mask, x));                      // => 6 6 6 6
  put(WaveMaskPrefixProduct(mask, x));               // => 1 1 2 3
  put(WaveMaskReadLaneFirst(mask, x));               // => 2 3 2 3
  put(WaveMaskShuffle(mask, x, lane ^ 2));           // => 4 5 2 3
  uint inBranch = 0;
  if (lane != 0) inBranch = WaveGetActiveMask();
  put(inBranch);                                     // => 0 14 14 14

  // Lanes that fall through meet those of the next case.
  uint met = 0;
  switch (lane) {
    case 0: met = 100;
    case 2: met += WaveGetActiveMask();
  }
  put(met);                                          // => 105 0 5 0
}
