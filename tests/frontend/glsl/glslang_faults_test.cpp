#include <fmt/format.h>
#include <gtest/gtest.h>

#include "shadeport/shadeport.h"
#include "support/execution.h"
#include "support/holds.h"

namespace shadeport::test {
namespace {

/// The declarations are line 5 and the body is line 7. `a` and `b` are constant matrices, and `v` is a variable one.
std::string withMatrices(std::string_view declarations, std::string_view body) {
  return fmt::format(R"(#version 460
#extension GL_EXT_shader_explicit_arithmetic_types : require
layout(binding = 0) buffer Data {{ float data[]; }};
const mat2 a = mat2(1, 2, 3, 4), b = a + 4; const int one = 1;
{}
void main() {{ mat2 v = mat2(data[0]);
{}
}}
)",
                     declarations, body);
}

std::string firstErrorIn(const std::string& text) {
  const Result result = compile({"a.comp", text}, {});
  return result.ok() ? "" : toText(result.diagnostics.at(0));
}

TEST(GlslangFaults, AConstantArrayOfOneArrayOfMatricesIsRefused) {
  constexpr std::pair<const char*, const char*> kCases[] = {
      {"", "data[0] = mat2[1][2](mat2[2](a, b))[0][1][0].x;"},
      {"const mat2 row[] = {a, b};", "mat2 m[][] = mat2[][](row);"},
      {"", "mat2 m[1][2] = {{a, b}};"},
      {"", "mat2[2] x, m[one] = {{a, b},};"},
      {"", "dmat2 m[2][1][2] = {{{a, b}}, {{b, a}}};"},
      {"struct S { int n; mat2 m[1][2]; }; struct T { S s; int n; };", "T t = {{1, {{a, b}}}, 2};"},
      {"", "struct S { int n; mat2 m[1][2]; } s = {1, {{a, b}}};"},
  };
  for (const auto& [declarations, body] : kCases) {
    const std::string error = firstErrorIn(withMatrices(declarations, body));
    EXPECT_TRUE(error.starts_with("a.comp:7:") && holds(error, "one array of matrices")) << body << '\n' << error;
  }
}

TEST(GlslangFaults, OtherArraysOfMatricesKeepTheirNumbers) {
  constexpr const char* kBodies[] = {
      "mat2 m[2][2] = {{a, a}, {a, b}}; data[0] = m[1][1][1].y;",
      "mat2 m[][1] = {{a}, {b}}; data[0] = m[1][0][1].y;",
      "mat2 m[1] = {b}; data[0] = m[0][1].y;",
      "mat2 m[1][2] = {{v, b}}; data[0] = m[0][1][1].y;",
      "data[0] = mat2[1][2](mat2[2](v, b))[0][1][1].y;",
      "mat2 m[1][2]; m[0] = mat2[2](a, b); data[0] = m[0][1][1].y;",
      "vec2 m[1][2] = {{a[1], b[1]}}; data[0] = m[0][1].y;",
  };
  std::vector<Check> checks;
  for (const char* body : kBodies) {
    checks.push_back(Check{jobFromText("a.comp", withMatrices("", body))}.writes(0, Expected({bitsOf(8.0F)})));
  }
  expectPasses(run::Executor::Vulkan, checks);
  EXPECT_EQ(firstErrorIn(withMatrices("mat2 f() { return a; } float x, y[1][2] = {{1, 2}};", "")), "");
}

TEST(GlslangFaults, AnOperationOnATypeStaysAmongTheConstants) {
  EXPECT_EQ(firstErrorIn(R"(#version 460
#extension GL_NV_cooperative_matrix : require
#extension GL_KHR_memory_scope_semantics : require
#pragma use_vulkan_memory_model
layout(binding = 0) buffer Data { int data[]; };
fcoopmatNV<32, gl_ScopeSubgroup, 16, 8> m;
int lengths[m.length()];
void main() { data[0] = lengths[data[1]]; })"),
            "");
}

TEST(GlslangFaults, FoldedCallsThatCannotBeMendedAreRefused) {
  std::string nested = "-1s";
  for (int i = 0; i < 40; ++i) nested = fmt::format("abs({})", nested);
  const std::string error = firstErrorIn(withMatrices("", "data[0] = " + nested + ";"));
  EXPECT_TRUE(error.starts_with("a.comp:7:") && holds(error, "write the value instead")) << error;
}

}  // namespace
}  // namespace shadeport::test
