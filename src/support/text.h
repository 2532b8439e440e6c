#pragma once

#include <algorithm>
#include <string>
#include <string_view>

// ASCII only, so that no result depends on the locale.
namespace shadeport {

constexpr bool isDigit(char c) { return c >= '0' && c <= '9'; }
constexpr bool isUpper(char c) { return c >= 'A' && c <= 'Z'; }
constexpr bool isLetter(char c) { return isUpper(c) || (c >= 'a' && c <= 'z'); }
constexpr bool isIdentifierCharacter(char c) { return isLetter(c) || isDigit(c) || c == '_'; }

inline std::string toLower(std::string_view text) {
  std::string lower(text);
  std::ranges::transform(lower, lower.begin(), [](char c) { return isUpper(c) ? static_cast<char>(c + 32) : c; });
  return lower;
}

/// `spell(item)` of each item, with `separator` between them.
template <typename Range, typename Spell>
std::string join(const Range& items, std::string_view separator, const Spell& spell) {
  std::string text;
  bool first = true;
  for (const auto& item : items) {
    if (!first) text += separator;
    text += spell(item);
    first = false;
  }
  return text;
}

template <typename Range>
std::string join(const Range& items, std::string_view separator) {
  return join(items, separator, [](std::string_view item) { return item; });
}

}  // namespace shadeport
