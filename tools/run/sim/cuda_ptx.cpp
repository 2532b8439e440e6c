#include "run/sim/cuda_ptx.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <sstream>
#include <vector>

#include "run/sim/fault.h"

namespace shadeport::run::sim {
namespace {

constexpr std::string_view kLibrary = "::__sim::ptx::";

/// The tokens inside the parentheses that `tokens` starts with.
Tokens inParentheses(Tokens tokens) {
  int depth = 0;
  for (size_t index = 0; index < tokens.size() && tokens[0] == "("; ++index) {
    depth += (tokens[index] == "(") - (tokens[index] == ")");
    if (depth == 0) return tokens.subspan(1, index - 1);
  }
  return {};
}

/// Each `"constraint"(expression)`, as a call that checks the one against the other.
std::vector<std::string> operandsIn(Tokens tokens) {
  std::vector<std::string> operands;
  for (size_t index = 0; index < tokens.size(); ++index) {
    const std::string_view constraint = tokens[index].text;
    if (constraint.size() < 3 || constraint[0] != '"') continue;
    const Tokens expression = inParentheses(tokens.subspan(index + 1));
    operands.push_back(fmt::format("{}{}({})", kLibrary, constraint[constraint.size() - 2], textOf(expression)));
    index += expression.size() + 2;
  }
  return operands;
}

std::string callFor(Tokens statement, unsigned line) {
  std::string text(statement.empty() ? "" : statement[0].text);
  if (!text.ends_with(";\"") || std::ranges::count(text, ';') != 1)
    throw Fault("the simulator knows only an asm statement of one instruction", line);
  std::ranges::replace(text, '.', '_');
  std::ranges::replace_if(
      text, [](char c) { return c == '"' || c == ',' || c == ';'; }, ' ');

  const std::vector<std::string> operands = operandsIn(statement.subspan(1));
  std::istringstream words(text);
  std::string instruction;
  words >> instruction;
  std::vector<std::string> arguments;
  for (std::string word; words >> word;) {
    const size_t number = word.size() == 2 && word[0] == '%' ? static_cast<size_t>(word[1] - '0') : SIZE_MAX;
    if (number >= operands.size() && !word.starts_with("%%"))
      throw Fault(fmt::format("the asm statement has no operand {}", word), line);
    arguments.push_back(number < operands.size() ? operands[number] : fmt::format("{}{}()", kLibrary, word.substr(2)));
  }
  return fmt::format("{}{}({}", kLibrary, instruction, fmt::join(arguments, ", "));
}

}  // namespace

std::string withoutInlinePtx(std::string_view code, const Outline& outline) {
  const Tokens tokens = outline.tokens();
  std::string result;
  const char* copied = code.data();
  for (size_t index = 0; index + 2 < tokens.size(); ++index) {
    if (tokens[index] != "asm") continue;
    const Token& keyword = tokens[index];
    const Tokens statement = inParentheses(tokens.subspan(index + (tokens[index + 1] == "volatile" ? 2 : 1)));
    result.append(copied, keyword.text.data()).append(callFor(statement, keyword.line));
    result.append(statement.back().line - keyword.line, '\n');
    copied = statement.back().text.data() + statement.back().text.size();
    index = static_cast<size_t>(&statement.back() - tokens.data());
  }
  return result.append(copied, code.data() + code.size());
}

}  // namespace shadeport::run::sim
