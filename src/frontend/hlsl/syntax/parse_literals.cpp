#include <charconv>
#include <limits>

#include "frontend/hlsl/spelling.h"
#include "frontend/hlsl/syntax/parser.h"
#include "support/text.h"

namespace shadeport::hlsl::syntax {
namespace {

using namespace ast;

void readInteger(std::string_view text, Expr& expr) {
  const bool isHex = text.starts_with("0x");
  const bool isBinary = text.starts_with("0b");
  const int base = isHex ? 16 : isBinary ? 2 : text.starts_with('0') ? 8 : 10;
  const char* end = text.data() + text.size();
  uint64_t value = 0;
  const auto [rest, error] = std::from_chars(text.data() + (isHex || isBinary ? 2 : 0), end, value, base);
  if (error == std::errc::result_out_of_range) fail(expr.position, "'{}' does not fit in 64 bits", text);
  const std::string_view suffix(rest, static_cast<size_t>(end - rest));
  if (error != std::errc() || !(suffix.empty() || isOneOf(suffix, "u l ll ul ull lu llu"))) {
    fail(expr.position, "'{}' is not a valid number", text);
  }
  expr.number.integer = static_cast<int64_t>(value);
  expr.isDecimal = base == 10;
  if (suffix.empty() && expr.number.integer >= 0) return;
  const bool isLong = suffix.find('l') != std::string_view::npos || value > std::numeric_limits<uint32_t>::max();
  expr.scalar = integerScalar(isLong ? 64 : 32, suffix.find('u') != std::string_view::npos || expr.number.integer < 0);
}

void readFloat(std::string_view text, Expr& expr) {
  const char* end = text.data() + text.size();
  const auto [rest, error] = std::from_chars(text.data(), end, expr.number.real);
  if (error == std::errc::result_out_of_range) fail(expr.position, "'{}' is outside the range of a double", text);
  const std::string_view suffix(rest, static_cast<size_t>(end - rest));
  if (error != std::errc() || !(suffix.empty() || isOneOf(suffix, "f h l"))) {
    fail(expr.position, "'{}' is not a valid number", text);
  }
  expr.scalar = suffix.empty()  ? Scalar::LiteralFloat
                : suffix == "f" ? Scalar::Float
                : suffix == "h" ? Scalar::Half
                                : Scalar::Double;
  // Rounding to a double first could move a tie.
  float single = 0;
  if (suffix == "f" && std::from_chars(text.data(), end, single).ec == std::errc()) expr.number.real = single;
}

std::string unescape(std::string_view quoted) {
  std::string text;
  for (size_t i = 1; i + 1 < quoted.size(); ++i) {
    if (quoted[i] != '\\') {
      text += quoted[i];
      continue;
    }
    const size_t known = std::string_view("0abfnrtv").find(quoted[++i]);
    text += known == std::string_view::npos ? quoted[i] : "\0\a\b\f\n\r\t\v"[known];
  }
  return text;
}

}  // namespace

Expr* parseNumber(Parser& p) {
  const Token& token = p.next();
  Expr* expr = makeExpr(p, ExprKind::Number, token.position);
  const std::string text = toLower(token.text);
  if (text.starts_with("1.#inf")) {
    expr->scalar = Scalar::LiteralFloat;
    expr->number.real = std::numeric_limits<double>::infinity();
  } else if (!text.starts_with("0x") && text.find_first_of(".e") != std::string::npos) {
    readFloat(text, *expr);
  } else {
    readInteger(text, *expr);
  }
  return expr;
}

Expr* parseCharacter(Parser& p) {
  Expr* expr = makeExpr(p, ExprKind::Number, p.position());
  const std::string text = unescape(p.next().text);
  if (text.size() != 1) fail(expr->position, "a character literal must hold one character");
  expr->number.integer = static_cast<unsigned char>(text.front());
  return expr;
}

Expr* parseString(Parser& p) {
  Expr* expr = makeExpr(p, ExprKind::String, p.position());
  while (p.peek().kind == TokenKind::String) expr->text += unescape(p.next().text);
  return expr;
}

}  // namespace shadeport::hlsl::syntax
