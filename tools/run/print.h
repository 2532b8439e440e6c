#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "run/runner.h"

namespace shadeport::run {

inline constexpr size_t kPrintBufferBytes = size_t{1} << 20;
inline constexpr const char* kPrintOverflow = "\n(more was printed than fits)\n";

/// One `%` of a format.
struct Conversion {
  std::string_view flags;  ///< With the width and the precision.
  unsigned argument = 0;   ///< How many came before it.
  int components = 1;
  bool isLong = false;
  char letter = ' ';

  bool isReal() const;
};

/// C's printf, and vectors. `nextComponent` gives an integer, or the bits of a double.
std::string formatText(std::string_view format, const std::function<uint64_t(const Conversion&)>& nextComponent);

/// A print buffer starts with two words: the words reserved after them, and the most that fit. A record is its own
/// length in words, the number of its format, a bit for each argument of 64 bits, and the arguments' components.
Bytes emptyPrintBuffer();
std::string readPrintBuffer(const Bytes& buffer, const std::vector<std::string>& formats);

}  // namespace shadeport::run
