#include "run/sim/outline.h"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <charconv>

#include "run/sim/fault.h"

namespace shadeport::run::sim {
namespace {

using Kind = Declaration::Kind;

bool isWordCharacter(char c) { return std::isalnum(static_cast<unsigned char>(c)) || c == '_' || (c & 0x80); }

size_t wordLength(std::string_view text) {
  size_t length = 0;
  while (length < text.size() && isWordCharacter(text[length])) ++length;
  return length;
}

std::string_view takeWord(std::string_view& text) {
  text.remove_prefix(std::min(text.find_first_not_of("# \t"), text.size()));
  const std::string_view word = text.substr(0, wordLength(text));
  text.remove_prefix(word.size());
  return word;
}

size_t lineLength(std::string_view text) {
  size_t end = text.find('\n');
  while (end != std::string_view::npos && text[end - 1] == '\\') end = text.find('\n', end + 1);
  return end;
}

size_t stringLength(std::string_view code) {
  size_t length = 1;
  while (length < code.size() && code[length] != '"') length += code[length] == '\\' ? 2 : 1;
  return length + 1;
}

size_t lengthThrough(std::string_view text, std::string_view end, size_t from) {
  const size_t found = text.find(end, from);
  return found == std::string_view::npos ? found : found + end.size();
}

int nesting(const Token& token) {
  switch (token.text[0]) {
    case '(':
    case '[':
    case '{': return 1;
    case ')':
    case ']':
    case '}': return -1;
    default: return 0;
  }
}

/// The index after the token at `index`, or after the whole bracket that it opens.
size_t skip(Tokens tokens, size_t index) {
  int depth = 0;
  do depth += nesting(tokens[index++]);
  while (depth > 0 && index < tokens.size());
  return index;
}

int angleNesting(const Token& token) { return (token == "<") - (token == ">"); }

std::vector<Tokens> splitAtCommas(Tokens tokens) {
  std::vector<Tokens> parts;
  size_t start = 0;
  int angles = 0;
  for (size_t index = 0; index < tokens.size(); index = skip(tokens, index)) {
    angles += angleNesting(tokens[index]);
    if (angles != 0 || tokens[index] != ",") continue;
    parts.push_back(tokens.subspan(start, index - start));
    start = index + 1;
  }
  if (start < tokens.size()) parts.push_back(tokens.subspan(start));
  return parts;
}

bool isSpecifierWithArguments(std::string_view word) {
  return word == "alignas" || word == "decltype" || (word.starts_with("__") && word.ends_with("__"));
}

Declaration::Kind kindAt(Tokens tokens, size_t name) {
  const Token& next = tokens[name + 1];
  const Tokens before = tokens.first(name);
  if (next == "(") return isSpecifierWithArguments(tokens[name].text) ? Kind::Other : Kind::Function;
  if (next != "=" && next != ";" && next != "{" && next != "[") return Kind::Other;
  const bool isType = contains(before, "using") || contains(before, "typedef") ||
                      (next != "=" && (contains(before, "struct") || contains(before, "enum") ||
                                       contains(before, "union") || contains(before, "class")));
  return isType ? Kind::Type : Kind::Variable;
}

Declaration readDeclaration(Tokens tokens) {
  int angles = 0;
  for (size_t index = 0; index + 1 < tokens.size(); index = skip(tokens, index)) {
    const Token& token = tokens[index];
    if (token == "operator" || token == "namespace" || token == "static_assert") break;
    angles += angleNesting(token);
    const bool beforeAttribute = index + 2 < tokens.size() && tokens[index + 1] == "[" && tokens[index + 2] == "[";
    if (angles != 0 || !token.isWord() || beforeAttribute) continue;
    Declaration declaration{kindAt(tokens, index), token, tokens.first(index)};
    if (declaration.kind == Kind::Function) {
      const size_t end = skip(tokens, index + 1);
      if (end >= index + 3) declaration.parameters = splitAtCommas(tokens.subspan(index + 2, end - index - 3));
    }
    if (declaration.kind != Kind::Other) return declaration;
  }
  return {};
}

}  // namespace

bool Token::isWord() const { return isWordCharacter(text[0]) && !std::isdigit(static_cast<unsigned char>(text[0])); }

Outline::Outline(std::string_view code) {
  tokenize(code);
  int depth = 0;
  size_t start = 0;
  for (size_t index = 0; index < tokens_.size(); ++index) {
    const char first = tokens_[index].text[0];
    depth += nesting(tokens_[index]);
    closed_ = closed_ && depth >= 0;
    if (depth != 0 || (first != ';' && first != '}')) continue;
    declarations_.push_back(readDeclaration(tokens().subspan(start, index + 1 - start)));
    start = index + 1;
  }
  if (start < tokens_.size()) declarations_.push_back(readDeclaration(tokens().subspan(start)));
  closed_ = closed_ && depth == 0 && openConditions_ == 0;
}

void Outline::tokenize(std::string_view code) {
  for (unsigned line = 1; !code.empty();) {
    const char first = code[0];
    size_t length = 1;
    if (first == '#' || (first == '/' && code.starts_with("//"))) {
      length = lineLength(code);
      if (first == '#') readDirective(code.substr(0, length));
    } else if (first == '/' && code.starts_with("/*")) {
      length = lengthThrough(code, "*/", 2);
      closed_ = closed_ && length != std::string_view::npos;
    } else if (!std::isspace(static_cast<unsigned char>(first))) {
      length = first == '"' ? stringLength(code) : std::max<size_t>(wordLength(code), 1);
      tokens_.push_back({code.substr(0, length), line});
    }
    length = std::min(length, code.size());
    line += std::count(code.data(), code.data() + length, '\n');
    code.remove_prefix(length);
  }
}

void Outline::readDirective(std::string_view line) {
  const std::string_view directive = takeWord(line);
  if (directive == "define") macros_.insert(takeWord(line));
  openConditions_ += directive.starts_with("if") - (directive == "endif");
}

const Declaration& Outline::function(std::string_view name) const {
  for (const Declaration& declaration : declarations_) {
    if (declaration.kind == Kind::Function && declaration.name == name) return declaration;
  }
  throw Fault(fmt::format("the text has no function '{}', which its reflection names", name));
}

bool contains(Tokens tokens, std::string_view text) {
  return std::find(tokens.begin(), tokens.end(), text) != tokens.end();
}

unsigned argumentOf(Tokens tokens, std::string_view name, unsigned otherwise) {
  const auto found = std::find(tokens.begin(), tokens.end(), name);
  if (tokens.end() - found > 2) std::from_chars(found[2].text.begin(), found[2].text.end(), otherwise);
  return otherwise;
}

std::string_view textOf(Tokens tokens) {
  return tokens.empty() ? std::string_view() : std::string_view(tokens.front().text.begin(), tokens.back().text.end());
}

}  // namespace shadeport::run::sim
