#include "cli/words.h"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <numeric>

namespace shadeport::cli {
namespace {

constexpr size_t kLongestWord = 64;

size_t editDistance(std::string_view from, std::string_view to) {
  std::vector<size_t> row(to.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char c : from) {
    size_t diagonal = row[0]++;
    for (size_t i = 1; i < row.size(); ++i) {
      const size_t changed = diagonal + (c == to[i - 1] ? 0 : 1);
      diagonal = row[i];
      row[i] = std::min({changed, row[i] + 1, row[i - 1] + 1});
    }
  }
  return row.back();
}

}  // namespace

std::string suggestion(std::string_view wrong, const std::vector<std::string>& words, std::string_view prefix) {
  const std::string typed = plainName(lowerCase(std::string(wrong.substr(0, kLongestWord))));
  size_t least = (typed.size() + 2) / 3 + 1;
  const std::string* nearest = nullptr;
  for (const std::string& word : words) {
    const std::string plain = plainName(lowerCase(word));
    const bool isShortened = typed.size() > 2 && plain.starts_with(typed);
    const size_t distance = std::min(editDistance(typed, plain), isShortened ? size_t{1} : least);
    if (distance >= least) continue;
    least = distance;
    nearest = &word;
  }
  return nearest != nullptr ? fmt::format("; did you mean '{}{}'?", prefix, *nearest) : "";
}

std::string counted(size_t count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

std::string lowerCase(std::string text) {
  for (char& c : text) c = static_cast<char>(std::tolower(static_cast<unsigned char>(c)));
  return text;
}

std::string plainName(std::string text, std::string_view kept) {
  for (char& c : text) {
    if (std::isalnum(static_cast<unsigned char>(c)) == 0 && kept.find(c) == std::string_view::npos) c = '_';
  }
  return text;
}

std::string printable(std::string text) {
  for (char& c : text) {
    if (std::iscntrl(static_cast<unsigned char>(c)) != 0) c = '?';
  }
  return text;
}

std::string extensionOf(Target target) {
  constexpr const char* kExtensions[] = {"spv", "spvasm", "hlsl", "metal", "cu"};
  return kExtensions[static_cast<size_t>(target)];
}

}  // namespace shadeport::cli
