#pragma once

#include <fmt/format.h>

#include <cmath>
#include <string>

#include "execution/suites.h"

namespace shadeport::test {

/// A scalar type of GL_EXT_shader_explicit_arithmetic_types.
struct NumberType {
  char kind = 'u';  ///< i, u or f.
  uint32_t bits = 32;

  /// From a name such as "u16".
  static NumberType named(std::string_view name) {
    return {name[0], static_cast<uint32_t>(std::stoul(std::string(name.substr(1))))};
  }

  std::string shortName() const { return fmt::format("{}{}", kind, bits); }
  std::string name(uint32_t size = 1) const {
    if (size > 1) return fmt::format("{}vec{}", shortName(), size);
    return fmt::format("{}{}_t", kind == 'f' ? "float" : kind == 'i' ? "int" : "uint", bits);
  }
  NumberType widened() const { return {kind, std::max(bits, 32U)}; }

  /// An expression for a word of a value of 32 or 64 bits.
  std::string wordOf(const std::string& value, uint32_t word) const {
    if (kind != 'f') return fmt::format("uint({}{})", value, word == 0 ? "" : " >> 32");
    return bits == 32 ? fmt::format("floatBitsToUint({})", value)
                      : fmt::format("unpackDouble2x32({})[{}]", value, word);
  }

  /// Cuts an integer to this type, and extends it again by its sign.
  uint64_t extend(uint64_t value) const {
    const uint64_t atTop = value << (64 - bits);
    return kind == 'i' ? static_cast<uint64_t>(static_cast<int64_t>(atTop) >> (64 - bits)) : atTop >> (64 - bits);
  }

  /// The bits of a double, or of a normal half that is close.
  uint64_t bitsNear(double value) const {
    const auto whole = std::bit_cast<uint64_t>(value);
    if (bits == 64) return whole;
    return (whole >> 48 & 0x8000) | (std::max<uint64_t>(whole >> 42 & 0x1FFFFF, 1009 << 10) - (1008 << 10));
  }

  double realOf(uint64_t value) const {
    if (bits == 64) return std::bit_cast<double>(value);
    const double size = std::ldexp(static_cast<double>(1024 + (value & 1023)), static_cast<int>(value >> 10 & 31) - 25);
    return (value & 0x8000) != 0 ? -size : size;
  }

  void append(run::Bytes& bytes, uint64_t value) const {
    for (uint32_t shift = 0; shift < bits; shift += 8) bytes.push_back(static_cast<uint8_t>(value >> shift));
  }
};

Checks integerWidthChecks(run::Executor executor);
Checks floatWidthChecks(run::Executor executor);
Checks waveWidthChecks(run::Executor executor);

/// On the HLSL executor, adds the check again for a Shader Model that has no 16-bit types.
inline void addWithout16BitTypes(Checks& checks, Check check, run::Executor executor) {
  if (executor != run::Executor::Hlsl) return;
  check.job.options.shaderModel = TargetVersion{6, 0};
  check.job.source.path.insert(check.job.source.path.rfind('.'), "_sm6_0");
  checks.push_back(std::move(check));
}

}  // namespace shadeport::test
