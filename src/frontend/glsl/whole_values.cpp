#include "frontend/glsl/whole_values.h"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <unordered_map>
#include <vector>

#include "frontend/glsl/glslang_log.h"
#include "support/text.h"

namespace shadeport::frontend {
namespace {

/// Counts are doubles, which cannot wrap.
constexpr double kMostParts = 1 << 18;

double boundOfDimension(const Outline& code, size_t open, double largestSoFar) {
  if (code.markAt(open + 1) != ']') return code.boundOf(open + 1, code.after(open) - 1).value_or(1);
  // The initialiser gives the size: by its items, or for an inner dimension maybe by an earlier array.
  const double items = static_cast<double>(code.endOfItem(open) - open) / 2;
  return code.markAt(open - 1) == ']' ? std::max(items, largestSoFar) : items;
}

/// A bound on the parts of the largest array or struct. Constant indices are mistaken for sizes, which only raises it.
double boundOfLargestType(const Outline& code) {
  std::unordered_map<std::string_view, double> structs;
  std::string_view open;
  size_t structEnd = 0;
  double element = 1;
  double declared = 1;
  double largest = 1;
  for (size_t i = 1; i < code.end(); ++i) {
    const char mark = code.markAt(i);
    if (code[i - 1].text == "struct" && code.markAt(i + 1) == '{') {
      structs[open = code[i].text] = 0;
      structEnd = code.after(i + 1) - 1;
    } else if (const auto known = structs.find(i == structEnd ? open : code[i].text); known != structs.end()) {
      declared = element = known->second;
    } else if (mark == '[') {
      if (code.markAt(i - 1) != ']') declared = element;
      declared *= boundOfDimension(code, i, largest);
      if (code.isName(code.after(i))) element = declared;
    } else if (mark == ',' || mark == ';' || mark == '{') {
      if (i < structEnd && mark != '{') structs[open] += declared;
      declared = element = mark == ',' ? element : 1;
    }
    largest = std::max(largest, declared);
  }
  return largest;
}

/// Reads a type such as `temp 4-element array of structure{ global float a, global 2-element array of int b}`.
double takeParts(std::string_view& type) {
  constexpr std::string_view kArray = "-element array";
  double parts = 1;
  double number = 0;
  for (int parentheses = 0; !type.empty() && (parentheses > 0 || (type[0] != ',' && type[0] != '}'));) {
    if (type.starts_with(kArray)) parts *= number;
    const char c = type[0];
    type.remove_prefix(1);
    number = isDigit(c) ? 10 * number + (c - '0') : 0;
    parentheses += static_cast<int>(c == '(') - static_cast<int>(c == ')');
    if (c != '{') continue;
    double members = takeParts(type);
    while (type.starts_with(',')) members += takeParts(type = type.substr(1));
    type.remove_prefix(std::min<size_t>(1, type.size()));
    parts *= members;
  }
  return parts;
}

/// What glslang does with a node's operands.
enum class Use { Other, Comparison, Copy };

Use useOf(std::string_view node) {
  if (node.starts_with("Compare Equal") || node.starts_with("Compare Not Equal")) return Use::Comparison;
  for (const std::string_view copy : {"move second child", "Function Call", "Branch: Return", "Construct "}) {
    if (node.starts_with(copy)) return Use::Copy;
  }
  return Use::Other;
}

/// A node starts with `0:LINE`, whatever its file. So this looks for the operator on such a line.
Location locate(std::string_view node, Use use, const Outline& code) {
  Location found;
  const std::string_view digits = node.substr(node.find(':') + 1);
  std::from_chars(digits.data(), digits.data() + digits.size(), found.line);
  for (size_t i = 0; i < code.end(); ++i) {
    if (code[i].position.location.line != found.line) continue;
    found = code[i].position.location;
    if (use == Use::Copy ? code[i].text == "=" : code[i].text == "==" || code[i].text == "!=") break;
  }
  return found;
}

}  // namespace

bool mayHaveHugeValues(const Outline& code) {
  double comparisons = 0;
  for (size_t i = 1; i < code.end(); ++i) {
    const bool isOfNumbers = code[i - 1].kind == TokenKind::Number || code[i + 1].kind == TokenKind::Number;
    if (!isOfNumbers && (code[i].text == "==" || code[i].text == "!=")) ++comparisons;
  }
  return 2 * (comparisons + 1) * boundOfLargestType(code) > kMostParts;
}

void checkWholeValues(std::string_view tree, const Outline& code, VulkanVersion version) {
  const bool spellsAllCopies = version == VulkanVersion::V1_1;
  std::vector<std::pair<size_t, Use>> parents;  // With their indentation.
  double parts = 0;
  while (!tree.empty()) {
    const std::string_view line = takeLine(tree);
    const size_t placeEnd = line.find(' ');
    const size_t start = line.find_first_not_of(' ', placeEnd);
    if (start == std::string_view::npos) continue;
    const std::string_view node = line.substr(start);
    const size_t indentation = start - placeEnd - (line[placeEnd - 1] == '?' ? 1 : 0);
    while (!parents.empty() && parents.back().first >= indentation) parents.pop_back();
    const Use use = parents.empty() ? Use::Other : parents.back().second;
    parents.emplace_back(indentation, useOf(node));

    std::string_view type = node.substr(std::min(node.find(" ("), node.size()));
    const bool isAggregate =
        type.find("array of") != std::string_view::npos || type.find('{') != std::string_view::npos;
    const bool isSpeltOut = use == Use::Comparison || spellsAllCopies || type.find("bool") != std::string_view::npos;
    if (use == Use::Other || !isAggregate || !isSpeltOut) continue;
    parts += takeParts(type = type.substr(2));
    if (parts <= kMostParts) continue;
    throw CompileError(locate(line, use, code),
                       fmt::format("the arrays and structs that are {} whole have more parts than the limit of {}",
                                   use == Use::Comparison ? "compared" : "copied", kMostParts));
  }
}

}  // namespace shadeport::frontend
