#include "passes/raise.h"

#include <gtest/gtest.h>

#include "passes/inline_calls.h"
#include "passes/narrow_types.h"
#include "passes/polyfill.h"
#include "passes/rewrites.h"
#include "passes/wave/waves.h"

namespace shadeport::test {
namespace {

using namespace passes;

TEST(Raise, WrapSignedArithmetic) {
  expectRewrites(
      wrapSignedArithmetic,
      {
          {"a signed sum", "%a = add %i, 1i", "%a: u32 = bitcast %i | %b = add %a, 1u | %e: i32 = bitcast %b"},
          {"what cannot overflow", "%a = add %u, 1u | %b = shr %i, 1i | %e = and %i, 3i"},
          {"a counter below its bound",
           "%n: ptr<function, i32> = var 0i | %l = loop { %a = load %n | %t = ge %a, %i | if %t { break %l } }"
           "continuing { %b = load %n | %e = add %b, 1i | store %n, %e }"},
          {"a counter that may reach the largest integer",
           "%n: ptr<function, i32> = var 0i | %l = loop { %a = load %n | %t = gt %a, %i | if %t { break %l } }"
           "continuing { %b = load %n | %e = add %b, 1i | store %n, %e }",
           "%n: ptr<function, i32> = var 0i | %l = loop { %a = load %n | %t = gt %a, %i | if %t { break %l } }"
           "continuing { %b = load %n | %x: u32 = bitcast %b | %y = add %x, 1u | %e: i32 = bitcast %y | store %n, %e "
           "}"},
      });
}

TEST(Raise, LowerToStatements) {
  expectRewrites(lowerToStatements,
                 {
                     {"an insert", "%a = insert %v, %r #1",
                      "%x: ptr<function, vec3<f32>> = var %v | %p = access %x, 1u | store %p, %r | %a = load %x"},
                     {"a select of vectors", "%a = select %c, %v, %v"},
                 });
}

TEST(Raise, PassDown) {
  expectRewrites([](ir::Module& module) { passDown(module, {.sharedMemory = true}); },
                 {
                     {"shared memory, to its users alone",
                      "call @f | call @g --- %s = global ptr<workgroup, u32> | fn @f() -> void { store %s, 1u } | fn "
                      "@g() -> void { }",
                      "%x: ptr<workgroup, u32> = var | call @f %x | call @g"
                      "--- fn @f(%s: ptr<workgroup, u32>) -> void { store %s, 1u } | fn @g() -> void { }"},
                 });
  expectRewrites([](ir::Module& module) { passDown(module, {.privates = true}); },
                 {{"what the target has globals for", "call @f --- fn @f() -> void { store %out, 1u }"}});
}

TEST(Raise, Polyfill) {
  expectRewrites(
      [](ir::Module& module) {
        polyfill(
            module, [](const ir::Inst* inst) { return inst->is(ir::Op::Fract); }, false);
      },
      {
          {"one helper for two uses", "%a = fract %r | %b = fract %a",
           "%a = call @fract %r | %b = call @fract %a"
           "--- helper @fract(%x: f32) -> f32 { %f = floor %x | %s = sub %x, %f | return %s }"},
          {"what the target has", "%a = sign %r"},
      });
}

TEST(Raise, NarrowArithmeticIsDoneIn32Bits) {
  expectRewrites([](ir::Module& module) { polyfill(module, isNarrowArithmetic, false); },
                 {{"a product that would overflow an int", "%a: u16 = convert %r | %b = mul %a, %a",
                   "%a: u16 = convert %r | %x: u32 = convert %a | %y: u32 = convert %a | %p = mul %x, %y |"
                   "%b: u16 = convert %p"},
                  {"a comparison", "%a: u16 = convert %r | %b = lt %a, %a"}});
}

TEST(Raise, EmulateNarrowTypes) {
  expectRewrites([](ir::Module& module) { emulateNarrowTypes(module, 16); },
                 {{"a sum is cut, and a quotient is not", "%a: u8 = convert %u | %b = add %a, %a | %e = div %b, %a",
                   "%a = and %u, 255u | %s = add %a, %a | %b = and %s, 255u | %e = div %b, %a"},
                  {"a value that is known to fit", "%a = shr %u, 24u | %b: u8 = convert %a", "%a = shr %u, 24u"},
                  {"a width that the target has", "%a: u16 = convert %u | %b = add %a, %a"}});
}

TEST(Raise, InlineCalls) {
  expectRewrites(
      [](ir::Module& module) { inlineCalls(module, [](const ir::Inst* call) { return call->callee->name == "f"; }); },
      {
          {"an early return", "call @f %c --- fn @f(%p: bool) -> void { if %p { return } | barrier #1 }",
           "%b = block { if %c { break %b } | barrier #1 } --- fn @f(%p: bool) -> void { if %p { return } | barrier #1 "
           "}"},
          {"another function", "call @g --- fn @g() -> void { barrier #1 }"},
      });
}

TEST(Raise, LowerWaveSwitches) {
  expectRewrites(lowerWaveSwitches,
                 {
                     {"labels that share a case", "%s = switch %u case 1, 2 { %a = wave_elect } default { barrier #1 }",
                      "%s = block { %x = eq %u, 1u | %y = eq %u, 2u | %t = or %x, %y |"
                      "if %t { %a = wave_elect | break %s } | barrier #1 }"},
                     {"no wave operation", "%s = switch %u case 1, 2 { store %out, 1u } default { }"},
                 });
}

}  // namespace
}  // namespace shadeport::test
