// CUDA's barriers, atomics and warp intrinsics.
#pragma once

namespace __sim {

enum class Shuffle { Index, Up, Down, Xor };

/// As in PTX, only five bits of the operand count, and a source past the end of the segment is the lane itself.
inline unsigned sourceLane(Shuffle kind, unsigned operand, unsigned width) {
  const int lane = shadeport_ids()->lane, amount = operand & 31, first = lane & -width, last = first + width - 1;
  switch (kind) {
    case Shuffle::Index: return first + amount % width;
    case Shuffle::Up: return lane - amount >= first ? lane - amount : lane;
    case Shuffle::Down: return lane + amount <= last ? lane + amount : lane;
    default: return (lane ^ amount) <= last ? lane ^ amount : lane;
  }
}

inline unsigned long shuffle(const ShadeportCall& call, Shuffle kind, unsigned mask, unsigned long value,
                             unsigned operand, int width) {
  if (width < 1 || width > 32 || (width & (width - 1))) shadeport_fail(&call, "needs a width of 1, 2, 4, 8, 16 or 32");
  const ShadeportMeeting* meeting = shadeport_meet_mask(&call, mask, value);
  const unsigned source = sourceLane(kind, operand, width);
  if (!has(meeting->lanes, source)) shadeport_fail(&call, "reads from an absent lane");
  return meeting->values[source];
}

inline const ShadeportMeeting* meet(const ShadeportCall& call, unsigned mask, unsigned long value) {
  return shadeport_meet_mask(&call, mask, value);
}

inline unsigned lanesWith(const ShadeportMeeting* meeting, unsigned long value) {
  unsigned lanes = 0;
  for (unsigned lane = 0; lane < 32; ++lane) {
    if (has(meeting->lanes, lane) && meeting->values[lane] == value) lanes |= 1u << lane;
  }
  return lanes;
}

inline unsigned barrier(const ShadeportCall& call, bool vote) { return shadeport_barrier(&call, vote); }

}  // namespace __sim

