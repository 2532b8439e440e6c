#include "run/formats.h"

#include <fmt/format.h>
#include <vulkan/vulkan_core.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>
#include <limits>

#include "run/stop.h"

namespace shadeport::run {
namespace {

using enum ShadeportNumbers;

// clang-format off
// One, two and four channels of one kind.
#define FAMILY(n, suffix, kind, numbers)                                         \
  {"r" #n suffix, VK_FORMAT_R##n##_##kind, numbers, {n}},                        \
  {"rg" #n suffix, VK_FORMAT_R##n##G##n##_##kind, numbers, {n, n}},              \
  {"rgba" #n suffix, VK_FORMAT_R##n##G##n##B##n##A##n##_##kind, numbers, {n, n, n, n}}
// clang-format on

constexpr Format kFormats[] = {
    FAMILY(32, "f", SFLOAT, Float),
    FAMILY(32, "i", SINT, Signed),
    FAMILY(32, "ui", UINT, Unsigned),
    FAMILY(16, "f", SFLOAT, Float),
    FAMILY(16, "i", SINT, Signed),
    FAMILY(16, "ui", UINT, Unsigned),
    FAMILY(16, "", UNORM, Unorm),
    FAMILY(16, "_snorm", SNORM, Snorm),
    FAMILY(8, "i", SINT, Signed),
    FAMILY(8, "ui", UINT, Unsigned),
    FAMILY(8, "", UNORM, Unorm),
    FAMILY(8, "_snorm", SNORM, Snorm),
    {"rgb32f", VK_FORMAT_R32G32B32_SFLOAT, Float, {32, 32, 32}},
    {"rgb32i", VK_FORMAT_R32G32B32_SINT, Signed, {32, 32, 32}},
    {"rgb32ui", VK_FORMAT_R32G32B32_UINT, Unsigned, {32, 32, 32}},
    {"r64i", VK_FORMAT_R64_SINT, Signed, {64}},
    {"r64ui", VK_FORMAT_R64_UINT, Unsigned, {64}},
    {"r11f_g11f_b10f", VK_FORMAT_B10G11R11_UFLOAT_PACK32, Float, {11, 11, 10}},
    {"rgb10_a2", VK_FORMAT_A2B10G10R10_UNORM_PACK32, Unorm, {10, 10, 10, 2}},
    {"rgb10_a2ui", VK_FORMAT_A2B10G10R10_UINT_PACK32, Unsigned, {10, 10, 10, 2}},
    {"srgb8_alpha8", VK_FORMAT_R8G8B8A8_SRGB, Srgb, {8, 8, 8, 8}},
    {"bgra8", VK_FORMAT_B8G8R8A8_UNORM, Unorm, {8, 8, 8, 8}, true},
    {"sbgr8_alpha8", VK_FORMAT_B8G8R8A8_SRGB, Srgb, {8, 8, 8, 8}, true},
    {"depth16", VK_FORMAT_D16_UNORM, Unorm, {16}},
    {"depth32f", VK_FORMAT_D32_SFLOAT, Float, {32}},
};

constexpr unsigned kAlpha = 3;
constexpr int kSmallBias = 15;
constexpr uint32_t kSmallInfinity = 31;

uint32_t maskOf(unsigned bits) { return UINT32_MAX >> (32 - bits); }
int32_t extendSign(uint32_t value, unsigned bits) { return static_cast<int32_t>(value << (32 - bits)) >> (32 - bits); }

// Floats of 16, 11 and 10 bits all have five bits of exponent. Only the first has a sign.
int fractionBitsOf(unsigned bits) { return bits == 16 ? 10 : static_cast<int>(bits) - 5; }

float decodeSmallFloat(uint32_t value, unsigned bits) {
  const int fractionBits = fractionBitsOf(bits);
  const uint32_t fraction = value & maskOf(fractionBits);
  const int exponent = static_cast<int>(value >> fractionBits & kSmallInfinity);
  float size = std::ldexp(static_cast<float>(fraction | uint32_t{exponent != 0} << fractionBits),
                          std::max(exponent, 1) - kSmallBias - fractionBits);
  if (exponent == kSmallInfinity) size = fraction == 0 ? INFINITY : std::numeric_limits<float>::quiet_NaN();
  return (value & 0x8000) != 0 ? -size : size;
}

uint32_t encodeSmallFloat(float value, unsigned bits) {
  const int fractionBits = fractionBitsOf(bits);
  const uint32_t infinity = kSmallInfinity << fractionBits;
  if (std::isnan(value)) return infinity | 1U << (fractionBits - 1);
  if (bits != 16 && std::signbit(value)) return 0;
  const uint32_t sign = std::signbit(value) ? 0x8000 : 0;
  if (std::isinf(value)) return sign | infinity;
  const int exponent = std::max(value == 0 ? -kSmallBias : std::ilogb(value), 1 - kSmallBias);
  // The leading one, and any carry from rounding, add themselves to the exponent.
  const auto units = static_cast<uint32_t>(std::nearbyint(std::ldexp(std::fabs(value), fractionBits - exponent)));
  const uint32_t size = (static_cast<uint32_t>(exponent + kSmallBias - 1) << fractionBits) + units;
  return sign | std::min(size, bits == 16 ? infinity : infinity - 1);
}

float fromSrgb(float value) { return value <= 0.04045F ? value / 12.92F : std::pow((value + 0.055F) / 1.055F, 2.4F); }
float toSrgb(float value) { return value <= 0.0031308F ? value * 12.92F : 1.055F * std::pow(value, 1 / 2.4F) - 0.055F; }

uint32_t decodeChannel(ShadeportNumbers numbers, uint32_t value, unsigned bits) {
  const auto ratio = [](auto part, uint32_t whole) { return static_cast<float>(part) / static_cast<float>(whole); };
  switch (numbers) {
    case Float: return bits == 32 ? value : std::bit_cast<uint32_t>(decodeSmallFloat(value, bits));
    case Unorm: return std::bit_cast<uint32_t>(ratio(value, maskOf(bits)));
    case Srgb: return std::bit_cast<uint32_t>(fromSrgb(ratio(value, maskOf(bits))));
    case Snorm: return std::bit_cast<uint32_t>(std::max(ratio(extendSign(value, bits), maskOf(bits - 1)), -1.0F));
    case Signed: return extendSign(value, bits);
    case Unsigned: break;
  }
  return value;
}

uint32_t quantize(float value, float least, uint32_t steps) {
  return std::isnan(value) ? 0 : std::lrint(std::clamp(value, least, 1.0F) * static_cast<float>(steps));
}

// Vulkan leaves an integer that does not fit undefined. Direct3D, Metal and lavapipe clamp it.
uint32_t encodeChannel(ShadeportNumbers numbers, uint32_t value, unsigned bits) {
  const auto real = std::bit_cast<float>(value);
  const auto most = static_cast<int32_t>(maskOf(bits - 1));
  switch (numbers) {
    case Float: return bits == 32 ? value : encodeSmallFloat(real, bits);
    case Unorm: return quantize(real, 0, maskOf(bits));
    case Srgb: return quantize(toSrgb(real), 0, maskOf(bits));
    case Snorm: return quantize(real, -1, most);
    case Signed: return std::clamp(static_cast<int32_t>(value), -most - 1, most);
    case Unsigned: break;
  }
  return std::min(value, maskOf(bits));
}

ShadeportNumbers numbersOf(const Format& format, unsigned channel) {
  return format.numbers == Srgb && channel == kAlpha ? Unorm : format.numbers;
}

unsigned componentOf(const Format& format, unsigned channel) {
  return format.swapsRedAndBlue && channel % 2 == 0 ? 2 - channel : channel;
}

using Words = std::array<uint32_t, 4>;

}  // namespace

std::span<const Format> allFormats() { return kFormats; }

const Format& findFormat(std::string_view name) {
  const Format* found = std::ranges::find(kFormats, name, &Format::name);
  if (found != std::end(kFormats)) return *found;
  throw Stop(Status::Failed, fmt::format("'{}' is not an image format; use GLSL's names, such as rgba8 or r32f", name));
}

// No channel but one of 64 bits crosses from one word into the next.
ShadeportTexel decodeTexel(const Format& format, const uint8_t* bytes) {
  Words stored{};
  std::memcpy(stored.data(), bytes, format.texelBytes());
  if (format.bits[0] == 64) return std::bit_cast<ShadeportTexel>(stored);
  Words texel = {0, 0, 0, format.holdsIntegers() ? 1 : std::bit_cast<uint32_t>(1.0F)};
  for (unsigned channel = 0, at = 0; channel < format.channels(); at += format.bits[channel++]) {
    const unsigned bits = format.bits[channel];
    texel[componentOf(format, channel)] =
        decodeChannel(numbersOf(format, channel), stored[at / 32] >> at % 32 & maskOf(bits), bits);
  }
  return std::bit_cast<ShadeportTexel>(texel);
}

void encodeTexel(const Format& format, const ShadeportTexel& texel, uint8_t* bytes) {
  const auto values = std::bit_cast<Words>(texel);
  Words stored = format.bits[0] == 64 ? values : Words{};
  for (unsigned channel = 0, at = 0; format.bits[0] != 64 && channel < format.channels();
       at += format.bits[channel++]) {
    const unsigned bits = format.bits[channel];
    const uint32_t value = encodeChannel(numbersOf(format, channel), values[componentOf(format, channel)], bits);
    stored[at / 32] |= (value & maskOf(bits)) << at % 32;
  }
  std::memcpy(bytes, stored.data(), format.texelBytes());
}

}  // namespace shadeport::run
