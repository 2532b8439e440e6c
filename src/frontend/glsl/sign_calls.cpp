#include "frontend/glsl/sign_calls.h"

#include <fmt/format.h>
#include <spirv/unified1/GLSL.std.450.h>

#include <algorithm>
#include <array>
#include <map>
#include <set>
#include <vector>

#include "frontend/hlsl/preprocess/lexer.h"
#include "spirv/edit.h"
#include "support/limits.h"

namespace shadeport::frontend {
namespace {

/// Whether a signed constant of 8, 16 or 64 bits can start with this token.
bool startsOddWidth(const Token& token) {
  constexpr std::array<std::string_view, 7> kNames = {"int8_t", "int16_t", "int64_t",          "i8vec",
                                                      "i16vec", "i64vec",  "doubleBitsToInt64"};
  if (token.kind == TokenKind::Number) return token.text.find_first_of("sSlL") != std::string_view::npos;
  return std::ranges::any_of(kNames, [&](std::string_view name) { return token.text.starts_with(name); });
}

size_t closerOf(const Outline& code, size_t call) { return code.after(call + 1) - 1; }

/// The indices of the functions' names, in the order in which a parser finishes the calls.
std::vector<size_t> signCallsIn(const Outline& code) {
  std::vector<size_t> calls;
  for (size_t i = 1; i < code.end(); ++i) {
    if ((code[i].text != "abs" && code[i].text != "sign") || code.markAt(i + 1) != '(') continue;
    const std::string_view before = code[i - 1].text;
    const bool startsStatement = before == "return" || before == "case" || before == "else" || before == "do";
    const bool isDeclared = (code.isName(i - 1) && !startsStatement) || before == "]";
    if (!isDeclared) calls.push_back(i);
  }
  std::ranges::sort(calls, {}, [&](size_t name) { return closerOf(code, name); });
  return calls;
}

size_t countSignInstructions(spirv::WordSpan module) {
  size_t count = 0;
  std::set<spirv::Id> sets;
  spirv::forEachInstruction(module, [&](spv::Op op, spirv::WordSpan in) {
    if (op == spv::Op::OpExtInstImport && spirv::literalString(in.subspan(1)) == "GLSL.std.450") sets.insert(in[0]);
    if (op == spv::Op::OpExtInst && sets.contains(in[2]) && in[3] >= GLSLstd450FAbs && in[3] <= GLSLstd450SSign)
      ++count;
  });
  return count;
}

using Replacements = std::map<size_t, std::string>;

/// The tokens on their lines, some of them replaced.
std::string respell(const Outline& code, const Replacements& replacements) {
  std::string text;
  uint32_t line = 1;
  for (size_t i = 0; i < code.end(); ++i) {
    for (; line < code[i].position.location.line; ++line) text += '\n';
    if (code[i].followsSpace && !code[i].startsLine) text += ' ';
    const auto replacement = replacements.find(i);
    text += replacement == replacements.end() ? code[i].text : replacement->second;
  }
  return text + '\n';
}

/// Each `+ true` is an error whose message spells the type on its left, such as " const 2-component vector of int8_t".
std::vector<std::string> typesOf(const Outline& code, std::span<const size_t> calls, const ParseGlsl& logOf) {
  constexpr std::string_view kLead = "no operation '+' exists that takes a left-hand operand of type '";
  Replacements probes;
  for (const size_t call : calls) {
    probes[call] = fmt::format("({}", code[call].text);
    probes[closerOf(code, call)] = ") + true)";
  }
  const std::string log = logOf(respell(code, probes));
  std::vector<std::string> types;
  for (size_t at = log.find(kLead); at != std::string::npos; at = log.find(kLead, at)) {
    at += kLead.size();
    types.push_back(log.substr(at, log.find('\'', at) - at));
  }
  return types;
}

/// The macro for `abs` names its argument twice, so nested ones grow quickly.
class Doubling {
 public:
  /// Takes calls from the inside out, and says whether the tokens are still within their limit.
  bool takes(size_t first, size_t last) {
    size_t added = last - first;
    for (; !inner_.empty() && inner_.back().first > first; inner_.pop_back()) added += 2 * inner_.back().second;
    inner_.emplace_back(first, added);
    total_ += added;
    return total_ <= limits::kTokens;
  }

 private:
  std::vector<std::pair<size_t, size_t>> inner_;
  size_t total_ = 0;
};

}  // namespace

const Token* findDoubtfulSignCall(const Outline& code, spirv::WordSpan module) {
  const std::vector<size_t> calls = signCallsIn(code);
  if (calls.size() == countSignInstructions(module) || std::ranges::none_of(code.tokens(), startsOddWidth))
    return nullptr;
  for (size_t i = 0; i < calls.size(); ++i) {
    // If a call around the last one is constant, so was that.
    const bool holdsCall = i > 0 && calls[i] < calls[i - 1];
    if (!holdsCall && code.boundOf(calls[i] + 2, closerOf(code, calls[i]))) return &code[calls[i]];
  }
  return nullptr;
}

std::optional<std::string> mendSignCalls(std::string_view preprocessed, const ParseGlsl& logOf) {
  hlsl::TextPool texts;
  const std::vector<Token> tokens = hlsl::lex(preprocessed, 0, texts);
  const Outline code(tokens);
  const std::vector<size_t> calls = signCallsIn(code);
  const std::vector<std::string> types = typesOf(code, calls, logOf);
  if (types.size() != calls.size()) return std::nullopt;

  Replacements mends;
  Doubling doubling;
  for (size_t i = 0; i < calls.size(); ++i) {
    const std::string scalar = types[i].substr(types[i].rfind(' ') + 1);
    if (!types[i].starts_with(" const ") || (scalar != "int8_t" && scalar != "int16_t" && scalar != "int64_t"))
      continue;
    const size_t closer = closerOf(code, calls[i]);
    if (code[calls[i]].text == "abs") {
      mends[calls[i]] = "shadeport_abs";
      if (!doubling.takes(calls[i], closer)) return std::nullopt;
    } else {
      mends[calls[i]] = "clamp";
      mends[closer] = fmt::format(", {0}(-1), {0}(1))", scalar);
    }
  }
  return mends.empty() ? "" : respell(code, mends);
}

}  // namespace shadeport::frontend