namespace __cuda {

static const int warpSize = 32;

inline void __syncthreads(SHADEPORT_LINE) { __sim::barrier(SHADEPORT_CALL("__syncthreads"), false); }
inline int __syncthreads_count(int vote, SHADEPORT_LINE) {
  return __sim::barrier(SHADEPORT_CALL("__syncthreads_count"), vote);
}
inline int __syncthreads_or(int vote, SHADEPORT_LINE) {
  return __sim::barrier(SHADEPORT_CALL("__syncthreads_or"), vote) != 0;
}
inline int __syncthreads_and(int vote, SHADEPORT_LINE) {
  return __sim::barrier(SHADEPORT_CALL("__syncthreads_and"), !vote) == 0;
}
inline void __threadfence_block() { shadeport_yield(); }
inline void __threadfence() { shadeport_yield(); }
inline void __threadfence_system() { shadeport_yield(); }

#define SHADEPORT_ATOMIC(name, T, ...)                                                                  \
  inline T name(T* address, T value, SHADEPORT_LINE) {                                                  \
    return __sim::updateAtomically(SHADEPORT_CALL(#name), address, [=](T old) { return __VA_ARGS__; }); \
  }
#define SHADEPORT_COMPARE_AND_SWAP(T)                                                     \
  inline T atomicCAS(T* address, T expected, T value, SHADEPORT_LINE) {                   \
    return __sim::updateAtomically(SHADEPORT_CALL("atomicCAS"), address,                  \
                                   [=](T old) { return old == expected ? value : old; }); \
  }
#define SHADEPORT_ATOMIC_ORDER_AND_BITS(T)        \
  SHADEPORT_ATOMIC(atomicMin, T, min(old, value)) \
  SHADEPORT_ATOMIC(atomicMax, T, max(old, value)) \
  SHADEPORT_ATOMIC(atomicAnd, T, old& value)      \
  SHADEPORT_ATOMIC(atomicOr, T, old | value)      \
  SHADEPORT_ATOMIC(atomicXor, T, old ^ value)
#define SHADEPORT_INTEGER_ATOMICS(T)                             \
  SHADEPORT_ATOMIC_ORDER_AND_BITS(T)                             \
  SHADEPORT_ATOMIC(atomicAdd, T, __sim::wrappingAdd(old, value)) \
  SHADEPORT_ATOMIC(atomicExch, T, value)                         \
  SHADEPORT_COMPARE_AND_SWAP(T)
SHADEPORT_INTEGER_ATOMICS(int)
SHADEPORT_INTEGER_ATOMICS(unsigned)
SHADEPORT_INTEGER_ATOMICS(unsigned long long)
SHADEPORT_ATOMIC_ORDER_AND_BITS(long long)
SHADEPORT_COMPARE_AND_SWAP(unsigned short)
SHADEPORT_ATOMIC(atomicSub, int, int(unsigned(old) - value))
SHADEPORT_ATOMIC(atomicSub, unsigned, old - value)
SHADEPORT_ATOMIC(atomicInc, unsigned, old >= value ? 0 : old + 1)
SHADEPORT_ATOMIC(atomicDec, unsigned, old == 0 || old > value ? value : old - 1)
SHADEPORT_ATOMIC(atomicAdd, float, old + value)
SHADEPORT_ATOMIC(atomicAdd, double, old + value)
SHADEPORT_ATOMIC(atomicExch, float, value)

inline unsigned __activemask(SHADEPORT_LINE) {
  const auto call = SHADEPORT_CALL("__activemask");
  return shadeport_lanes_here(&call);
}
inline void __syncwarp(unsigned mask = ~0u, SHADEPORT_LINE) { __sim::meet(SHADEPORT_CALL("__syncwarp"), mask, 0); }
inline unsigned __ballot_sync(unsigned mask, int vote, SHADEPORT_LINE) {
  return __sim::meet(SHADEPORT_CALL("__ballot_sync"), mask, vote)->votes;
}
inline int __any_sync(unsigned mask, int vote, SHADEPORT_LINE) {
  return __sim::meet(SHADEPORT_CALL("__any_sync"), mask, vote)->votes != 0;
}
inline int __all_sync(unsigned mask, int vote, SHADEPORT_LINE) {
  return __sim::meet(SHADEPORT_CALL("__all_sync"), mask, !vote)->votes == 0;
}
inline int __uni_sync(unsigned mask, int vote, SHADEPORT_LINE) {
  const ShadeportMeeting* meeting = __sim::meet(SHADEPORT_CALL("__uni_sync"), mask, vote);
  return meeting->votes == 0 || meeting->votes == meeting->lanes;
}

#define SHADEPORT_SHUFFLE(name, kind, T, Operand)                                                                 \
  inline T name(unsigned mask, T value, Operand operand, int width = 32, SHADEPORT_LINE) {                        \
    return __sim::fromBits<T>(                                                                                    \
        __sim::shuffle(SHADEPORT_CALL(#name), __sim::Shuffle::kind, mask, __sim::toBits(value), operand, width)); \
  }
#define SHADEPORT_EXCHANGES(T)                                                                     \
  SHADEPORT_SHUFFLE(__shfl_sync, Index, T, int)                                                    \
  SHADEPORT_SHUFFLE(__shfl_up_sync, Up, T, unsigned)                                               \
  SHADEPORT_SHUFFLE(__shfl_down_sync, Down, T, unsigned)                                           \
  SHADEPORT_SHUFFLE(__shfl_xor_sync, Xor, T, int)                                                  \
  inline unsigned __match_any_sync(unsigned mask, T value, SHADEPORT_LINE) {                       \
    const unsigned long bits = __sim::toBits(value);                                               \
    return __sim::lanesWith(__sim::meet(SHADEPORT_CALL("__match_any_sync"), mask, bits), bits);    \
  }                                                                                                \
  inline unsigned __match_all_sync(unsigned mask, T value, int* same, SHADEPORT_LINE) {            \
    const unsigned long bits = __sim::toBits(value);                                               \
    const ShadeportMeeting* meeting = __sim::meet(SHADEPORT_CALL("__match_all_sync"), mask, bits); \
    *same = __sim::lanesWith(meeting, bits) == meeting->lanes;                                     \
    return *same ? meeting->lanes : 0;                                                             \
  }
SHADEPORT_EXCHANGES(int)
SHADEPORT_EXCHANGES(unsigned)
SHADEPORT_EXCHANGES(long)
SHADEPORT_EXCHANGES(unsigned long)
SHADEPORT_EXCHANGES(long long)
SHADEPORT_EXCHANGES(unsigned long long)
SHADEPORT_EXCHANGES(float)
SHADEPORT_EXCHANGES(double)

#define SHADEPORT_REDUCE(name, T, ...)                                                                \
  inline T name(unsigned mask, T value, SHADEPORT_LINE) {                                             \
    const ShadeportMeeting* meeting = __sim::meet(SHADEPORT_CALL(#name), mask, __sim::toBits(value)); \
    return __sim::fold<T>(meeting, meeting->lanes, [](T a, T b) { return __VA_ARGS__; });             \
  }
SHADEPORT_REDUCE(__reduce_add_sync, int, __sim::wrappingAdd(a, b))
SHADEPORT_REDUCE(__reduce_min_sync, int, min(a, b))
SHADEPORT_REDUCE(__reduce_max_sync, int, max(a, b))
SHADEPORT_REDUCE(__reduce_add_sync, unsigned, a + b)
SHADEPORT_REDUCE(__reduce_min_sync, unsigned, min(a, b))
SHADEPORT_REDUCE(__reduce_max_sync, unsigned, max(a, b))
SHADEPORT_REDUCE(__reduce_and_sync, unsigned, a& b)
SHADEPORT_REDUCE(__reduce_or_sync, unsigned, a | b)
SHADEPORT_REDUCE(__reduce_xor_sync, unsigned, a ^ b)

}  // namespace __cuda
