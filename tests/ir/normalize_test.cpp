#include "ir/normalize.h"

#include <gtest/gtest.h>

#include "ir/text.h"
#include "ir/validate.h"
#include "passes/rewrites.h"

namespace shadeport::test {
namespace {

TEST(Normalize, SimplifyControlFlow) {
  expectRewrites(
      ir::simplifyControlFlow,
      {
          {"a last return", "store %out, 1u | return", "store %out, 1u"},
          {"a block left at its end", "%b = block { store %out, 1u | break %b }", "store %out, 1u"},
          {"a loop that runs once", "%l = loop { store %out, 1u | break %l }", "store %out, 1u"},
          {"a last continue", "%l = loop { if %c { break %l } | store %out, 1u | continue %l }",
           "%l = loop { if %c { break %l } | store %out, 1u }"},
          {"a constant branch", "if false { store %out, 1u } else { store %out, 2u }", "store %out, 2u"},
          {"code after an endless loop", "%l = loop { store %out, 1u } | store %out, 2u",
           "%l = loop { store %out, 1u }"},
          {"an early return", "if %c { return } | store %out, 1u"},
          {"a loop that may go round", "%l = loop { if %c { continue %l } | store %out, 1u | break %l }"},
          {"a wave operation before a break", "%l = loop { if %c { %a = wave_elect | break %l } | store %out, 1u }"},
      });
}

std::string repaired(const std::string& body) {
  const auto module = ir::parseText("fn @f(%c: bool, %p: ptr<function, vec2<u32>>) -> u32 {\n" + body + "}\n");
  ir::repairScopes(*module);
  ir::validate(*module);
  const std::string text = ir::toText(*module);
  return text.substr(text.find('\n') + 1, text.size() - text.find('\n') - 3);
}

TEST(Normalize, RepairScopes) {
  const std::string sound = "  %0 = access %p, 1u\n  %1 = load %0\n  return %1\n";
  EXPECT_EQ(repaired(sound), sound);
  EXPECT_EQ(repaired("%b = block {\n%0 = access %p, 1u\n}\n%1 = load %0\nreturn %1\n"), R"(  %b = block {
    %0 = access %p, 1u
  }
  %1 = access %p, 1u
  %2 = load %1
  return %2
)");
  EXPECT_EQ(repaired("%b = block {\n%0: u32 = convert %c\n}\nreturn %0\n"), R"(  %0: ptr<function, u32> = var
  %b = block {
    %1: u32 = convert %c
    store %0, %1
  }
  %2 = load %0
  return %2
)");
}

}  // namespace
}  // namespace shadeport::test
