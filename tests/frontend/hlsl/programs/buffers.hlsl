// Direct3D's layouts. Word i of every buffer is i, so a value shows where it was read from.
#include "put.hlsli"

struct Item { uint3 position; uint2 pair; };
struct Tail { uint2 a; };
[[vk::binding(2)]] cbuffer Packed { uint first; uint3 beside; uint2 two; uint3 pushed; uint list[2]; uint after; Tail tail; };
[[vk::binding(3)]] cbuffer Placed { uint2 early : packoffset(c0.z); uint late : packoffset(c2.y); };
struct Orders {
  float2x3 byColumns;
  row_major float2x3 byRows;
  uint inPadding;  // Not DXC.
};
[[vk::binding(4)]] ConstantBuffer<Orders> orders;
[[vk::binding(5)]] RWStructuredBuffer<Item> items;
[[vk::binding(6)]] RWByteAddressBuffer bytes;
[[vk::binding(7)]] StructuredBuffer<float2x2> matrices;
#pragma pack_matrix(row_major)
[[vk::binding(8)]] cbuffer Pragma { float2x2 byPragma; };
groupshared int shared_;

[numthreads(1, 1, 1)]
void main() {
  put(uint4(first, beside.x, two.x, pushed.x));            // => 0 1 4 8
  put(uint4(list[0], list[u(1)], after, tail.a.y));        // => 12 16 17 21
  put(uint3(late, early));                                 // => 9 2 3
  put(asuint(orders.byColumns[1]));                        // => 1 5 9
  put(asuint(orders.byRows[1]));                           // => 16 17 18
  put(asuint(transpose(orders.byRows)[2]));                // => 14 18
  put(orders.inPadding);                                   // Not DXC. => 19
  Orders copy = orders;
  copy.byRows[u(0)].y = asfloat(77u);
  copy.byRows[1] = copy.byRows[0].zyx;
  put(asuint(copy.byRows[1]));                             // => 14 77 12
  put(asuint(matrices[1][0]));                             // => 4 6
  put(asuint(byPragma[0]));                                // => 0 1

  uint count, stride;
  items.GetDimensions(count, stride);
  put(uint2(count, stride));                               // => 204 20
  items[1].position.zx = uint2(70, 50);
  Item item = items.Load(1);
  put(uint4(item.position, item.pair.x));                  // => 50 6 70 8

  put(bytes.Load3(8));                                     // => 2 3 4
  bytes.Store<Item>(40, item);
  bytes.Store2(0, uint2(u(33), 44));
  put(bytes.Load<Item>(44).position);                      // => 6 70 8
  put(bytes.Load2(0));                                     // => 33 44

  uint old;
  bytes.InterlockedAdd(80, 5, old);
  put(old);                                                // => 20
  bytes.InterlockedCompareExchange(80, 25, 9, old);
  bytes.InterlockedMax(80, 7u);
  put(uint2(old, bytes.Load(80)));                         // => 25 9
  InterlockedOr(items[0].pair.y, 3);
  InterlockedXor(items[0].pair.y, 1);
  InterlockedAnd(items[0].pair.y, 12, old);
  put(uint2(old, items[0].pair.y));                        // => 6 4
  shared_ = 3;
  int was;
  InterlockedMin(shared_, i(-5));
  InterlockedCompareStore(shared_, 0, 1);
  InterlockedExchange(shared_, 8, was);
  GroupMemoryBarrierWithGroupSync();
  put(int2(was, shared_));                                 // => -5 8
}
