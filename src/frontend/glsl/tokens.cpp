#include "frontend/glsl/tokens.h"

#include <charconv>
#include <cstdint>

namespace shadeport::frontend {
namespace {

constexpr double kAnyNumber = 0x1p32;
constexpr double kLargestBuiltIn = 1024;

double boundOfNumber(std::string_view text) {
  const bool isHex = text.starts_with("0x") || text.starts_with("0X");
  uint32_t value = 0;
  const auto [rest, error] =
      std::from_chars(text.data() + (isHex ? 2 : 0), text.data() + text.size(), value, isHex ? 16 : 10);
  const bool isInteger =
      error == std::errc() && text.find_first_of(".eE", rest - text.data()) == std::string_view::npos;
  return isInteger ? value : kAnyNumber;
}

bool keepsMagnitude(std::string_view function) {
  return function == "int" || function == "uint" || function == "min" || function == "max";
}

}  // namespace

Outline::Outline(Tokens tokens) : tokens_(tokens), closers_(tokens.size(), tokens.size() - 1) {
  std::vector<size_t> open;
  for (size_t i = 0; i < end(); ++i) {
    if (opens(markAt(i))) open.push_back(i);
    if (!closes(markAt(i)) || open.empty()) continue;
    closers_[open.back()] = i;
    open.pop_back();
  }
  for (size_t i = 0; i < end(); ++i) {
    if (tokens[i].text == "const") i = takeConstants(i + 1) - 1;
  }
}

size_t Outline::afterSubscripts(size_t i) const {
  while (markAt(i) == '[') i = after(i);
  return i;
}

size_t Outline::endOfItem(size_t i) const {
  while (i < end() && markAt(i) != ',' && markAt(i) != ';' && !closes(markAt(i))) i = after(i);
  return i;
}

/// Scopes are ignored: a name that is a constant anywhere may be one everywhere.
size_t Outline::takeConstants(size_t i) {
  std::string_view name;
  while (i < end() && markAt(i) != ';' && !closes(markAt(i)) && tokens_[i].text != "const") {
    if (isName(i)) name = tokens_[i].text;
    if (markAt(i) != '=') {
      i = after(i);
      continue;
    }
    const size_t last = endOfItem(i);
    if (const auto bound = boundOf(i + 1, last)) constants_[name] = std::max(constants_[name], *bound);
    i = last;
  }
  return i;
}

/// All operators are taken to multiply.
std::optional<double> Outline::boundOf(size_t first, size_t last) const {
  double bound = 1;
  bool hasVariable = false;
  for (size_t i = first; i < last; i = markAt(i) == '[' ? after(i) : i + 1) {
    const std::string_view text = (*this)[i].text;
    double factor = 1;
    if ((*this)[i].kind == TokenKind::Number) {
      factor = std::max(boundOfNumber(text), 2.0);
    } else if (markAt(i - 1) == '.') {
      if (text == "length") return kAnyNumber;
    } else if (const auto known = constants_.find(text); known != constants_.end()) {
      factor = known->second;
    } else if (text.starts_with("gl_Max") || text == "gl_WorkGroupSize") {
      factor = kLargestBuiltIn;
    } else if (isName(i) && markAt(afterSubscripts(i + 1)) != '(') {
      hasVariable = hasVariable || (text != "true" && text != "false");
    } else if (text == "<<" || text == "~" || (isName(i) && !keepsMagnitude(text))) {
      factor = kAnyNumber;
    }
    bound = std::min(bound * factor, kAnyNumber);
  }
  return hasVariable ? std::nullopt : std::optional(bound);
}

}  // namespace shadeport::frontend
