#pragma once

#include <set>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace shadeport::run::sim {

/// A word, a number, a string or one character of punctuation. It points into the kernel's text.
struct Token {
  std::string_view text;
  unsigned line = 0;

  bool operator==(std::string_view other) const { return text == other; }
  bool isWord() const;
};
using Tokens = std::span<const Token>;

/// One thing at file scope.
struct Declaration {
  enum class Kind { Function, Variable, Type, Other };

  Kind kind = Kind::Other;
  Token name;
  Tokens specifiers;  ///< What comes before the name.
  std::vector<Tokens> parameters;
};

/// The little of a kernel's structure that the runner needs; the rest is clang's business. It sees the text before
/// preprocessing, and copes with any text.
class Outline {
 public:
  explicit Outline(std::string_view code);
  Outline(const Outline&) = delete;
  Outline& operator=(const Outline&) = delete;

  Tokens tokens() const { return tokens_; }
  const std::vector<Declaration>& declarations() const { return declarations_; }
  const std::set<std::string_view>& macros() const { return macros_; }
  /// False when a bracket, comment or `#if` is left open.
  bool isClosed() const { return closed_; }
  /// Throws a Fault when there is none.
  const Declaration& function(std::string_view name) const;

 private:
  void tokenize(std::string_view code);
  void readDirective(std::string_view line);

  std::vector<Token> tokens_;
  std::vector<Declaration> declarations_;
  std::set<std::string_view> macros_;
  int openConditions_ = 0;
  bool closed_ = true;
};

bool contains(Tokens tokens, std::string_view text);
/// The number in `name(number)`, or `otherwise` when the tokens hold no such thing.
unsigned argumentOf(Tokens tokens, std::string_view name, unsigned otherwise);
/// The text from the first token to the last.
std::string_view textOf(Tokens tokens);

}  // namespace shadeport::run::sim
