// Wave and quad intrinsics on four lanes.
#define LANES 4
#include "put.hlsli"

[numthreads(4, 1, 1)]
void main(uint index : SV_GroupIndex) {
  lane = index;
  int x = int4(3, -1, 3, 6)[lane];
  put(WaveGetLaneIndex());                               // => 0 1 2 3
  put(WaveIsFirstLane());                                // => 1 0 0 0
  put(WaveActiveAnyTrue(x < 0) && !WaveActiveAllTrue(x > 0));  // => 1 1 1 1
  put(WaveActiveBallot(x == 3).x);                       // => 5 5 5 5
  put(WaveActiveCountBits(x > 0) * 10 + WavePrefixCountBits(x > 0));  // => 30 31 31 32
  put(int4(WaveActiveSum(x), WaveActiveProduct(x), WaveActiveMin(x), WaveActiveMax(x))[lane]);  // => 11 -54 -1 6
  put(uint3(WaveActiveBitAnd((uint)x), WaveActiveBitOr(lane), WaveActiveBitXor(lane + 1))[lane % 3]);  // => 2 3 4 2
  put(WaveActiveAllEqual(int2(x, 7))[lane % 2]);         // => 0 1 0 1
  put(WaveReadLaneAt(x, 3) + WaveReadLaneFirst(x));      // => 9 9 9 9
  put(QuadReadAcrossX(x));                               // => -1 3 6 3
  put(QuadReadAcrossY(x));                               // => 3 6 3 -1
  put(QuadReadAcrossDiagonal(x));                        // => 6 3 -1 3
  put(QuadReadLaneAt(x, 1));                             // => -1 -1 -1 -1
  int inBranch = 0;
  if (x > 0) inBranch = WavePrefixSum(x);
  put(inBranch);                                         // => 0 0 3 6
}
