#pragma once

#include <algorithm>
#include <optional>
#include <span>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "frontend/hlsl/token.h"

// What can be told of GLSL without parsing it.
namespace shadeport::frontend {

using hlsl::Token;
using hlsl::TokenKind;
using Tokens = std::span<const Token>;

/// A punctuator of one character, or else zero.
inline char markOf(const Token& token) {
  return token.kind == TokenKind::Punctuator && token.text.size() == 1 ? token.text[0] : '\0';
}

inline bool opens(char mark) { return mark == '(' || mark == '[' || mark == '{'; }
inline bool closes(char mark) { return mark == ')' || mark == ']' || mark == '}'; }

/// Tokens with their brackets paired and their constants known. An index past the end names the End token.
class Outline {
 public:
  explicit Outline(Tokens tokens);

  Tokens tokens() const { return tokens_; }
  size_t end() const { return tokens_.size() - 1; }
  const Token& operator[](size_t i) const { return tokens_[std::min(i, end())]; }
  char markAt(size_t i) const { return markOf((*this)[i]); }
  bool isName(size_t i) const { return (*this)[i].kind == TokenKind::Identifier; }

  /// The token after this one, or after the bracket that closes it.
  size_t after(size_t i) const { return (opens(markAt(i)) ? closers_[i] : i) + 1; }
  size_t afterSubscripts(size_t i) const;
  /// The comma, semicolon or closing bracket that ends the item which starts here.
  size_t endOfItem(size_t i) const;

  /// A number that the expression hardly exceeds, or nothing if it is surely no constant.
  std::optional<double> boundOf(size_t first, size_t last) const;

 private:
  /// Gives the token after the declaration.
  size_t takeConstants(size_t i);

  Tokens tokens_;
  std::vector<size_t> closers_;
  std::unordered_map<std::string_view, double> constants_;
};

}  // namespace shadeport::frontend
