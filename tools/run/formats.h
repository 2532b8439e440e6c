#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string_view>

#include "run/runner.h"
#include "run/sim/runtime/texture_calls.h"

namespace shadeport::run {

/// How a texel lies in memory.
struct Format {
  std::string_view name;
  uint32_t vulkanFormat;
  ShadeportNumbers numbers;
  std::array<uint8_t, 4> bits;  ///< Of each channel, from the lowest bit up; zero past the last.
  bool swapsRedAndBlue = false;

  uint32_t channels() const { return (bits[0] != 0) + (bits[1] != 0) + (bits[2] != 0) + (bits[3] != 0); }
  uint32_t texelBytes() const { return (bits[0] + bits[1] + bits[2] + bits[3]) / 8; }
  bool isDepth() const { return name.starts_with("depth"); }
  bool holdsIntegers() const { return numbers >= ShadeportNumbers::Signed; }
};

std::span<const Format> allFormats();
/// The format with this name in GLSL. Stops the job if there is none.
const Format& findFormat(std::string_view name);

ShadeportTexel decodeTexel(const Format& format, const uint8_t* bytes);
void encodeTexel(const Format& format, const ShadeportTexel& texel, uint8_t* bytes);

}  // namespace shadeport::run
