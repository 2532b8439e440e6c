#include "support/arrows.h"

#include <fmt/format.h>
#include <gtest/gtest.h>

#include <sstream>

namespace shadeport::test {
namespace {

void expectValue(Expected& expected, const std::string& value, const std::string& label) {
  if (value == "_") return expected.exactly(kUntouched, label);
  if (value == "nan") return expected.near(std::stod(value), 0, label);
  const bool isFloat = value.find('.') != std::string::npos || value.ends_with("inf");
  expected.exactly(isFloat ? bitsOf(std::stof(value)) : static_cast<uint32_t>(std::stoll(value, nullptr, 0)), label);
}

}  // namespace

Expected expectedFromArrows(const std::string& text, size_t words) {
  constexpr std::string_view kArrow = " => ";
  Expected expected;
  std::istringstream lines(text);
  uint32_t number = 1;
  for (std::string line; std::getline(lines, line); ++number) {
    const size_t arrow = line.find(kArrow);
    std::istringstream values(arrow == std::string::npos ? "" : line.substr(arrow + kArrow.size()));
    for (std::string value; values >> value;) expectValue(expected, value, fmt::format("line {}", number));
  }
  EXPECT_GT(expected.size(), 0U) << text;
  while (expected.size() < words) expected.exactly(kUntouched, "past the last result");
  return expected;
}

}  // namespace shadeport::test
