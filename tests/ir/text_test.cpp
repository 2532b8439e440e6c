#include "ir/text.h"

#include <fmt/format.h>
#include <gtest/gtest.h>

#include <set>

#include "ir/validate.h"
#include "shadeport/shadeport.h"
#include "support/diagnostics.h"
#include "support/files.h"

namespace shadeport::ir {
namespace {

/// The distinct modules of a dump, without their headings.
std::set<std::string> modulesIn(const std::string& dump) {
  std::set<std::string> modules;
  for (size_t heading = 0; heading < dump.size();) {
    const size_t start = dump.find('\n', heading) + 1;
    heading = dump.find("\n\n", start) + 2;
    modules.insert(dump.substr(start, heading - 1 - start));
  }
  return modules;
}

TEST(IrText, EveryDumpOfTheExamplesReadsBack) {
  size_t count = 0;
  for (const auto& file : std::filesystem::recursive_directory_iterator(test::sourcePath("shaders"))) {
    if (file.path().extension() != ".comp" && file.path().extension() != ".hlsl") continue;
    SCOPED_TRACE(file.path().string());
    const Result result =
        compile({file.path().string()},
                {.targets = {Target::Hlsl, Target::Msl, Target::Cuda}, .allEntries = true, .dumpIr = {"all"}});
    ASSERT_TRUE(result.ok());
    for (const std::string& text : modulesIn(result.irDump)) {
      const auto module = parseText(text);
      validate(*module);
      ASSERT_EQ(toText(*module), text);
      ++count;
    }
  }
  EXPECT_GT(count, 100);
}

TEST(IrText, ConstantsKeepEveryBit) {
  for (const std::string constant :
       {"-2147483648i", "4294967295u", "-0f", "0.1f", "3.4028235e+38f", "1e-45f", "f32(0x7f800000)", "f32(0xffc00001)",
        "u64(0xffffffffffffffff)", "f16(0x3c00)", "vec2<bool>(true, false)", "array<u32, 2>(1u, 2u)"}) {
    const std::string text = fmt::format("fn @f(%c: bool) -> void {{\n  %0 = select %c, {0}, {0}\n}}\n", constant);
    EXPECT_EQ(toText(*parseText(text)), text);
  }
}

TEST(IrText, AMistakeIsReportedWithItsLine) {
  for (const std::string line : {"%a = frobnicate 1u", "%a = add %missing, 1u", "%a = add 1x, 1u", "call @missing",
                                 "%a: ptr<function, $Missing> = var", "%a = add 1u, 1u !odd", "break %missing"}) {
    try {
      parseText("; a comment\nfn @f() -> void {\n" + line + "\n}\n");
      ADD_FAILURE() << line;
    } catch (const CompileError& error) {
      EXPECT_EQ(error.location().line, 3) << line;
    }
  }
  EXPECT_THROW(parseText("fn @f() -> void {\n"), CompileError);
}

TEST(IrText, NothingIllFormedIsBuilt) {
  const auto inFunction = [](const std::string& line) { return "fn @f(%v: vec2<f32>) -> void {\n" + line + "\n}"; };
  const std::string constant = "%s = spec_constant 1u #0\n";
  std::string structs = "struct $0 { }\n";
  std::string blocks;
  for (int i = 0; i < 20000; ++i) {
    structs += fmt::format("struct ${} {{ a: ${} }}\n", i + 1, i);
    blocks += "block {\n";
  }
  for (const std::string& text : {
           inFunction("%a = add %a, %a"),
           inFunction("%a = extract %v"),
           inFunction("%a = builtin"),
           inFunction("%a = access 1u, 0u"),
           inFunction("%a = transpose 1f"),
           inFunction("%a = matrix_product 1f, %v"),
           inFunction("%a: u32 = pointer_at u64(0) #4"),
           inFunction("%a = not u0(1)"),
           inFunction("%a = not vec9<u32>()"),
           inFunction("%a = not vec2<u32>(1u, 2u, 3u)"),
           inFunction("%a = not 1u !specialized\n%b: ptr<function, array<u32, %a>> = var"),
           inFunction(blocks + std::string(20000, '}')),
           inFunction("") + "\n" + inFunction(""),
           structs,
           constant + "%t: u32 = extract %s",
           constant + "%t: u32 = div 0f, %s",
           constant + "%t: vec2<u32> = construct %s",
           std::string("struct $S { a: u32 }\n%g = global ptr<storage, $S> layout [0, 4]"),
           std::string("struct $S { a: array<u32, 2> }\n%g = global ptr<storage, $S> layout [0]"),
       }) {
    EXPECT_THROW(parseText(text), CompileError) << text.substr(0, 100);
  }
}

}  // namespace
}  // namespace shadeport::ir
