#include "support/words.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace shadeport::test {

run::Bytes toBytes(const Words& words) {
  const auto* bytes = reinterpret_cast<const uint8_t*>(words.data());
  return {bytes, bytes + words.size() * sizeof(uint32_t)};
}

Words toWords(const run::Bytes& bytes) {
  Words words(bytes.size() / sizeof(uint32_t));
  std::copy_n(bytes.begin(), words.size() * sizeof(uint32_t), reinterpret_cast<uint8_t*>(words.data()));
  return words;
}

Words bitsOf(const std::vector<float>& values) {
  Words words(values.size());
  std::ranges::transform(values, words.begin(), [](float value) { return bitsOf(value); });
  return words;
}

uint32_t Random::word() {  // SplitMix64
  uint64_t mixed = state_ += 0x9E3779B97F4A7C15;
  mixed = (mixed ^ (mixed >> 30)) * 0xBF58476D1CE4E5B9;
  mixed = (mixed ^ (mixed >> 27)) * 0x94D049BB133111EB;
  return static_cast<uint32_t>((mixed ^ (mixed >> 31)) >> 32);
}

Words Random::words(size_t count, uint32_t limit) {
  Words words(count);
  for (uint32_t& word : words) word = below(limit);
  return words;
}

Expected::Expected(const Words& words) {
  for (const uint32_t word : words) exactly(word);
}

void Expected::exactly(uint32_t bits, std::string label) {
  words_.push_back({.match = Match::Exactly, .bits = bits, .label = std::move(label)});
}

void Expected::near(double value, double tolerance, std::string label) {
  words_.push_back({.match = Match::Near, .value = value, .tolerance = tolerance, .label = std::move(label)});
}

void Expected::anything() { words_.emplace_back(); }

bool Expected::Word::accepts(uint32_t actual) const {
  if (match != Match::Near) return match == Match::Anything || actual == bits;
  const double number = floatOf(actual);
  if (actual == kUntouched) return false;
  if (!std::isfinite(value)) return std::isnan(value) ? std::isnan(number) : number == value;
  return std::abs(number - value) <= tolerance * std::max(1.0, std::abs(value));
}

std::string Expected::differences(Words actual) const {
  constexpr size_t kMostShown = 8;
  if (actual.size() != size()) return fmt::format("  {} words instead of {}\n", actual.size(), size());
  if (sortsFirst_) std::ranges::sort(actual);
  std::string text;
  size_t wrong = 0;
  size_t shown = 0;
  std::string_view lastLabel;
  for (size_t i = 0; i < size(); ++i) {
    const Word& word = words_[i];
    if (word.accepts(actual[i])) continue;
    ++wrong;
    if (shown == kMostShown || (!word.label.empty() && word.label == lastLabel)) continue;
    ++shown;
    lastLabel = word.label;
    text += word.match == Match::Near
                ? fmt::format("  word {} is {}, not {}", i, floatOf(actual[i]), static_cast<float>(word.value))
                : fmt::format("  word {0} is {1:#x} ({1}), not {2:#x} ({2})", i, actual[i], word.bits);
    text += word.label.empty() ? "\n" : ": " + word.label + "\n";
  }
  return wrong > shown ? text + fmt::format("  and {} more\n", wrong - shown) : text;
}

}  // namespace shadeport::test
