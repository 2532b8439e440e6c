// Shader logging.
#pragma once

namespace __sim {

/// An argument as C's printf takes it. Metal's formats have vectors too, which the simulator lacks.
template <class T>
ulong printedWord(T value) {
  static_assert(__is_arithmetic(T), "only scalars can be logged here");
  if constexpr (__is_floating_point(T)) {
    // OpenCL has no double here, so its bits are put together.
    const uint bits = as_type<uint>(float(value));
    int exponent = 0;
    const float fraction = __builtin_frexpf(float(value), &exponent);
    const bool isFinite = (bits >> 23 & 0xFF) != 0xFF;
    const ulong biased = !isFinite ? 0x7FF : fraction == 0 ? 0 : exponent + 1022;
    return ulong(bits >> 31) << 63 | biased << 52 | ulong((isFinite ? as_type<uint>(fraction) : bits) & 0x7FFFFF) << 29;
  } else {
    return ulong(long(value));
  }
}

}  // namespace __sim

namespace metal {

struct os_log {
  template <class... Arguments>
  void log(ShadeportText format, Arguments... arguments) const {
    const ulong words[] = {__sim::printedWord(arguments)..., 0};
    shadeport_print(format, words, sizeof...(arguments));
  }
};

static constant os_log os_log_default{};

}  // namespace metal
