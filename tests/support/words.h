#pragma once

#include <bit>
#include <cstdint>
#include <string>
#include <vector>

#include "run/runner.h"

namespace shadeport::test {

using Words = std::vector<uint32_t>;

/// Fills an output before a run, so that a missing or a stray store shows.
inline constexpr uint32_t kUntouched = 0xCDCDCDCD;

inline uint32_t bitsOf(float value) { return std::bit_cast<uint32_t>(value); }
inline float floatOf(uint32_t bits) { return std::bit_cast<float>(bits); }

run::Bytes toBytes(const Words& words);
Words toWords(const run::Bytes& bytes);
Words bitsOf(const std::vector<float>& values);

/// The same numbers for a seed with every standard library.
class Random {
 public:
  explicit Random(uint64_t seed) : state_(seed) {}

  uint32_t word();
  uint32_t below(uint32_t limit) { return word() % limit; }
  bool chance(uint32_t percent) { return below(100) < percent; }
  float between(float low, float high) { return low + (high - low) * static_cast<float>(below(1U << 16)) / 65536; }
  Words words(size_t count, uint32_t limit);

 private:
  uint64_t state_;
};

/// What a buffer must hold, word by word. A label says which part of the shader wrote the word.
class Expected {
 public:
  Expected() = default;
  explicit Expected(const Words& words);

  void exactly(uint32_t bits, std::string label = "");
  /// A float within `tolerance` times the larger of 1 and `value`'s size. Any NaN matches a NaN.
  void near(double value, double tolerance, std::string label = "");
  void anything();
  /// The buffer is sorted before it is compared.
  void sortFirst() { sortsFirst_ = true; }
  size_t size() const { return words_.size(); }

  /// Describes the first few words that differ; empty when none does.
  std::string differences(Words actual) const;

 private:
  enum class Match { Exactly, Near, Anything };
  struct Word {
    Match match = Match::Anything;
    uint32_t bits = 0;
    double value = 0;
    double tolerance = 0;
    std::string label;

    bool accepts(uint32_t actual) const;
  };
  std::vector<Word> words_;
  bool sortsFirst_ = false;
};

}  // namespace shadeport::test
