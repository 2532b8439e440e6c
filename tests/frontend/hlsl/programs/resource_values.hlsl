// Resources in locals, parameters, results and structs, with their counters. Every counter starts at 0.
// dxc: no
#include "put.hlsli"
[[vk::binding(2), vk::counter_binding(3)]] RWStructuredBuffer<uint> left;
[[vk::binding(4), vk::counter_binding(5)]] RWStructuredBuffer<uint> right;
[[vk::binding(6), vk::counter_binding(7)]] AppendStructuredBuffer<uint> list;
struct Bundle {
  ByteAddressBuffer bytes;
  uint read(uint index) { return bytes.Load(index * 4); }
};
[[vk::binding(8)]] Bundle bundle;

RWStructuredBuffer<uint> choose(bool wantsLeft) {
  if (wantsLeft) return left;
  return right;
}
void push(RWStructuredBuffer<uint> target, uint value) { target[target.IncrementCounter()] = value; }

[numthreads(1, 1, 1)]
void main() {
  push(choose(u(1)), 70);
  push(left, 71);
  RWStructuredBuffer<uint> both[2] = {left, right};
  push(both[u(1)], 80);
  put(uint4(left[0], left[1], right[0], right[1]));              // => 70 71 80 1
  put(uint2(left.DecrementCounter(), right.IncrementCounter())); // => 1 1
  list.Append(5);
  Bundle copy = bundle;
  put(copy.read(9) + bundle.read(1));                            // => 10
}
