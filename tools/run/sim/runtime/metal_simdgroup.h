// SIMD-group and quad-group functions. A quad-group is treated as a SIMD-group of four lanes.
#pragma once

namespace __sim {

/// One lane's view of a call: the lanes of its SIMD-group or quad-group that made the call with it.
struct Peers {
  const ShadeportMeeting* meeting;
  uint width;
  uint first;  ///< The group's lane 0, as a lane of the SIMD-group.
  uint lane;
  ulong lanes;

  /// `uniform` is an operand that all the lanes must agree on.
  Peers(const ShadeportCall& call, uint width, uint value, uint uniform = 0)
      : meeting(shadeport_meet_converged(&call, ulong(uniform) << 32 | value)),
        width(width),
        first(shadeport_ids()->lane & -width),
        lane(shadeport_ids()->lane - first),
        lanes(meeting->lanes >> first & lowBits(width)) {
    if (meeting->values[first + lowest(lanes)] >> 32 != uniform) {
      shadeport_fail(&call, "needs the same lane, delta or mask in every thread");
    }
  }

  ulong votes() const { return meeting->votes >> first & lanes; }
  /// An inactive or missing lane's value is undefined.
  uint read(uint source) const { return has(lanes, source) ? uint(meeting->values[first + source]) : 0xffbadbad; }
};

template <class T>
constexpr bool kExchangeable = __is_arithmetic(T) && !__is_same(T, bool) && sizeof(T) <= 4;
template <class T, int N>
constexpr bool kExchangeable<Vector<T, N>> = kExchangeable<T>;

template <class Apply, class T, class... More>
T eachComponent(Apply apply, T value, More... more) {
  return apply(value, more...);
}
template <class Apply, class T, int N, class... More>
Vector<T, N> eachComponent(Apply apply, Vector<T, N> value, More... more) {
  using Result = Vector<T, N>;
  SHADEPORT_EACH(Result, apply(value.e[i], more.e[i]...))
}

template <class T>
T wrappingMultiply(T a, T b) {
  if constexpr (__is_integral(T)) {
    return T(uint(a) * uint(b));
  } else {
    return a * b;
  }
}

template <class Bits>
class Vote {
 public:
  using vote_t = Bits;
  explicit constexpr Vote(Bits bits = 0) : bits_(bits) {}
  explicit constexpr operator Bits() const { return bits_; }
  bool all() const { return (bits_ & used()) == used(); }
  bool any() const { return (bits_ & used()) != 0; }

  /// The specification leaves the bits beyond the group's width undefined, so they get noise.
  static Vote of(ulong lanes) { return Vote(Bits(lanes | (0xbadbadbadbadbad5 & ~used()))); }

 private:
  static ulong used() { return lowBits(sizeof(Bits) == 8 ? shadeport_ids()->waveWidth : 4); }
  Bits bits_;
};

}  // namespace __sim

