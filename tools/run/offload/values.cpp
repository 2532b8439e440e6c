#include "run/offload/values.h"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <charconv>
#include <cmath>
#include <cstdlib>
#include <cstring>

#include "run/offload/test_file.h"

namespace shadeport::run::offload {
namespace {

constexpr DataFormat kFormats[] = {
    {"UInt32", Number::Unsigned, 4}, {"UInt16", Number::Unsigned, 2}, {"UInt64", Number::Unsigned, 8},
    {"Int16", Number::Signed, 2},    {"Int32", Number::Signed, 4},    {"Int64", Number::Signed, 8},
    {"Hex8", Number::Hex, 1},        {"Hex16", Number::Hex, 2},       {"Hex32", Number::Hex, 4},
    {"Hex64", Number::Hex, 8},       {"Float16", Number::Float, 2},   {"Float32", Number::Float, 4},
    {"Float64", Number::Float, 8},   {"Depth32", Number::Float, 4},   {"Bool", Number::Unsigned, 4},
};

uint64_t signBit(const DataFormat& format) { return uint64_t{1} << (format.bytes * 8 - 1); }
uint64_t allBits(const DataFormat& format) { return signBit(format) | (signBit(format) - 1); }

std::optional<uint64_t> parseFloat(const std::string& text, const DataFormat& format) {
  char* end = nullptr;
  const uint64_t bits = format.bytes == 4 ? std::bit_cast<uint32_t>(std::strtof(text.c_str(), &end))
                                          : std::bit_cast<uint64_t>(std::strtod(text.c_str(), &end));
  return text.empty() || *end != '\0' ? std::nullopt : std::optional(bits);
}

/// Takes the prefixes that LLVM does: 0x, 0b, and 0o or a bare 0 for octal.
std::optional<uint64_t> parseInteger(std::string_view text, const DataFormat& format) {
  const bool isSigned = format.kind == Number::Signed;
  const bool negative = isSigned && text.starts_with('-');
  if (negative) text.remove_prefix(1);
  int base = text.starts_with('0') ? 8 : 10;
  for (const auto& [prefix, radix] : {std::pair{"0x", 16}, {"0X", 16}, {"0b", 2}, {"0o", 8}}) {
    if (base != 8 || !text.starts_with(prefix)) continue;
    text.remove_prefix(2);
    base = radix;
  }
  uint64_t size = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), size, base);
  const uint64_t most = isSigned ? signBit(format) - (negative ? 0 : 1) : allBits(format);
  if (error != std::errc() || end != text.data() + text.size() || size > most) return std::nullopt;
  return (negative ? 0 - size : size) & allBits(format);
}

double halfValue(uint64_t bits) {
  const int exponent = static_cast<int>(bits >> 10 & 31);
  const auto fraction = static_cast<double>(bits & 1023);
  double size = exponent == 0 ? std::ldexp(fraction, -24) : std::ldexp(fraction + 1024, exponent - 25);
  if (exponent == 31) size = fraction == 0 ? HUGE_VAL : std::nan("");
  return (bits & 0x8000) != 0 ? -size : size;
}

double floatValue(uint64_t bits, const DataFormat& format) {
  if (format.bytes == 2) return halfValue(bits);
  return format.bytes == 4 ? std::bit_cast<float>(static_cast<uint32_t>(bits)) : std::bit_cast<double>(bits);
}

/// A number that grows by one from each float to the next.
uint64_t rank(uint64_t bits, const DataFormat& format) {
  return (bits & signBit(format)) != 0 ? ~bits & allBits(format) : bits | signBit(format);
}

/// The zero that a device which flushes denormals gives for this value. None may flush a 16-bit one.
bool isFlushed(uint64_t actual, uint64_t expected, const DataFormat& format) {
  const uint64_t leastNormal = uint64_t{1} << (format.bytes == 4 ? 23 : 52);
  return format.bytes != 2 && (expected & ~signBit(format)) < leastNormal && actual == (expected & signBit(format));
}

}  // namespace

const DataFormat& findDataFormat(std::string_view name, uint32_t line) {
  const DataFormat* found = std::ranges::find(kFormats, name, &DataFormat::name);
  if (found == std::end(kFormats))
    throw FileError(line, fmt::format("'{}' is not a format, such as Int32, Hex16 or Float32", name));
  return *found;
}

uint64_t parseValue(const std::string& text, const DataFormat& format, uint32_t line) {
  const bool isFloat = format.kind == Number::Float;
  if (const auto bits = isFloat && format.bytes != 2 ? parseFloat(text, format) : parseInteger(text, format))
    return *bits;
  throw FileError(line, fmt::format("'{}' is not a value of the format {}{}", text, format.name,
                                    isFloat && format.bytes == 2 ? ", which takes bits such as 0x3c00" : ""));
}

uint32_t parseCount(const std::string& text, uint32_t line) {
  return static_cast<uint32_t>(parseValue(text, findDataFormat("UInt32", line), line));
}

void appendValue(Bytes& bytes, uint64_t bits, const DataFormat& format) {
  for (uint32_t i = 0; i < format.bytes; ++i) bytes.push_back(static_cast<uint8_t>(bits >> (i * 8)));
}

uint64_t valueAt(const Bytes& bytes, size_t index, const DataFormat& format) {
  uint64_t bits = 0;
  const size_t offset = index * format.bytes;
  std::memcpy(&bits, bytes.data() + offset, std::min<size_t>(format.bytes, bytes.size() - offset));
  return bits;
}

std::string describeValue(uint64_t bits, const DataFormat& format) {
  switch (format.kind) {
    case Number::Hex: return fmt::format("{:#x}", bits);
    case Number::Unsigned: return std::to_string(bits);
    case Number::Signed: return std::to_string(static_cast<int64_t>((bits ^ signBit(format)) - signBit(format)));
    case Number::Float: break;
  }
  return fmt::format("{:.{}g} ({:#x})", floatValue(bits, format), format.bytes * 2 + 1, bits);
}

bool matches(uint64_t actual, uint64_t expected, const DataFormat& format, const Tolerance& tolerance) {
  if (actual == expected || tolerance.rule == Rule::Exact) return actual == expected;
  const double got = floatValue(actual, format);
  const double wanted = floatValue(expected, format);
  if (std::isnan(got) || std::isnan(wanted)) return std::isnan(got) && std::isnan(wanted);
  if (got == wanted || (tolerance.denormalsMayFlush && isFlushed(actual, expected, format))) return true;

  const double difference = std::abs(got - wanted);
  if (tolerance.rule == Rule::Epsilon) return difference < tolerance.epsilon;
  if (tolerance.nearZero > 0 && std::min(std::abs(got), std::abs(wanted)) <= tolerance.nearZero)
    return difference <= tolerance.nearZero;
  // Only 16-bit floats are counted across zero.
  if (format.bytes != 2 && std::signbit(got) != std::signbit(wanted)) return false;
  const uint64_t from = rank(actual, format);
  const uint64_t to = rank(expected, format);
  return std::max(from, to) - std::min(from, to) <= tolerance.ulps;
}

}  // namespace shadeport::run::offload
