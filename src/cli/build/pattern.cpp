#include "cli/build/pattern.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <stdexcept>

#include "cli/words.h"

namespace shadeport::cli {
namespace {

bool isSeparator(char c) { return c == '.' || c == '_' || c == '-'; }

}  // namespace

void checkPattern(std::string_view pattern, const std::vector<std::string>& names) {
  for (size_t open = pattern.find('{'); open != std::string_view::npos; open = pattern.find('{', open + 1)) {
    const size_t close = pattern.find('}', open);
    if (close == std::string_view::npos) throw std::runtime_error("this pattern has a '{' and no '}'");
    const std::string_view name = pattern.substr(open + 1, close - open - 1);
    if (std::ranges::count(names, name) > 0) continue;
    const std::string nearest = suggestion(name, names);
    throw std::runtime_error(
        fmt::format("there is no field '{}' here{}", name,
                    nearest.empty() ? fmt::format("; there are {}", fmt::join(names, ", ")) : nearest));
  }
}

std::string fillPattern(std::string_view pattern, const Fields& fields) {
  std::string text;
  for (size_t open = pattern.find('{'); open != std::string_view::npos; open = pattern.find('{')) {
    const size_t close = pattern.find('}', open);
    const auto field = fields.find(pattern.substr(open + 1, close - open - 1));
    text += pattern.substr(0, open);
    pattern.remove_prefix(close + 1);
    if (field != fields.end() && !field->second.empty()) {
      text += field->second;
    } else if (text.empty() || text.back() == '/') {
      if (!pattern.empty() && (isSeparator(pattern[0]) || pattern[0] == '/')) pattern.remove_prefix(1);
    } else if (isSeparator(text.back())) {
      text.pop_back();
    }
  }
  return text += pattern;
}

}  // namespace shadeport::cli