// The expression may use `peers` and `x`, one component of the data.
#define SHADEPORT_EXCHANGE(name, width, parameters, uniform, ...)       \
  template <class T, __sim::If<__sim::kExchangeable<T>> = 0>            \
  T name parameters {                                                   \
    const auto call = SHADEPORT_CALL(#name);                            \
    const auto exchange = [&](auto x) {                                 \
      using Scalar = decltype(__sim::Copy() = x);                       \
      const __sim::Peers peers(call, width, __sim::toBits(x), uniform); \
      return Scalar(__VA_ARGS__);                                       \
    };                                                                  \
    return __sim::eachComponent(exchange, data);                        \
  }
#define SHADEPORT_SHUFFLE(name, width, uniform, source)                              \
  SHADEPORT_EXCHANGE(name, width, (T data, ushort operand, SHADEPORT_LINE), uniform, \
                     __sim::fromBits<Scalar>(peers.read(source)))
// Combines the active lanes below `end`; `identity` is the result when there is none.
#define SHADEPORT_FOLD(name, width, end, identity, ...)                                                           \
  SHADEPORT_EXCHANGE(name, width, (T data, SHADEPORT_LINE), 0,                                                    \
                     peers.lanes& __sim::lowBits(end)                                                             \
                         ? __sim::fold<Scalar>(peers.meeting, (peers.lanes & __sim::lowBits(end)) << peers.first, \
                                               [](Scalar a, Scalar b) { return Scalar(__VA_ARGS__); })            \
                         : Scalar(identity))
#define SHADEPORT_SCANS(group, operation, width, identity, ...)                                      \
  SHADEPORT_FOLD(group##_##operation, width, 64, identity, __VA_ARGS__)                              \
  SHADEPORT_FOLD(group##_prefix_inclusive_##operation, width, peers.lane + 1, identity, __VA_ARGS__) \
  SHADEPORT_FOLD(group##_prefix_exclusive_##operation, width, peers.lane, identity, __VA_ARGS__)
// Shifts each run of `modulo` lanes by `delta`, and takes what runs off its end from `filling`.
#define SHADEPORT_FILL(name, width, sign)                                                     \
  template <class T, __sim::If<__sim::kExchangeable<T>> = 0>                                  \
  T name(T data, T filling, ushort delta, ushort modulo = width, SHADEPORT_LINE) {            \
    const auto call = SHADEPORT_CALL(#name);                                                  \
    const auto exchange = [&](auto x, auto fill) {                                            \
      const uint lane = shadeport_ids()->lane % width, moved = lane % modulo sign delta;      \
      const uint source = lane - lane % modulo + moved % modulo;                              \
      const uint own = __sim::Peers(call, width, __sim::toBits(x), delta).read(source);       \
      const uint other = __sim::Peers(call, width, __sim::toBits(fill), modulo).read(source); \
      return __sim::fromBits<decltype(__sim::Copy() = x)>(moved < modulo ? own : other);      \
    };                                                                                        \
    return __sim::eachComponent(exchange, data, filling);                                     \
  }
#define SHADEPORT_VOTE(Result, name, width, parameters, vote, ...) \
  inline Result name parameters {                                  \
    const __sim::Peers peers(SHADEPORT_CALL(#name), width, vote);  \
    return __VA_ARGS__;                                            \
  }

#define SHADEPORT_GROUP(group, W)                                                                                     \
  SHADEPORT_VOTE(bool, group##_all, W, (bool vote, SHADEPORT_LINE), vote, peers.votes() == peers.lanes)               \
  SHADEPORT_VOTE(bool, group##_any, W, (bool vote, SHADEPORT_LINE), vote, peers.votes() != 0)                         \
  SHADEPORT_VOTE(bool, group##_is_first, W, (SHADEPORT_LINE), 0, peers.lane == __sim::lowest(peers.lanes))            \
  SHADEPORT_VOTE(group##_vote, group##_ballot, W, (bool vote, SHADEPORT_LINE), vote, group##_vote::of(peers.votes())) \
  SHADEPORT_VOTE(group##_vote, group##_active_threads_mask, W, (SHADEPORT_LINE), 0, group##_vote::of(peers.lanes))    \
  SHADEPORT_EXCHANGE(group##_broadcast_first, W, (T data, SHADEPORT_LINE), 0,                                         \
                     __sim::fromBits<Scalar>(peers.read(__sim::lowest(peers.lanes))))                                 \
  SHADEPORT_SHUFFLE(group##_broadcast, W, operand, operand)                                                           \
  SHADEPORT_SHUFFLE(group##_shuffle, W, 0, operand)                                                                   \
  SHADEPORT_SHUFFLE(group##_shuffle_xor, W, operand, peers.lane ^ operand)                                            \
  SHADEPORT_SHUFFLE(group##_shuffle_up, W, operand, peers.lane >= operand ? peers.lane - operand : peers.lane)        \
  SHADEPORT_SHUFFLE(group##_shuffle_down, W, operand, peers.lane + operand < W ? peers.lane + operand : peers.lane)   \
  SHADEPORT_SHUFFLE(group##_shuffle_rotate_up, W, operand, (peers.lane - operand) % W)                                \
  SHADEPORT_SHUFFLE(group##_shuffle_rotate_down, W, operand, (peers.lane + operand) % W)                              \
  SHADEPORT_FILL(group##_shuffle_and_fill_up, W, -)                                                                   \
  SHADEPORT_FILL(group##_shuffle_and_fill_down, W, +)                                                                 \
  SHADEPORT_SCANS(group, sum, W, 0, __sim::wrappingAdd(a, b))                                                         \
  SHADEPORT_SCANS(group, product, W, 1, __sim::wrappingMultiply(a, b))                                                \
  SHADEPORT_FOLD(group##_min, W, 64, 0, min(a, b))                                                                    \
  SHADEPORT_FOLD(group##_max, W, 64, 0, max(a, b))                                                                    \
  SHADEPORT_FOLD(group##_and, W, 64, 0, a& b)                                                                         \
  SHADEPORT_FOLD(group##_or, W, 64, 0, a | b)                                                                         \
  SHADEPORT_FOLD(group##_xor, W, 64, 0, a ^ b)

namespace metal {

using simd_vote = __sim::Vote<ulong>;
using quad_vote = __sim::Vote<ushort>;

SHADEPORT_GROUP(simd, shadeport_ids()->waveWidth)
SHADEPORT_GROUP(quad, 4u)

inline void simdgroup_barrier(mem_flags flags, SHADEPORT_LINE) {
  atomic_thread_fence(flags, memory_order_seq_cst);
  const auto call = SHADEPORT_CALL("simdgroup_barrier");
  shadeport_meet_converged(&call, 0);
}

}  // namespace metal
