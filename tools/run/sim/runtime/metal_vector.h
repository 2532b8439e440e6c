// Scalar and vector types.
#pragma once

namespace __sim {

template <class T, int N, bool Packed = false>
struct Vector;

inline void checkIndex(unsigned long index, unsigned long size, ShadeportText container) {
  if (index < size) return;
  const ShadeportCall call{container, 0, 0};
  shadeport_fail(&call, "index is out of range");
}

/// The storage, `e`, and a property for each component and swizzle. Nothing can refer to a property, just as nothing
/// can refer to a component in Metal. The runner writes the specialisations.
template <class T, int N, bool Packed>
struct Components;

#define SHADEPORT_STORAGE(N)                              \
  static constexpr int kSlots = Packed || N != 3 ? N : 4; \
  alignas(Packed ? sizeof(T) : kSlots * sizeof(T)) T e[kSlots];
#define SHADEPORT_READABLE(xyzw, rgba, N, ...)                              \
  const Element<T, N> get_##xyzw() const volatile { return {__VA_ARGS__}; } \
  __declspec(property(get = get_##xyzw)) Element<T, N> xyzw, rgba;
#define SHADEPORT_WRITABLE(xyzw, rgba, N, assignments, ...)                 \
  const Element<T, N> get_##xyzw() const volatile { return {__VA_ARGS__}; } \
  void put_##xyzw(Element<T, N> value) volatile { assignments; }            \
  __declspec(property(get = get_##xyzw, put = put_##xyzw)) Element<T, N> xyzw, rgba;

template <class T, int N>
struct ElementOf {
  using type = Vector<T, N>;
};
template <class T>
struct ElementOf<T, 1> {
  using type = T;
};
/// A vector, or a scalar when `N` is 1.
template <class T, int N>
using Element = typename ElementOf<T, N>::type;

#include "metal_swizzles.h"

/// How many components an argument adds to a vector of `T`; far too many when it is not allowed there.
template <class T, class Argument>
constexpr int kWidth = __is_arithmetic(Argument) || __is_enum(Argument) ? 1 : 100;
template <class T, int N, bool Packed>
constexpr int kWidth<T, Vector<T, N, Packed>> = N;

#define SHADEPORT_EACH(Result, ...)                        \
  Result result{};                                         \
  for (int i = 0; i < N; ++i) result.e[i] = (__VA_ARGS__); \
  return result;
// The operators belong to the plain vector and take it by value, so that scalars and packed vectors convert.
#define SHADEPORT_OPERATOR(Result, op) \
  friend constexpr Result operator op(Plain a, Plain b) { SHADEPORT_EACH(Result, Operand(a.e[i]) op Operand(b.e[i])) }
#define SHADEPORT_SHIFT(op)                                                                                      \
  friend constexpr Plain operator op(Plain a, Plain b) { SHADEPORT_EACH(Plain, a.e[i] op(b.e[i] & kShiftMask)) } \
  template <class U, bool P, If<!__is_same(T, U) && __is_integral(U)> = 0>                                       \
  friend constexpr Plain operator op(Plain a, Vector<U, N, P> b) {                                               \
    return a op Plain(b);                                                                                        \
  }
#define SHADEPORT_COMPOUND(op)                    \
  template <class Operand>                        \
  void operator op##=(Operand operand) volatile { \
    *this = Vector<T, N>(*this) op operand;       \
  }

template <bool Condition, class Then, class Else>
struct Choice : EnableIf<true, Then> {};
template <class Then, class Else>
struct Choice<false, Then, Else> : EnableIf<true, Else> {};

template <class T, int N>
struct Operators {
  using Plain = Vector<T, N>;
  using Truth = Vector<bool, N>;
  // C++ would promote these to int, where a product can overflow.
  using Operand = typename Choice<__is_same(T, unsigned short), unsigned, T>::type;
  static constexpr int kShiftMask = 8 * sizeof(T) - 1;

  // clang-format off
  SHADEPORT_OPERATOR(Plain, +) SHADEPORT_OPERATOR(Plain, -) SHADEPORT_OPERATOR(Plain, *) SHADEPORT_OPERATOR(Plain, /)
  SHADEPORT_OPERATOR(Plain, %) SHADEPORT_OPERATOR(Plain, &) SHADEPORT_OPERATOR(Plain, |) SHADEPORT_OPERATOR(Plain, ^)
  SHADEPORT_OPERATOR(Truth, ==) SHADEPORT_OPERATOR(Truth, !=) SHADEPORT_OPERATOR(Truth, <) SHADEPORT_OPERATOR(Truth, >)
  SHADEPORT_OPERATOR(Truth, <=) SHADEPORT_OPERATOR(Truth, >=) SHADEPORT_OPERATOR(Truth, &&) SHADEPORT_OPERATOR(Truth, ||)
  SHADEPORT_SHIFT(<<) SHADEPORT_SHIFT(>>)
  friend constexpr Plain operator+(Plain a) { return a; }
  friend constexpr Plain operator-(Plain a) { SHADEPORT_EACH(Plain, -a.e[i]) }
  friend constexpr Plain operator~(Plain a) { SHADEPORT_EACH(Plain, ~a.e[i]) }
  friend constexpr Truth operator!(Plain a) { SHADEPORT_EACH(Truth, !a.e[i]) }
  // clang-format on
};

template <class T, int N, bool Packed>
struct Vector : Components<T, N, Packed>, Operators<T, N> {
  using Storage = Components<T, N, Packed>;
  using Storage::e;

  Vector() = default;
  constexpr Vector(T scalar) : Storage{} {
    for (int i = 0; i < N; ++i) e[i] = scalar;
  }
  template <class... Parts, If<(sizeof...(Parts) > 1) && (kWidth<T, Parts> + ... + 0) == N> = 0>
  constexpr Vector(Parts... parts) : Storage{} {
    int next = 0;
    (append(next, parts), ...);
  }
  /// Packing and unpacking are implicit; a change of component type never is.
  template <bool P, If<P != Packed> = 0>
  constexpr Vector(Vector<T, N, P> other) : Storage{} {
    for (int i = 0; i < N; ++i) e[i] = other.e[i];
  }
  template <class U, bool P, If<!__is_same(T, U)> = 0>
  explicit constexpr Vector(Vector<U, N, P> other) : Storage{} {
    for (int i = 0; i < N; ++i) e[i] = T(other.e[i]);
  }
  // clang does not check the alignment in a trivial copy, so stores and loads from buffers are spelt out.
  Vector(const Vector&) = default;
  constexpr Vector& operator=(const Vector& other) { return Storage::operator=(other), *this; }
  template <class = void>
  Vector(const device Vector& other) : Vector(static_cast<const Vector&>(other)) {}
  template <class = void>
  constexpr Vector(constant Vector& other) : Vector(static_cast<const Vector&>(other)) {}
  template <bool P, If<P == Packed> = 0>
  Vector(const volatile Vector<T, N, P>& other) : Vector(const_cast<const Vector&>(other)) {}
  template <class = void>
  void operator=(Vector other) volatile {
    for (int i = 0; i < N; ++i) e[i] = other.e[i];
  }

  T& operator[](unsigned long index) { return checkIndex(index, N, "a vector's"), e[index]; }
  T operator[](unsigned long index) const { return checkIndex(index, N, "a vector's"), e[index]; }
  volatile T& operator[](unsigned long index) volatile { return const_cast<Vector&>(*this)[index]; }
  T operator[](unsigned long index) const volatile { return const_cast<Vector&>(*this)[index]; }

  // clang-format off
  SHADEPORT_COMPOUND(+) SHADEPORT_COMPOUND(-) SHADEPORT_COMPOUND(*) SHADEPORT_COMPOUND(/) SHADEPORT_COMPOUND(%)
  SHADEPORT_COMPOUND(&) SHADEPORT_COMPOUND(|) SHADEPORT_COMPOUND(^) SHADEPORT_COMPOUND(<<) SHADEPORT_COMPOUND(>>)
  Vector operator++() { return *this += T(1), *this; }
  // clang-format on
  Vector operator--() { return *this -= T(1), *this; }
  Vector operator++(int) {
    const Vector old = *this;
    return ++*this, old;
  }
  Vector operator--(int) {
    const Vector old = *this;
    return --*this, old;
  }

 private:
  constexpr void append(int& next, T scalar) { e[next++] = scalar; }
  template <int M, bool P>
  constexpr void append(int& next, Vector<T, M, P> part) {
    for (int i = 0; i < M; ++i) e[next++] = part.e[i];
  }
};

/// The runner puts `__sim::Copy() =` before the operands of a `?:` that differ only in address space, which clang
/// cannot reconcile for class types.
struct Copy {
  template <class T>
  constexpr T operator=(T value) const {
    return value;
  }
};

}  // namespace __sim

// These names need no `metal::`.
namespace __metal_builtin {

using uchar = unsigned char;
using ushort = unsigned short;
using uint = unsigned int;
using ulong = unsigned long;
using int8_t = char;
using int16_t = short;
using int32_t = int;
using int64_t = long;
using uint8_t = uchar;
using uint16_t = ushort;
using uint32_t = uint;
using uint64_t = ulong;
using size_t = ulong;
using ptrdiff_t = long;

#define SHADEPORT_VECTOR(T, N)      \
  using T##N = __sim::Vector<T, N>; \
  using packed_##T##N = __sim::Vector<T, N, true>;
#define SHADEPORT_VECTORS(T) SHADEPORT_VECTOR(T, 2) SHADEPORT_VECTOR(T, 3) SHADEPORT_VECTOR(T, 4)
#define SHADEPORT_FLOAT_TYPES(APPLY) APPLY(half) APPLY(float)
#define SHADEPORT_INTEGER_TYPES(APPLY) \
  APPLY(char) APPLY(uchar) APPLY(short) APPLY(ushort) APPLY(int) APPLY(uint) APPLY(long) APPLY(ulong)
SHADEPORT_VECTORS(bool)
SHADEPORT_FLOAT_TYPES(SHADEPORT_VECTORS)
SHADEPORT_INTEGER_TYPES(SHADEPORT_VECTORS)

template <class To, class From>
To as_type(From value) {
  static_assert(sizeof(To) == sizeof(From), "as_type needs two types of one size");
  To result;
  __builtin_memcpy(&result, &value, sizeof result);
  return result;
}

}  // namespace __metal_builtin

using namespace __metal_builtin;

namespace metal {

using namespace __metal_builtin;

template <class T, int N>
using vec = __sim::Vector<T, N>;
template <class T, int N>
using packed_vec = __sim::Vector<T, N, true>;

}  // namespace metal
