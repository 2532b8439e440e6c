// What docs/limits.md promises: a shader just under a limit translates, and one far past it is refused at its line.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include <algorithm>
#include <cstring>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "run/process.h"
#include "shadeport/shadeport.h"
#include "support/files.h"

namespace shadeport::test {
namespace {

using testing::HasSubstr;

/// `text` so many times. In it, `{0}` counts from 0 and `{1}` from 1.
std::string times(size_t count, std::string_view text) {
  std::string all;
  for (size_t i = 0; i < count; ++i) all += fmt::format(fmt::runtime(text), i, i + 1);
  return all;
}

/// Code that means the same in both languages. Its declarations are on line 2, and its statements on line 3.
struct Code {
  std::string declarations;
  std::string statements;
};

Source inGlsl(const Code& code) {
  return {"a.comp", fmt::format("#version 460\n{}\nlayout(binding = 0) buffer B {{ uint b[]; }}; void main() {{ "
                                "uint x = b[0]; {} b[1] = x; }}\n",
                                code.declarations, code.statements)};
}

Source inHlsl(const Code& code) {
  return {"a.hlsl", fmt::format("RWStructuredBuffer<uint> b;\n{}\n[numthreads(1, 1, 1)] void main() {{ "
                                "uint x = b[0]; {} b[1] = x; }}\n",
                                code.declarations, code.statements)};
}

Source inAssembly(const std::string& declarations, const std::string& code = "", const std::string& functions = "") {
  return {"a.spvasm", fmt::format(R"(OpCapability Shader OpMemoryModel Logical GLSL450
OpEntryPoint GLCompute %main "main" OpExecutionMode %main LocalSize 1 1 1
%void = OpTypeVoid %fn = OpTypeFunction %void %t0 = OpTypeInt 32 0 %c0 = OpSpecConstant %t0 1 %two = OpConstant %t0 2
%bool = OpTypeBool %true = OpConstantTrue %bool {}
%main = OpFunction %void None %fn %entry = OpLabel {} OpReturn OpFunctionEnd {})",
                                  declarations, code, functions)};
}

/// "N.h" includes the file before it once, and "Nx.h" twice.
std::optional<IncludedFile> numberedHeader(const IncludeRequest& request) {
  const int number = std::stoi(request.name);
  const bool doubles = request.name.ends_with("x.h");
  const std::string line = fmt::format("#include \"{}{}.h\"\n", number - 1, doubles ? "x" : "");
  return IncludedFile{request.name, number == 1 ? "\n" : doubles ? line + line : line};
}

Result compiledForLimits(const Source& source, bool optimize = false) {
  return compile(
      source,
      {.targets = {Target::Hlsl, Target::Msl, Target::Cuda}, .optimize = optimize, .includeCallback = numberedHeader});
}

void expectTranslates(const Source& source, bool optimize = false) {
  const Result result = compiledForLimits(source, optimize);
  EXPECT_TRUE(result.diagnostics.empty()) << toText(result.diagnostics[0]) << source.content->substr(0, 300);
}

void expectRefusal(const Source& source, std::string_view words) {
  const Result result = compiledForLimits(source);
  SCOPED_TRACE(source.content->substr(0, 300));
  const auto error = std::ranges::find(result.diagnostics, Severity::Error, &Diagnostic::severity);
  ASSERT_NE(error, result.diagnostics.end());
  EXPECT_THAT(error->message, HasSubstr(std::string(words)));
  EXPECT_TRUE(error->line > 1 || error->file != source.path) << toText(*error);
}

struct Shape {
  Code (*make)(size_t);
  size_t fits;
  size_t farTooMany;
  std::string_view hlslLimit;
  std::string_view glslLimit;
};

void expectLimit(const Shape& shape) {
  expectTranslates(inHlsl(shape.make(shape.fits)));
  expectTranslates(inGlsl(shape.make(shape.fits)));
  expectRefusal(inHlsl(shape.make(shape.farTooMany)), shape.hlslLimit);
  expectRefusal(inGlsl(shape.make(shape.farTooMany)), shape.glslLimit);
}

TEST(Limits, SpirvOutputAllowsDeeperControlFlow) {
  const auto chain = [](size_t length) {
    return inGlsl({"", times(length, "if (x == {0}u) x = {1}u; else ") + "x = 0u;"});
  };
  EXPECT_TRUE(compile(chain(270), {}).ok());
  expectRefusal(chain(270), "256");
  const Result deeper = compile(chain(1100), {});
  ASSERT_FALSE(deeper.ok());
  EXPECT_THAT(deeper.diagnostics[0].message, HasSubstr("1023"));
}

TEST(Limits, Expressions) {
  const Shape shapes[] = {
      {[](size_t n) {
         return Code{"", "x = " + times(n, "(") + "x" + times(n, ")") + ";"};
       },
       250, 30000, "256", "2048"},
      {[](size_t n) {
         return Code{"", "x = " + times(n, "~") + "x;"};
       },
       250, 30000, "256", "2048"},
      {[](size_t n) {
         return Code{"", times(n, "x = ") + "1u;"};
       },
       250, 30000, "256", "2048"},
      {[](size_t n) {
         return Code{"", "x = x" + times(n, " + x * b[{}]") + ";"};
       },
       1020, 30000, "1024", "2048"},
      {[](size_t n) {
         return Code{"", "x++" + times(n, ", x++") + ";"};
       },
       1020, 30000, "1024", "2048"},
      {[](size_t n) {
         return Code{"", "x = x" + times(n, ".x") + ";"};
       },
       1020, 30000, "1024", "2048"},
      // No bracket holds a long chain, but each is the first operand of the next.
      {[](size_t n) {
         return Code{"", "x = " + times(n, "(") + "x" + times(n, times(200, " * x") + " + x)") + ";"};
       },
       5, 150, "1024", "2048"},
  };
  for (const Shape& shape : shapes) expectLimit(shape);
}

TEST(Limits, TheLengthOfTheCode) {
  const Code statements = {"", times(180'000, "x++;")};
  expectRefusal(inHlsl(statements), "more tokens, commas apart, than the limit of 524288");
  expectRefusal(inGlsl(statements), "more tokens, commas apart, than the limit of 524288");
  // Commas do not count, so this gets as far as its first fault.
  expectRefusal(inGlsl({"", "@" + times(5, "f(" + times(60'000, "1,") + "1);")}), "unexpected token");

  const std::string_view words = "more instructions than the limit of 1048576";
  expectRefusal(inAssembly("", times(1 << 20, "OpNop\n")), words);
  std::string binary = compile(inAssembly(""), {}).outputs.at(0).code;
  binary += times(1 << 20, std::string_view("\0\0\1\0", 4));
  EXPECT_THAT(compiledForLimits({"a.spv", binary}).diagnostics.at(0).message, HasSubstr(std::string(words)));
}

TEST(Limits, StatementsAndCalls) {
  const auto calls = [](size_t n) {
    return Code{"void f0() {}" + times(n, "void f{1}() {{ f{0}(); }}"), fmt::format("f{}();", n)};
  };
  const Shape shapes[] = {
      {[](size_t n) {
         return Code{"", times(n, "{{") + "x++;" + times(n, "}}")};
       },
       250, 30000, "256", "2048"},
      {[](size_t n) {
         return Code{"", times(n, "if (x == {0}u) x = b[{1}]; else ") + ";"};
       },
       250, 300, "256", "256"},
      {[](size_t n) {
         return Code{"", times(n, "while (x < b[{}]) ") + "x++;"};
       },
       20, 30000, "256", "256"},
      {calls, 254, 300, "256", "calls nest deeper than the limit of 256"},
      {calls, 1, 5000, "256", "calls nest deeper than the limit of 256"},
  };
  for (const Shape& shape : shapes) expectLimit(shape);
  const Code recursion = {"uint g(uint x); uint f(uint x) { return g(x); } uint g(uint x) { return f(x); }", "f(x);"};
  expectRefusal(inHlsl(recursion), "calls itself");
  expectRefusal(inGlsl(recursion), "calls itself");
  const std::string nested = "uint f{1}(uint x) {{ " + times(100, "if (x > 1u) ") + "x = f{0}(x); return x; }}";
  const Code both = {"uint f0(uint x) { return x; }" + times(11, nested), "x = f11(x);"};
  expectRefusal(inHlsl(both), "through calls, control flow nests deeper than the limit of 1024");
}

Code structsOf(size_t n, std::string_view each) {
  return {"struct S0 { uint a; };" + times(n, each), fmt::format("S{0} s; s{1} = x; x = s{1};", n, times(n + 1, ".a"))};
}

TEST(Limits, TypesAndConstants) {
  const Shape shapes[] = {
      {[](size_t n) { return structsOf(n, "struct S{1} {{ S{0} a; }};"); }, 250, 900, "256", "256"},
      {[](size_t n) { return structsOf(n, "struct S{1} {{ S{0} a, c; }};"); }, 13, 60, "65536", "65536"},
      {[](size_t n) {
         return Code{"", "uint a" + times(n, "[1]") + "; a" + times(n, "[x]") + " = x;"};
       },
       250, 900, "256", "256"},
      {[](size_t n) {
         return Code{"", fmt::format("uint a[{}]; a[x] = x; x = a[1];", n)};
       },
       250'000'000, 1'000'000'000, "268435456", "1024 MiB"},
  };
  for (const Shape& shape : shapes) expectLimit(shape);

  std::string doubling = "const uint c0[2] = {1u, 2u};";
  for (size_t i = 1; i < 28; ++i)
    doubling += fmt::format("const uint c{0}{1} = {{c{2}, c{2}}};", i, times(i + 1, "[2]"), i - 1);
  expectRefusal(inGlsl({doubling}), "a constant has more scalars than the limit of 1048576");
  const auto table = [](size_t n) {
    return Code{"const uint t[] = uint[](" + times(n, "7u, ") + "1u);", "if (x > 0u) x = t[x];"};
  };
  expectTranslates(inGlsl(table(65531)));
  expectRefusal(inGlsl(table(65532)), "a list is longer than the limit of 65532");
}

TEST(Limits, WholeValuesThatGlslangSpellsOut) {
  const auto comparison = [](std::string_view size) {
    return inGlsl({fmt::format("const int n = 100; struct S {{ uint a[n]; bool c; }}; S p[{0}], q[{0}];", size),
                   "if (p != q) x++;"});
  };
  expectTranslates(comparison("2"));
  for (const std::string_view size : {"100000", "n * n * 10", "1 << 17", "int(exp2(17.0))"}) {
    expectRefusal(comparison(size), "compared whole have more parts than the limit of 262144");
  }
  expectRefusal(inGlsl({"uint p[4000], q[4000];", times(1000, "if (p == q) x++;")}), "compared whole");
  std::string doubling = "uint a0[] = {x, x};";
  for (size_t i = 1; i < 26; ++i)
    doubling += fmt::format("uint a{0}{1} = {{a{2}, a{2}}};", i, times(i + 1, "[]"), i - 1);
  expectRefusal(inGlsl({"", doubling + "if (a25 == a25) x++;"}), "compared whole");

  const auto copy = [](std::string_view type) {
    return inGlsl({fmt::format("layout(binding = 1) buffer C {{ {0} c[3000000]; }}; {0} d[3000000];", type), "c = d;"});
  };
  expectRefusal(copy("bool"), "copied whole");
  EXPECT_TRUE(compile(copy("uint"), {}).ok());
  EXPECT_FALSE(compile(copy("uint"), {.vulkanVersion = VulkanVersion::V1_1}).ok());
  expectTranslates(inGlsl({"layout(binding = 1) buffer C { bool c[3000000]; };", "if (c[x] == c[1]) c[2] = c[3];"}));
}

TEST(Limits, GlslsGuardKnowsGlslangsMacros) {
  const auto bombIf = [](std::string_view condition) {
    return inGlsl({fmt::format("#if {}\nconst int c = {}1;\n#endif", condition, times(30000, "~"))});
  };
  for (const std::string_view holds : {"defined GL_KHR_shader_subgroup_basic", "GL_core_profile == 1",
                                       "__VERSION__ == 460", "VULKAN >= 100", "!defined(GL_ES)"}) {
    expectRefusal(bombIf(holds), "2048");
    expectTranslates(bombIf(fmt::format("!({})", holds)));
  }
  const Source older = bombIf("__VERSION__ < 460");
  expectRefusal({older.path, older.content.value_or("").replace(9, 3, "450")}, "2048");
}

TEST(Limits, Preprocessing) {
  const Shape shapes[] = {
      {[](size_t n) { return Code{fmt::format("#include \"{}.h\"", n)}; }, 200, 201, "limit of 200", "limit of 200"},
      {[](size_t n) { return Code{fmt::format("#include \"{}x.h\"", n)}; }, 8, 60, "4194304 tokens", "4194304 tokens"},
      {[](size_t n) {
         return Code{"#define A0\n" + times(n, "#define A{1} A{0} A{0}\n"), fmt::format("A{}", n)};
       },
       12, 60, "4194304 tokens", "4194304 tokens"},
      {[](size_t n) {
         return Code{"#define F(a) a", times(n, "F(") + "x++" + times(n, ")") + ";"};
       },
       190, 300, "256", "256"},
      {[](size_t n) { return Code{"#if " + times(n, "!") + "1\n#endif"}; }, 250, 100000, "256", "256"},
      {[](size_t n) { return Code{"#define F(" + times(n, "a{}, ") + "z)"}; }, 1023, 1024, "1024", "1024"},
  };
  for (const Shape& shape : shapes) expectLimit(shape);
}

TEST(Limits, GlslsGuardAsksForEachIncludeOnceAndLeavesOtherFaultsToGlslang) {
  int requests = 0;
  const auto counting = [&](const IncludeRequest& request) { return ++requests, numberedHeader(request); };
  EXPECT_TRUE(compile(inGlsl({"#include \"3.h\""}), {.includeCallback = counting}).ok());
  EXPECT_EQ(requests, 3);
  const Result stopped = compiledForLimits(inGlsl({"#error stop"}));
  EXPECT_THAT(stopped.diagnostics.at(0).message, HasSubstr("'#error': stop"));
  expectTranslates(
      inGlsl({"void unused(bool c) {" + times(600, "if (c) {{}} ") + times(600, "do ; while (c); ") + "}"}));
  const Result noisy = compiledForLimits(inGlsl({"", times(500, "y{}++;\n")}));
  EXPECT_FALSE(noisy.ok());
  EXPECT_EQ(noisy.diagnostics.size(), 101);
}

TEST(Limits, HlslThatAsksForMoreOfItself) {
  expectRefusal(
      inHlsl({"uint f0(uint a = 1) { return a; }" + times(60, "uint f{1}(uint a = f{0}() + f{0}()) {{ return a; }}"),
              "x = f60();"}),
      "the limit of 1048576 expressions");
  expectRefusal(inHlsl({"template <typename A> struct P; template <typename A = P<> > struct P {};", "P<> p;"}),
                "nested more than");
  expectRefusal(inHlsl({"template <int N> struct T { static const int v = 1; };"
                        "template <int N> struct T<T<N + 1>::v> { static const int v = 1; };"
                        "template <> struct T<T<5>::v> { static const int v = 1; };",
                        "x = T<1>::v;"}),
                "templates are nested more than 128 deep");
}

TEST(Limits, Spirv) {
  const auto nested = [](size_t n) {
    std::string merges;
    for (size_t i = n; i-- > 0;) merges += fmt::format("OpBranch %m{0} %m{0} = OpLabel\n", i);
    return times(n, "OpSelectionMerge %m{0} None OpBranchConditional %true %i{0} %m{0} %i{0} = OpLabel\n") + merges;
  };
  const auto chain = [](size_t n) {
    const std::string call =
        "%f{0} = OpFunction %void None %fn %l{0} = OpLabel %r{0} = OpFunctionCall %void %f{1} "
        "OpReturn OpFunctionEnd\n";
    return times(n - 1, call) +
           fmt::format("%f{} = OpFunction %void None %fn %l = OpLabel OpReturn OpFunctionEnd", n - 1);
  };
  const std::string call = "%r = OpFunctionCall %void %f0";
  expectTranslates(inAssembly(times(255, "%t{1} = OpTypeStruct %t{0}\n"), nested(250) + call, chain(256)));
  const std::pair<Source, std::string_view> cases[] = {
      {inAssembly("", nested(5000)), "control flow nests deeper than the limit of 256"},
      {inAssembly("", call, chain(257)), "calls nest deeper than the limit of 256"},
      {inAssembly("", "%r = OpFunctionCall %void %main"), "this call is recursive"},
      {inAssembly(times(5000, "%t{1} = OpTypeArray %t{0} %two\n")), "nest deeper than the limit of 256"},
      {inAssembly(times(5000, "%c{1} = OpSpecConstantOp %t0 IMul %c{0} %c{0}\n")), "nest deeper than the limit of 256"},
      {inAssembly(times(60, "%t{1} = OpTypeStruct %t{0} %t{0}\n")), "more members in all than the limit of 65536"},
      {inAssembly(times(60, "%t{1} = OpTypeArray %t{0} %two %c{1} = OpConstantComposite %t{1} %c{0} %c{0}\n")),
       "more scalars than the limit of 1048576"},
  };
  for (const auto& [source, words] : cases) expectRefusal(source, words);

  std::string binary = compile(inAssembly(""), {}).outputs.at(0).code;
  for (const uint32_t bound : {1U << 22, (1U << 22) + 1}) {
    std::memcpy(binary.data() + 12, &bound, 4);
    const Result result = compiledForLimits({"a.spv", binary});
    EXPECT_EQ(result.ok() ? "" : result.diagnostics[0].message,
              bound == 1U << 22 ? "" : "the id bound is larger than the limit of 4194304");
  }
}

TEST(Limits, AnIndexPastASpecialisedSize) {
  const auto module = [](std::string_view code) {
    return inAssembly(
        "%n = OpSpecConstant %t0 3 %row = OpTypeArray %t0 %n %rows = OpTypeArray %row %two "
        "%to = OpTypePointer Private %rows %g = OpVariable %to Private",
        fmt::format("%all = OpLoad %rows %g {}", code));
  };
  for (const std::string_view code :
       {"%x = OpCompositeExtract %t0 %all 1 {}", "%x = OpCompositeInsert %rows %two %all 1 {}"}) {
    expectTranslates(module(fmt::format(fmt::runtime(code), 2)));
    expectRefusal(module(fmt::format(fmt::runtime(code), 3)), "past the specialised size");
  }
}

TEST(Limits, OptimisationStopsShortOfWhatWouldGrowWithoutBound) {
  const std::string unrolling = "#extension GL_EXT_control_flow_attributes : require";
  const auto loopsLeft = [&](const std::string& loops) {
    const Result result =
        compile(inGlsl({unrolling, loops + "x = x * x + 1u;"}), {.targets = {Target::SpirvAssembly}, .optimize = true});
    return result.outputs.at(0).code.find("OpLoopMerge") != std::string::npos;
  };
  EXPECT_FALSE(loopsLeft(times(2, "[[unroll]] for (int i{0} = 0; i{0} < 8; ++i{0})")));
  EXPECT_TRUE(loopsLeft(times(9, "[[unroll]] for (int i{0} = 0; i{0} < 8; ++i{0})")));
  EXPECT_TRUE(loopsLeft("[[unroll]] for (int i = 100000000; i > 0; --i)"));
  EXPECT_TRUE(loopsLeft("[[unroll]] for (uint i = 0u; i < 0xFFFFFFFFu; ++i)"));
  EXPECT_FALSE(loopsLeft("int n = 3; n *= n; [[unroll]] for (int i = 0; i < n * n; ++i)"));
  EXPECT_TRUE(loopsLeft("int n = 100; n *= n; [[unroll]] for (int i = 0; i < n * n; ++i)"));
  EXPECT_TRUE(loopsLeft("int n = 10000; [[unroll]] for (int i = n * n; i > 0; --i)"));
  expectTranslates(inHlsl({"uint f(uint x, int n) { [unroll] for (int i = 0; i < n; ++i) x = x * x + 1u; return x; }",
                           "x = f(x, 100000000);"}),
                   true);
  const Code doubling = {
      "uint f0(uint x) { return x * x; }" + times(60, "uint f{1}(uint x) {{ return f{0}(f{0}(x)); }}"), "x = f60(x);"};
  expectTranslates(inHlsl(doubling), true);
}

TEST(Limits, AShaderPastOneLeavesTheRestOfItsBatchWhole) {
  const ScratchFolder folder;
  const auto chain = [](size_t n) { return Code{"", "x = x" + times(n, " ^ x") + ";"}; };
  // Without a limit on the stack, glibc gives a thread only 2 MiB by default.
  std::vector<std::string> command = {"sh",
                                      "-c",
                                      "ulimit -s unlimited; exec \"$@\"",
                                      "sh",
                                      programPath("shadeport").string(),
                                      "-j4",
                                      "-tcuda",
                                      "-o",
                                      folder.path("out")};
  for (const auto& [name, source] :
       {std::pair("a.comp", inGlsl(chain(50000))), std::pair("b.comp", inGlsl(chain(2040))),
        std::pair("c.hlsl", inHlsl(chain(50000))), std::pair("d.hlsl", inHlsl(chain(1020)))}) {
    command.push_back(folder.write(name, *source.content));
  }
  EXPECT_EQ(run::runProgram(command).exitCode, 1);
  EXPECT_THAT(contentsOf(folder.path("out/b.comp.cu")), HasSubstr("__global__"));
  EXPECT_THAT(contentsOf(folder.path("out/d.hlsl.cu")), HasSubstr("__global__"));
}

}  // namespace
}  // namespace shadeport::test
