#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "run/runner.h"

namespace shadeport::run::offload {

enum class Number { Hex, Unsigned, Signed, Float };

/// The type of each value in a buffer's data.
struct DataFormat {
  std::string_view name;
  Number kind;
  uint32_t bytes;
};

// These three throw FileError at `line`.
const DataFormat& findDataFormat(std::string_view name, uint32_t line);
/// The bits of a value. A 16-bit float is written as its bits.
uint64_t parseValue(const std::string& text, const DataFormat& format, uint32_t line);
uint32_t parseCount(const std::string& text, uint32_t line);

void appendValue(Bytes& bytes, uint64_t bits, const DataFormat& format);
uint64_t valueAt(const Bytes& bytes, size_t index, const DataFormat& format);
std::string describeValue(uint64_t bits, const DataFormat& format);

enum class Rule { Exact, Ulp, Epsilon };

struct Tolerance {
  Rule rule = Rule::Exact;
  uint32_t ulps = 0;
  double epsilon = 0;
  double nearZero = 0;  ///< Up to this size, values are compared by their difference instead of in ulps.
  bool denormalsMayFlush = true;
};

bool matches(uint64_t actual, uint64_t expected, const DataFormat& format, const Tolerance& tolerance);

}  // namespace shadeport::run::offload
