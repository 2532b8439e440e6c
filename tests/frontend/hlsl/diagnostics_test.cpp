#include <fmt/format.h>
#include <gmock/gmock.h>

#include <algorithm>

#include "frontend/hlsl/compile_text.h"

namespace shadeport::test {
namespace {

using testing::HasSubstr;

/// One line of source. `@` stands before the column that the message must name.
struct Case {
  std::string_view source;
  std::string_view message;
};

constexpr std::string_view kResources =
    "RWStructuredBuffer<uint> dst; StructuredBuffer<uint> src; Texture2D tex; SamplerState smp; struct S { uint a; "
    "};\n";

/// The case must give this one error or warning, and no other.
void expectOnly(Severity severity, std::string_view before, const Case& test, std::string_view after) {
  std::string line = fmt::format("{}{}{}", before, test.source, after);
  const size_t column = line.find('@') + 1;
  line.erase(column - 1, 1);
  const Result result = compileHlslText(std::string(kResources) + line);
  const std::string messages = messagesOf(result);
  SCOPED_TRACE(line + "\n" + messages);
  EXPECT_EQ(result.ok(), severity != Severity::Error);
  EXPECT_EQ(std::ranges::count(result.diagnostics, severity, &Diagnostic::severity), 1);
  EXPECT_THAT(messages,
              HasSubstr(fmt::format("a.hlsl:2:{}: {}: ", column, severity == Severity::Error ? "error" : "warning")));
  EXPECT_THAT(messages, HasSubstr(std::string(test.message)));
}

constexpr std::string_view kMain = " [numthreads(1, 1, 1)] void main() {";

void expectInMain(std::initializer_list<Case> cases, Severity severity = Severity::Error) {
  for (const Case& test : cases) expectOnly(severity, kMain, test, "}");
}

void expectBeforeMain(std::initializer_list<Case> cases, Severity severity = Severity::Error) {
  for (const Case& test : cases) expectOnly(severity, "", test, std::string(kMain) + "}");
}

void expectInFile(std::initializer_list<Case> cases, Severity severity = Severity::Error) {
  for (const Case& test : cases) expectOnly(severity, "", test, "");
}

TEST(HlslDiagnostics, Syntax) {
  expectInMain({
      {"uint x = 1@ uint y;", "expected ';' after a declaration"},
      {"dst[0] = (1 + @);", "expected an expression, found ')'"},
      {"dst[0] = @09;", "'09' is not a valid number"},
      {"dst[0] = @99999999999999999999;", "does not fit in 64 bits"},
      {"dst[0] = 1 @` 2;", "stray '`'"},
      {"uint @* p;", "no pointers or references"},
      {"float3 v@(1, 2, 3);", "initialise with '='"},
      {"for (uint i = 0; i < 2; ++i @{ dst[i] = 1; }", "expected ')'"},
  });
  expectBeforeMain({
      {"Texture2D t : register(@q0);", "'q0' is not a register"},
      {"struct T { @T() {} };", "no constructors"},
      {"struct T { uint @operator=(uint x) { return x; } };", "cannot be overloaded"},
  });
  expectInFile({{"void f() { @", "expected '}' at the end of the file"}});
}

TEST(HlslDiagnostics, NamesAndTypes) {
  expectInMain({
      {"uint total; dst[0] = @totel;", "undeclared identifier 'totel'; did you mean 'total'?"},
      {"dst[0] = @saturete(1);", "did you mean 'saturate'?"},
      {"@flaot3 v; v.x = 1;", "unknown type name 'flaot3'; did you mean 'float3'?"},
      {"uint x; float @x;", "redefinition of 'x'"},
      {"S s; s.@b = 1;", "'S' has no member named 'b'"},
      {"dst[0] = @S;", "'S' is a type, not a value"},
      {"@uint16_t x;", "pass --16bit-types"},
      {"vector<float, @5> v;", "from 1 to 4"},
      {"uint n = 2; uint a[@n];", "an array's size must be a constant"},
      {"uint a[@-1];", "an array's size must be from 1"},
      {"const uint @x;", "needs an initialiser"},
      {"groupshared uint @x;", "must be global"},
      {"tex.@Smaple(smp, 0);", "did you mean 'Sample'?"},
  });
  expectBeforeMain({
      {"struct T { T @inner; };", "incomplete type"},
      {"struct T { uint x : @33; };", "from 1 to 32 bits"},
      {"void f() {} void @f() {}", "redefinition of 'f'"},
      {"void f(); int @f();", "only in their return types"},
      {"static_assert(sizeof(S) @== 8, \"size\");", "static assertion failed: size"},
      {"Texture2D t : register(@u0);", "needs a 't' register"},
      {"@StructuredBuffer<Texture2D> b;", "cannot hold resources"},
  });
}

TEST(HlslDiagnostics, Expressions) {
  expectInMain({
      {"float2 a = 0; float3 b = @a;", "cannot convert 'float2' to 'float3'"},
      {"S s = @0;", "without a cast"},
      {"float3 v = @float3(1, 2);", "too few values for 'float3': it takes 3, but 2 are given"},
      {"uint a[2] = @{1, 2, 3};", "too many values"},
      {"float2 v = 0; dst[0] = v.@z;", "'z' is not a swizzle of 'float2'"},
      {"float2 v; v.@xx = 1;", "repeats a component"},
      {"const uint x = 1; @x = 2;", "because it is const"},
      {"src@[0] = 1;", "read-only"},
      {"uint a[2]; a[@2] = 1;", "index 2 is outside 'uint[2]'"},
      {"dst[0] = 1.5 @<< 1;", "invalid operands for '<<'"},
      {"S s; s @+ s;", "invalid operands for '+': 'S' and 'S'"},
      {"bool2 b = true; b @&& b;", "use and(), or pass --hlsl-version 2018"},
      {"bool2 b = true; @b ? 1 : 2;", "use select()"},
      {"uint2 v = 0; if (@v) {}", "use any() or all()"},
      {"@dot(1, 2, 3);", "'dot' takes 2 arguments, but 3 are given"},
      {"tex.SampleLevel(@tex, 0, 0);", "argument 1 cannot be converted"},
      {"uint x; InterlockedAdd(@x, 1);", "must be groupshared or in a writable resource"},
      {"float s; sincos(1, s, @2.0);", "cannot assign"},
  });
}

TEST(HlslDiagnostics, Statements) {
  expectInMain({
      {"@break;", "outside any loop or switch"},
      {"switch (src[0]) { case 1: @continue; }", "outside any loop"},
      {"switch (src[0]) { case 1: break; @case 1: break; }", "duplicate case 1"},
      {"S s; switch (@s) {}", "a switch needs an integer"},
      {"@return 1;", "returns no value"},
  });
  expectInFile({
      {"uint f(uint x) { return @f(x); } [numthreads(1, 1, 1)] void main() { f(1); }", "no recursion"},
      {"groupshared float g; [domain(\"tri\")] float4 main() : SV_Position { return @g; }", "only a compute shader"},
      {"[[vk::push_constant]] S a, b; [numthreads(1, 1, 1)] void main() { dst[a.a] = @b.a; }",
       "one block of push constants"},
      {"void f(); [numthreads(1, 1, 1)] void main() { @f(); }", "called but never defined"},
      {"cbuffer C { float4 a : packoffset(c0); float @b : packoffset(c0.y); } [numthreads(1, 1, 1)] void main() { "
       "dst[0] = b; }",
       "'b' overlaps 'a'"},
  });
}

TEST(HlslDiagnostics, Attributes) {
  expectInFile({
      {"[numthreads(1, @0, 1)] void main() {}", "must be positive, but is 0"},
      {"[@numthreads(65536, 65536, 4)] void main() {}", "no device has room"},
      {"[numthreads(@1.5, 1, 1)] void main() {}", "must be an integer, not 'float'"},
      {"uint n; [numthreads(@n, 1, 1)] void main() {}", "must be a constant"},
      {"[@numthreads(1, 1)] void main() {}", "takes 3 arguments, but 2 are given"},
      {"[numthreads(1, 1, 1)] [@NUMTHREADS(2, 2, 2)] void main() {}", "'numthreads' is repeated"},
      {"[numthreads(1, 1, 1)] [@WaveSize(24)] void main() {}", "power of two"},
      {"[numthreads(1, 1, 1)] [@domain(\"tri\")] void main() {}", "does not apply to a compute shader"},
      {"[domain(@\"cube\")] void main() {}", "takes one of tri, quad, isoline"},
      {"[domain(@3)] void main() {}", "takes a string"},
  });
  expectInMain({
      {"[unroll] [@loop] for (;;) {}", "contradicts 'unroll'"},
      {"[[@vk::binding(0)]] uint x;", "can stand only before"},
  });
  expectBeforeMain({{"[[@vk::push_constant]] Texture2D t;", "is for a struct or a ConstantBuffer"}});
}

TEST(HlslDiagnostics, Warnings) {
  expectInMain(
      {{"[@unrol] for (uint i = 0; i < 2; ++i) {}", "unknown attribute 'unrol' is ignored; did you mean 'unroll'?"},
       {"float4 v = 0; float2 w = @v;", "implicit truncation of 'float4' to 'float2'"},
       {"[@unroll] if (src[0]) {}", "'unroll' is ignored: it can stand only before a loop"},
       {"[@branch] uint x = src[0];", "'branch' is ignored"},
       {"const string text = \"%u\"; @printf(text, 1);", "prints nothing"}},
      Severity::Warning);
  expectBeforeMain({{"[[@binding(0)]] Texture2D t;", "did you mean 'vk::binding'?"},
                    {"const float @scale = 2;", "the host supplies a global that is not 'static'"}},
                   Severity::Warning);
}

TEST(HlslDiagnostics, WhatIsUnsupportedIsAnErrorOnlyWhereItIsReached) {
  const std::string helpers = "void trace() { RayQuery<0> q; q.Proceed(); }\nvoid cut() { clip(-1); discard; }\n";
  EXPECT_EQ(messagesOf(compileHlslText(helpers + "[numthreads(1, 1, 1)] void main() {}")), "");
  EXPECT_EQ(messagesOf(compileHlslText(helpers + "[numthreads(1, 1, 1)] void main() { trace(); }")),
            "a.hlsl:1:16: error: 'RayQuery' is not supported: it belongs to ray tracing\n"
            "a.hlsl:3:37: note: reached by this call of 'trace'\n");
}

TEST(HlslDiagnostics, SeveralErrorsInOneRunWithoutEchoes) {
  EXPECT_EQ(messagesOf(compileHlslText("void f() { uint x = ; uint y = 1 +; }\n"
                                       "[numthreads(1, 1, 1)] void main() {\n"
                                       "  Missing m;\n"
                                       "  m.x = 1;\n"
                                       "  float3 v = nothing;\n"
                                       "  v.w = 2;\n"
                                       "}\n")),
            "a.hlsl:1:21: error: expected an expression, found ';'\n"
            "a.hlsl:1:35: error: expected an expression, found ';'\n"
            "a.hlsl:3:3: error: unknown type name 'Missing'\n"
            "a.hlsl:5:14: error: use of undeclared identifier 'nothing'\n"
            "a.hlsl:6:5: error: 'w' is not a swizzle of 'float3'\n");
}

TEST(HlslDiagnostics, AFailedCallListsItsCandidates) {
  const std::string overloads =
      "void f(int a, float b) {}\nvoid f(float a, int b) {}\ntemplate <typename T> void f(T a, T b, T c) {}\n";
  EXPECT_EQ(messagesOf(compileHlslText(overloads + "void g(SamplerState s) { f(1, s); }")),
            "a.hlsl:4:26: error: no matching function for the call 'f(int, SamplerState)'\n"
            "a.hlsl:1:6: note: candidate 'void f(int, float)' does not fit: argument 2 cannot be converted from "
            "'SamplerState' to 'float'\n"
            "a.hlsl:2:6: note: candidate 'void f(float, int)' does not fit: argument 2 cannot be converted from "
            "'SamplerState' to 'int'\n"
            "a.hlsl:3:28: note: candidate 'void f(SamplerState, SamplerState, SamplerState)' does not fit: 'f' takes 3 "
            "arguments, but 2 are given\n");
  EXPECT_EQ(messagesOf(compileHlslText(overloads + "void g(int i) { f(i, i); }")),
            "a.hlsl:4:17: error: the call 'f(int, int)' is ambiguous\n"
            "a.hlsl:1:6: note: candidate 'void f(int, float)'\n"
            "a.hlsl:2:6: note: candidate 'void f(float, int)'\n");
}

TEST(HlslDiagnostics, AnErrorInATemplateNamesTheInstanceAndTheMacro) {
  const std::string messages =
      messagesOf(compileHlslText("#define THIRD(v) v.z\ntemplate <typename T> float f(T v) { return THIRD(v); }\nfloat "
                                 "g() { return f(float2(1, 2)); }"));
  EXPECT_THAT(messages, HasSubstr("a.hlsl:2:45: error: 'z' is not a swizzle of 'float2'"));
  EXPECT_THAT(messages, HasSubstr("'THIRD'"));
  EXPECT_THAT(messages, HasSubstr("a.hlsl:3:20: note: in 'f<float2>', which is first used here"));
}

std::string repeated(std::string_view text, size_t count) {
  std::string all;
  for (size_t i = 0; i < count; ++i) all += fmt::format(fmt::runtime(text), i, i + 1);
  return all;
}

TEST(HlslDiagnostics, InputPastALimitIsRefused) {
  const std::pair<std::string, std::string> cases[] = {
      {"static int x = " + repeated("(", 5000), "nested more than 256 deep"},
      {"void f() " + repeated("{{", 5000), "nested more than 256 deep"},
      {"static int x = 1" + repeated("+x", 5000) + ";", "chains more than 1024 operations"},
      {"template <int N> struct A { A<N + 1> a; }; static A<0> a;", "templates are nested more than 128 deep"},
      {"template <int N> void f() { f<N + 1>(); } void g() { f<0>(); }", "templates are nested more than 128 deep"},
      {"struct S0 {};" + repeated("struct S{1} {{ S{0} a, b; }};", 40), "more than 65536 members"},
      {"typedef float Many[1 << 27]; ByteAddressBuffer b; [numthreads(1, 1, 1)] void main() { b.Load<Many>(0); }",
       "more than 1048576 parts"},
      {"static float a[65536][65536];", "the type has more than"},
      {"void f0() {}" + repeated("void f{1}() {{ f{0}(); }}", 300) + "[numthreads(1, 1, 1)] void main() { f300(); }",
       "nested more than 256 deep"},
  };
  for (const auto& [source, message] : cases) EXPECT_THAT(messagesOf(compileHlslText(source)), HasSubstr(message));
}

}  // namespace
}  // namespace shadeport::test
