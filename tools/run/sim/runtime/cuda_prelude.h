// What NVRTC gives a kernel that includes nothing.
#pragma once

#include "common.h"
#include "cuda_ptx.h"

#define __CUDACC__ 1
#define __CUDACC_RTC__ 1
#define __global__
#define __device__
#define __host__
#define __constant__
#define __shared__ static __attribute__((section("shadeport_shared")))
#define __forceinline__ inline
#define __noinline__ __attribute__((noinline))
#define __launch_bounds__(...)
#define __grid_constant__
#define __align__(bytes) __attribute__((aligned(bytes)))

SHADEPORT_CHECK(alignment_assumption_abort, "a misaligned access")

namespace __sim {

/// clang does not check the alignment in a trivial copy, so the over-aligned vectors end in one of these.
struct CheckedCopy {
  CheckedCopy() = default;
  constexpr CheckedCopy(const CheckedCopy&) {}
  constexpr CheckedCopy& operator=(const CheckedCopy&) { return *this; }
};

}  // namespace __sim

// The types are global, so that argument-dependent lookup finds a kernel's own operators for them.
#define SHADEPORT_VECTOR(name, T, alignment, extra, parameters, ...) \
  struct alignas(alignment) name {                                   \
    T __VA_ARGS__;                                                   \
    extra                                                            \
  };                                                                 \
  namespace __cuda {                                                 \
  using ::name;                                                      \
  inline name make_##name parameters { return {__VA_ARGS__}; }       \
  }
#define SHADEPORT_CHECKED [[no_unique_address]] __sim::CheckedCopy __checked;
#define SHADEPORT_VECTORS(name, T)                                                 \
  SHADEPORT_VECTOR(name##1, T, sizeof(T), , (T x), x)                              \
  SHADEPORT_VECTOR(name##2, T, 2 * sizeof(T), SHADEPORT_CHECKED, (T x, T y), x, y) \
  SHADEPORT_VECTOR(name##3, T, sizeof(T), , (T x, T y, T z), x, y, z)              \
  SHADEPORT_VECTOR(name##4, T, sizeof(T) < 4 ? 4 * sizeof(T) : 16, SHADEPORT_CHECKED, (T x, T y, T z, T w), x, y, z, w)
SHADEPORT_VECTORS(char, signed char)
SHADEPORT_VECTORS(uchar, unsigned char)
SHADEPORT_VECTORS(short, short)
SHADEPORT_VECTORS(ushort, unsigned short)
SHADEPORT_VECTORS(int, int)
SHADEPORT_VECTORS(uint, unsigned)
SHADEPORT_VECTORS(long, long)
SHADEPORT_VECTORS(ulong, unsigned long)
SHADEPORT_VECTORS(longlong, long long)
SHADEPORT_VECTORS(ulonglong, unsigned long long)
SHADEPORT_VECTORS(float, float)
SHADEPORT_VECTORS(double, double)

struct dim3 {
  unsigned x, y, z;
  constexpr dim3(unsigned x = 1, unsigned y = 1, unsigned z = 1) : x(x), y(y), z(z) {}
  constexpr dim3(uint3 v) : x(v.x), y(v.y), z(v.z) {}
  constexpr operator uint3() const { return {x, y, z}; }
};

namespace __sim {

template <class T>
const T triple(const unsigned* values) {
  return {values[0], values[1], values[2]};
}

// The launcher's arguments become whichever types the kernel declares.
struct Buffer {
  unsigned index;
  template <class T>
  operator T*() const {
    return (T*)shadeport_argument(index, 0);
  }
};
struct Value {
  unsigned index;
  template <class T, If<!__is_pointer(T)> = 0>
  operator T() const {
    return *(const T*)shadeport_argument(index, sizeof(T));
  }
};

}  // namespace __sim

#define threadIdx (::__sim::triple<::uint3>(::shadeport_ids()->position))
#define blockIdx (::__sim::triple<::uint3>(::shadeport_ids()->group))
#define blockDim (::__sim::triple<::dim3>(::shadeport_ids()->groupSize))
#define gridDim (::__sim::triple<::dim3>(::shadeport_ids()->groupCount))

namespace __cuda {

using ::dim3;
using size_t = unsigned long;
using ptrdiff_t = long;

inline void* memcpy(void* to, const void* from, size_t size) { return __builtin_memcpy(to, from, size); }
inline void* memset(void* to, int byte, size_t size) { return __builtin_memset(to, byte, size); }
template <class T>
T __ldg(const T* address) {
  return *address;
}
template <class T>
T __ldcg(const T* address) {
  shadeport_yield();
  return *address;
}
template <class T>
void __stcg(T* address, __sim::Exactly<T> value) {
  shadeport_yield();
  *address = value;
}
inline long long clock64() { return (long long)__sim::ptx::globaltimer(); }

template <class... Arguments>
int printf(const char* format, Arguments... arguments) {
  static_assert(sizeof...(arguments) <= 32, "printf takes at most 32 arguments after its format");
  const unsigned long words[] = {
      (__is_floating_point(Arguments) ? __sim::toBits(double(+arguments)) : (unsigned long)arguments)..., 0};
  shadeport_print(format, words, sizeof...(arguments));
  return sizeof...(arguments);
}

[[noreturn]] inline void __trap(SHADEPORT_LINE) {
  const auto call = SHADEPORT_CALL("__trap");
  shadeport_fail(&call, "was called");
}

}  // namespace __cuda

#include "cuda_images.h"
#include "cuda_math.h"
#include "cuda_threads.h"

using namespace __cuda;
