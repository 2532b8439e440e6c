#include "frontend/hlsl/preprocessor.h"

#include <fmt/core.h>
#include <gtest/gtest.h>

#include <filesystem>

#include "support/files.h"
#include "support/text.h"

namespace shadeport::hlsl {
namespace {

struct Preprocessed {
  std::string tokens;    ///< With one space between each two.
  std::string messages;  ///< One a line, as "file:line:column: message".
};

Preprocessed preprocessText(const std::string& text, const std::string& path = "a.hlsl", const Options& options = {}) {
  SourceFiles files;
  files.setText(files.name(path), text);
  Diagnostics diagnostics(files);
  Reporter reporter(diagnostics);
  TokenStream stream = preprocess(files, reporter, options.defines, options.includeDirectories);
  EXPECT_EQ(stream.tokens.back().kind, TokenKind::End);
  stream.tokens.pop_back();
  const auto spellToken = [](const Token& token) {
    return (token.kind == TokenKind::Pragma ? "pragma:" : "") + std::string(token.text);
  };
  const auto spellMessage = [](const Diagnostic& message) {
    return fmt::format("{}:{}:{}: {}", std::filesystem::path(message.file).filename().string(), message.line,
                       message.column, message.message);
  };
  return {join(stream.tokens, " ", spellToken), join(diagnostics.all(), "\n", spellMessage)};
}

using Table = std::initializer_list<std::pair<std::string, std::string>>;

void expectTokens(Table table) {
  for (const auto& [source, tokens] : table) {
    const Preprocessed result = preprocessText(source);
    EXPECT_EQ(result.tokens, tokens) << source;
    EXPECT_EQ(result.messages, "") << source;
  }
}

void expectMessageStarts(Table table) {
  for (const auto& [source, start] : table) {
    EXPECT_EQ(preprocessText(source).messages.substr(0, start.size()), start) << source.substr(0, 200);
  }
}

std::string repeat(std::string_view text, int count) {
  std::string repeated;
  while (count-- > 0) repeated += text;
  return repeated;
}

TEST(HlslPreprocessor, SplitsTokensAsDxcDoes) {
  expectTokens({
      {"1.xxx 1.0.rr 2.5f.x 1..xx .5.x", "1 . xxx 1.0 . rr 2.5f . x 1. . xx .5 . x"},
      {"1.#INF 1e+5 1.e-3h 0x1e+1 0x1p-2 1ull", "1.#INF 1e+5 1.e-3h 0x1e + 1 0x1p-2 1ull"},
      {"a+++b>>=c<<d[[vk::x]]...->", "a ++ + b >>= c << d [ [ vk :: x ] ] ... ->"},
      {R"("a\"//b" '\'' x/*/ */y//z)", R"("a\"//b" '\'' x y)"},
      {"ab\\\ncd +\\ \t\n= // more \\\n comment\ne", "abcd += e"},
      {"\xEF\xBB\xBFx\r\n#define A 1\\\r\n2\r\nA", "x 12"},
      {"/* caf\xE9 \xFF */ gr\u00F6\u00DFe\u00A0$a @", "gr\u00F6\u00DFe $a @"},
      {"#if 0\ndon't \xFF \"\n#nonsense\n#endif\nx", "x"},
      {"/*\n*/ # /*\n*/ define A /*\n*/ 1\n#\nA # A", "1 # 1"},
      {"", ""},
  });
}

TEST(HlslPreprocessor, ReplacesAndRescansMacros) {
  expectTokens({
      {"#define A A + B\n#define B A\nA B", "A + A A + B"},
      {"#define F(x) [x]\nF F (1) F((a,b)) F() F\n(F(2))", "F [ 1 ] [ ( a , b ) ] [ ] [ [ 2 ] ]"},
      {"#define F (x)\n#define N() n\nF N() N", "( x ) n N"},
      {"#define F(x) x*G\n#define G(x) F(x)\nF(2)(9)", "2 * 9 * G"},
      {"#define I(x) x\n#define S I(S)\nI(S) I(I)(1)", "S I ( 1 )"},
      {"#define OPEN F(OPEN\n#define F(x) x\nOPEN)", "OPEN"},
      {"#define E\n#define LATER(m) m E\n#define NOW(x) x\n#define A() 1\nLATER(A)() NOW(LATER(A)())", "A ( ) 1"},
      {"#define F(x) x\nF(\n#if 0\na\n#else\nb\n#endif\n)", "b"},
      {"#define F(x) x\nF\n#define B 1\n(B)", "F ( 1 )"},
      {"#define A 1\nA\n#undef A\nA\n#define A 2\n#define A  2\nA", "1 A 2"},
      {"#define L __LINE__\n\nL __FILE__\n#line 40 \"b\\\\c\"\nL __FILE__", R"(3 "a.hlsl" 40 "b\\c")"},
      {"#define TWICE(x) x x\nTWICE(__COUNTER__) __COUNTER__", "0 0 1"},
  });
}

TEST(HlslPreprocessor, QuotesAndPastes) {
  const std::string macros =
      "#define S(x) #x\n#define XS(x) S(x)\n#define C(a,b) a##b\n#define XC(a,b) C(a,b)\n#define N 4\n";
  expectTokens({
      {macros + "S(N) XS(N) S() S(  a  +\nb/**/c ) XS(a N)", R"("N" "4" "" "a + b c" "a 4")"},
      {macros + R"(S("a\n" '"'))", R"("\"a\\n\" '\"'")"},
      {macros + "C(float,N) XC(float,N) C(,N) C(N,) C(,) C(<,<=) C(a b,c d)", "floatN float4 4 4 <<= a bc d"},
      {macros + "C(X,S)(N) C(1.,0f)", "\"4\" 1.0f"},
      {"#define M(t,r,c) t##r##x##c 1##r\nM(half,2,3) M(,,)", "half2x3 12 x 1"},
      {"#define AB 7\n#define P A ## B\nP", "7"},
      {"#define V(a,...) a:__VA_ARGS__:#__VA_ARGS__\nV(1) V(1,2, 3)", R"(1 : : "" 1 : 2 , 3 : "2, 3")"},
      {"#define V(a,rest...) f(a,##rest)\nV(1) V(1,2,3)", "f ( 1 ) f ( 1 , 2 , 3 )"},
      {"#define PICK(a,b,c,n,...) n\n#define COUNT(...) PICK(__VA_ARGS__,3,2,1)\nCOUNT(x) COUNT(x,y,z)", "1 3"},
  });
}

TEST(HlslPreprocessor, EvaluatesConditions) {
  for (const std::string condition : {"1 + 2 * 3 == 7",
                                      "(1 | 6 ^ 3 & 5) == 7",
                                      "-1 < 0 && -1 > 0u",
                                      "-7 / 2 == -3 && -7 % 2 == -1",
                                      "-8 >> 1 == -4",
                                      "1 << 40 > 0xFFFFFFFFul",
                                      "010 == 8 && 0b11 == 3",
                                      "~0 == -1 && !0",
                                      "0xFFFFFFFFFFFFFFFF > 0",
                                      "1 || 1 / 0",
                                      "!(0 && 1 % 0)",
                                      "0 ? 1 / 0 : 2",
                                      "(1 ? -1 : 0u) > 0",
                                      "true && !false && !UNKNOWN",
                                      "10 - 3 - 2 == 5",
                                      "'a' == 97 && '\\n' == 10 && '\\x41' == '\\101'",
                                      "defined ZERO && defined(ZERO) && !defined OTHER",
                                      "HAS_ZERO",
                                      "(-9223372036854775807 - 1) / -1 < 0",
                                      "defined(__has_include) && !__has_feature(x)",
                                      "2 >= 2 && 2 <= 2"}) {
    const std::string macros = "#define ZERO 0\n#define HAS_ZERO defined(ZERO)\n";
    expectTokens({{fmt::format("{0}#if {1}\nyes\n#endif\n#if !({1})\nno\n#endif", macros, condition), "yes"}});
  }
  expectTokens({
      {"#if 0\na\n#elif 1\nb\n#elif 1/0\nc\n#else\nd\n#endif", "b"},
      {"#ifdef A\n#if (\na\n#else\nb\n#endif\n#else\nc\n#endif\n#ifndef A\nd\n#endif", "c d"},
  });
}

TEST(HlslPreprocessor, PassesOnMatrixPacking) {
  expectTokens(
      {{"a\n#pragma pack_matrix(row_major)\n#pragma warning(disable: 1)\n#define P(x) _Pragma(#x)\n"
        "b P(pack_matrix(column_major)) P(dxc diagnostic push) c",
        "a pragma:row_major b pragma:column_major c"}});
}

TEST(HlslPreprocessor, TakesMacrosFromTheOptions) {
  const Preprocessed result = preprocessText(
      "A B SQUARE(3) C", "a.hlsl", {.defines = {{"A"}, {"B", ""}, {"SQUARE(x)", "x*x"}, {"C"}, {"C", "(2)"}}});
  EXPECT_EQ(result.tokens, "1 3 * 3 ( 2 )");
  EXPECT_EQ(result.messages, "");
}

TEST(HlslPreprocessor, FindsIncludes) {
  const test::ScratchFolder folder;
  folder.write("lib/once.h", "#pragma once\nonce");
  folder.write("src/sub/inner.h", "inner\n#include \"beside_main.h\"");
  folder.write("src/beside_main.h", "beside");
  const Preprocessed result = preprocessText(R"(#include <once.h>
#include "../lib/once.h"
#define NAME "sub\Inner.h"
#include NAME
#line 1 "elsewhere/generated.hlsl"
#if __has_include("beside_main.h") && !__has_include(<absent.h>)
#include "beside_main.h"
#endif)",
                                             folder.path("src/a.hlsl"), {.includeDirectories = {folder.path("lib")}});
  EXPECT_EQ(result.tokens, "once inner beside beside");
  EXPECT_EQ(result.messages, "");
}

TEST(HlslPreprocessor, NamesTheMacrosAndIncludesBehindAnError) {
  const test::ScratchFolder folder;
  folder.write("b.h", "#define INNER(x) x##+\n#define OUTER INNER(a)\n  OUTER");
  EXPECT_EQ(preprocessText("\n#include \"b.h\"", folder.path("a.hlsl")).messages,
            "b.h:3:3: pasting 'a' and '+' does not give one token\n"
            "b.h:2:15: expanded from macro 'OUTER'\n"
            "b.h:1:19: expanded from macro 'INNER'\n"
            "a.hlsl:2:10: in the file included here");
}

TEST(HlslPreprocessor, ReportsMistakesWhereTheyAre) {
  expectMessageStarts({
      {"#error don't  do this", "a.hlsl:1:2: don't  do this"},
      {"#warning old\n#pragma message(\"hi\")", "a.hlsl:1:2: old\na.hlsl:2:9: hi"},
      {"a\\\nb /* open", "a.hlsl:2:3: this comment has no closing"},
      {"#if 1\n", "a.hlsl:1:2: this has no #endif"},
      {"#endif", "a.hlsl:1:2: #endif without #if"},
      {"#if 1\n#else\n#elif 1\n#endif", "a.hlsl:3:2: #elif after #else"},
      {"#if\n#endif", "a.hlsl:1:2: expected a value in the condition, found its end"},
      {"#if 1 2\n#endif", "a.hlsl:1:7: expected an operator"},
      {"#if 1.5\n#endif", "a.hlsl:1:5: '1.5' is not a 64-bit integer"},
      {"#if 1 / 0\n#endif", "a.hlsl:1:7: the condition divides by zero"},
      {"#if F(1)\n#endif", "a.hlsl:1:5: macro 'F' is not defined"},
      {"#if defined(\n#endif", "a.hlsl:1:5: expected 'defined NAME'"},
      {"#ifdef A || B\n#endif", "a.hlsl:1:10: #ifdef tests one name"},
      {"#define", "a.hlsl:1:2: #define needs a macro's name"},
      {"#define F(a,a)", "a.hlsl:1:13: parameter 'a' is repeated"},
      {"#define F(a", "a.hlsl:1:11: expected ')'"},
      {"#define F(a) #b", "a.hlsl:1:14: '#' must be followed"},
      {"#define F a ##", "a.hlsl:1:13: '##' needs a token"},
      {"#define A 1\n#define A 2", "a.hlsl:2:9: macro 'A' is redefined\na.hlsl:1:9: it was defined here"},
      {"#define F(a)\nF(1,2)", "a.hlsl:2:1: macro 'F' takes 1 argument, not 2"},
      {"#define F(a)\nF(1", "a.hlsl:2:1: the arguments of macro 'F' have no ')'"},
      {"#include \"absent.h\"", "a.hlsl:1:10: cannot find the include 'absent.h'"},
      {"#include", "a.hlsl:1:2: expected \"file\" or <file>"},
      {"#line x", "a.hlsl:1:2: expected '#line NUMBER'"},
      {"#pragma pack_matrix(rows)", "a.hlsl:1:9: expected 'pack_matrix(row_major)'"},
      {"#line 70 \"b.hlsl\"\n#inclde", "b.hlsl:70:2: unknown directive '#inclde'"},
  });
}

TEST(HlslPreprocessor, RefusesInputPastItsLimits) {
  const std::string wide = "#define A(x) " + repeat("x ", 300) + "\n";
  expectMessageStarts({
      {wide + "A(A(A(1)))", "a.hlsl:2:1: macros and includes make more than the limit"},
      {"#define C(x) x##x\n#define D(x) C(x)\n" + repeat("D(", 60) + "a" + repeat(")", 60), "a.hlsl:3:"},
      {"#define I(x) x\n" + repeat("I(", 300) + "1" + repeat(")", 300), "a.hlsl:2:515: macro arguments nest deeper"},
      {"#if " + repeat("(", 9000) + "\n#endif", "a.hlsl:1:262: the condition nests deeper"},
  });
  const test::ScratchFolder folder;
  const std::string self = "#include \"a.hlsl\"";
  EXPECT_TRUE(preprocessText(self, folder.write("a.hlsl", self)).messages.starts_with("a.hlsl:1:10: includes nest"));
  EXPECT_THROW(preprocessText(repeat("#error again\n", 30)), CompileError);
}

}  // namespace
}  // namespace shadeport::hlsl
