// Type traits, and the names of what the simulator lacks.
#pragma once

namespace metal {

template <class T, T Value>
struct integral_constant {
  static constexpr constant T value = Value;
};
template <bool Value>
using bool_constant = integral_constant<bool, Value>;
using true_type = bool_constant<true>;
using false_type = bool_constant<false>;

template <bool Condition, class T = void>
struct enable_if : __sim::EnableIf<Condition, T> {};
template <bool Condition, class T = void>
using enable_if_t = typename enable_if<Condition, T>::type;

template <bool Condition, class Then, class Else>
struct conditional : __sim::Choice<Condition, Then, Else> {};
template <bool Condition, class Then, class Else>
using conditional_t = typename conditional<Condition, Then, Else>::type;

template <class A, class B>
struct is_same : bool_constant<__is_same(A, B)> {};

// These look at a vector's components.
#define SHADEPORT_TRAIT(name)                  \
  template <class T>                           \
  struct name : bool_constant<__##name(T)> {}; \
  template <class T, int N>                    \
  struct name<vec<T, N>> : name<T> {};
SHADEPORT_TRAIT(is_integral)
SHADEPORT_TRAIT(is_floating_point)
SHADEPORT_TRAIT(is_arithmetic)
SHADEPORT_TRAIT(is_signed)
SHADEPORT_TRAIT(is_unsigned)

// A kernel cannot use these, but as in Metal its own global names clash with them.
struct address;
struct coord;
struct filter;

}  // namespace metal
