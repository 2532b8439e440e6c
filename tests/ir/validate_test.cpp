#include "ir/validate.h"

#include <fmt/format.h>
#include <gtest/gtest.h>

#include "ir/text.h"
#include "support/diagnostics.h"

namespace shadeport::ir {
namespace {

std::unique_ptr<Module> withBody(std::string_view body) {
  return parseText(fmt::format(R"(
fn @g(%x: u32) -> void {{
}}
fn @f(%u: u32, %r: f32, %c: bool, %v: vec2<f32>, %m: mat2<vec3<f32>>, %p: ptr<function, u32>) -> void {{
{}
}})",
                               body));
}

std::string complaint(Module& module) {
  try {
    validate(module);
  } catch (const InternalError& fault) {
    return fault.what();
  }
  return "";
}

TEST(IrValidator, TellsBrokenInstructionsFromTheirSoundTwins) {
  const struct {
    const char* sound;
    const char* broken;
    const char* rule;
  } kCases[] = {
      {"%a = add %u, 1u", "%a = add %u, 1i", "one type"},
      {"%a = mul %v, %r", "%a = mul %v, %u", "one type"},
      {"%a = lt %r, %r", "%a = lt %r, %u", "one type"},
      {"%a = add %u, %u", "%a = add %u, %u, %u", "operand count"},
      {"store %p, %u", "store %p, %r", "fit the pointer"},
      {"store %p, %u", "store %u, %u", "needs a pointer"},
      {"%a: ptr<function, u32> = var %u", "%a: ptr<function, u32> = var %r", "initialiser"},
      {"if %c {\n}", "if %u {\n}", "a bool"},
      {"%s = switch %u default {\n}", "%s = switch %r default {\n}", "an integer"},
      {"return", "return %u", "another type"},
      {"store %p, 1u\nreturn", "return\nstore %p, 1u", "must end its body"},
      {"%b = block {\nbreak %b\n}", "%b = block {\ncontinue %b\n}", "loop's body"},
      {"%l = loop {\n} continuing {\nbreak %l\n}", "%l = loop {\n} continuing {\ncontinue %l\n}", "loop's body"},
      {"if %c {\n%a = load %p\nstore %p, %a\n}", "if %c {\n%a = load %p\n}\nstore %p, %a", "out of scope"},
      {"%a: u32 = choose %c {\nyield 1u\n} else {\nyield 2u\n}", "yield 1u", "end a choose"},
      {"call @g %u", "call @g %r", "signature"},
      {"%a: vec3<f32> = construct %v, %r", "%a: vec4<f32> = construct %v, %r", "make up the type"},
      {"%a = insert %v, %r #1", "%a = insert %v, %r #2", "child must fit"},
      {"%a = swizzle %v #1 #0", "%a = swizzle %v #2 #0", "must exist"},
      {"%a: vec2<u32> = convert %v", "%a: u32 = convert %v", "shapes"},
      {"%a: u32 = bitcast %r", "%a: u32 = bitcast %v", "sizes"},
      {"%a = select %c, %u, 1u", "%a = select %u, %u, 1u", "a condition"},
      {"%a = shl %u, 1i", "%a = shl %u, %r", "shifts integers"},
      {"%a = matrix_product %m, %v", "%a = matrix_product %v, %m", "shapes"},
      {"barrier #1", "barrier", "literal is missing"},
      {"%a = wave_any %c, %u !masked", "%a = wave_any %c, %r !masked", "mask must be"},
      {"%a: ptr<function, array<u32, 2>> = var\n%e = access %a, %u",
       "%a: ptr<function, array<u32, 2>> = var\n%e = access %a, %r", "integer indices"},
  };
  for (const auto& [sound, broken, rule] : kCases) {
    SCOPED_TRACE(broken);
    EXPECT_NO_THROW({
      EXPECT_EQ(complaint(*withBody(sound)), "");
      const std::string said = complaint(*withBody(broken));
      EXPECT_NE(said.find(rule), std::string::npos) << said;
    });
  }
}

TEST(IrValidator, RejectsWhatOnlyAPassCouldMake) {
  const struct {
    void (*damage)(Body&);
    const char* rule;
  } kCases[] = {
      {[](Body& body) { body.push_back(body[0]); }, "may not stand here"},
      {[](Body& body) { std::swap(body[0], body[1]); }, "out of scope"},
      {[](Body& body) { body[0]->type = body[1]->type; }, "does not follow"},
      {[](Body& body) { body[2]->bodies[0][0]->target = body[3]; }, "must enclose it"},
  };
  for (const auto& [damage, rule] : kCases) {
    const auto module = withBody("%a = load %p\n%b = eq %a, 1u\n%one = block {\nbreak %one\n}\n%two = block {\n}");
    damage(module->functions.back()->body);
    EXPECT_NE(complaint(*module).find(rule), std::string::npos) << rule;
  }
}

TEST(IrValidator, AFunctionMustReturnItsValue) {
  const auto module = parseText("fn @f(%c: bool) -> u32 {\nif %c {\nreturn 1u\n}\n}");
  EXPECT_NE(complaint(*module).find("without a value"), std::string::npos);
}

}  // namespace
}  // namespace shadeport::ir
