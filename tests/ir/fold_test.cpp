#include <gtest/gtest.h>

#include "ir/constant.h"
#include "ir/text.h"

namespace shadeport::ir {
namespace {

struct Case {
  const char* instruction;
  const char* result;  ///< Null where the result is undefined, and so left to the target.
};

void expectFolds(std::initializer_list<Case> cases) {
  for (const auto& [instruction, result] : cases) {
    const auto module = parseText(std::string("fn @f() -> void {\n%a") + instruction + "\nreturn " +
                                  (result == nullptr ? "" : result) + "\n}");
    const Body& body = module->functions[0]->body;
    const Inst* inst = body[0];
    const Inst* expected = result == nullptr ? nullptr : body[1]->operands[0];
    EXPECT_EQ(fold(*module, inst->op, inst->type, inst->operands, inst->literals), expected) << instruction;
  }
}

TEST(Folding, Integers) {
  expectFolds({
      {" = add 4294967295u, 2u", "1u"},
      {" = add 2147483647i, 1i", "-2147483648i"},
      {" = sub 0u, 1u", "4294967295u"},
      {" = mul 65536i, 65536i", "0i"},
      {" = neg -2147483648i", "-2147483648i"},
      {" = abs -2147483648i", "-2147483648i"},
      {" = div -7i, 2i", "-3i"},
      {" = div 4294967295u, 2u", "2147483647u"},
      {" = div -2147483648i, -1i", "-2147483648i"},
      {" = div i64(0x8000000000000000), i64(0xffffffffffffffff)", "i64(0x8000000000000000)"},
      {" = rem -7i, 3i", "-1i"},
      {" = mod -7i, 3i", "2i"},
      {" = mod 7i, -3i", "-2i"},
      {" = mod -6i, 3i", "0i"},
      {" = div 1u, 0u", nullptr},
      {" = mod 1i, 0i", nullptr},
      {" = shr -8i, 1u", "-4i"},
      {" = shr 2147483648u, 31i", "1u"},
      {" = shl 3i, 31i", "-2147483648i"},
      {" = shl 1u, 32u", nullptr},
      {" = shr 1u, -1i", nullptr},
      {" = lt -1i, 0i", "true"},
      {" = lt 4294967295u, 0u", "false"},
      {" = min -1i, 1i", "-1i"},
      {" = max 4294967295u, 1u", "4294967295u"},
      {" = bit_count -1i", "32i"},
      {" = not 0u", "4294967295u"},
      {" = not true", "false"},
      {" = add u16(0xffff), u16(0x2)", "u16(0x1)"},
  });
}

TEST(Folding, Floats) {
  expectFolds({
      {" = add 16777216f, 1f", "16777216f"},
      {" = add -0f, 0f", "0f"},
      {" = neg 0f", "-0f"},
      {" = ceil -0.5f", "-0f"},
      {" = mul 3e38f, 2f", "f32(0x7f800000)"},
      {" = div -1f, 0f", "f32(0xff800000)"},
      {" = eq -0f, 0f", "true"},
      {" = eq f32(0x7fc00000), f32(0x7fc00000)", "false"},
      {" = ne f32(0x7fc00000), f32(0x7fc00000)", "true"},
      {" = ge f32(0x7fc00000), 0f", "false"},
      {" = min f32(0x7fc00000), 1f", "1f"},
      {" = add f16(0x7bff), f16(0x7bff)", "f16(0x7c00)"},
      {" = sin 1f", nullptr},
  });
}

TEST(Folding, Conversions) {
  expectFolds({
      {": i32 = convert -1.9f", "-1i"},
      {": i32 = convert -2147483648f", "-2147483648i"},
      {": i32 = convert 2147483648f", nullptr},
      {": u32 = convert 4294967040f", "4294967040u"},
      {": u32 = convert -0.5f", "0u"},
      {": u32 = convert -1f", nullptr},
      {": u32 = convert f32(0x7fc00000)", nullptr},
      {": f32 = convert 4294967295u", "4294967296f"},
      {": f32 = convert 16777217i", "16777216f"},
      {": i64 = convert -1i", "i64(0xffffffffffffffff)"},
      {": u64 = convert 4294967295u", "u64(0xffffffff)"},
      {": f16 = convert 65520f", "f16(0x7c00)"},
      {": f16 = convert 5.9604645e-08f", "f16(0x1)"},
      {": f16 = convert 2049f", "f16(0x6800)"},
      {": f32 = bitcast 2139095041u", "f32(0x7f800001)"},
  });
}

TEST(Folding, Composites) {
  expectFolds({
      {" = mul vec2<u32>(2u, 3u), 2u", "vec2<u32>(4u, 6u)"},
      {" = div vec2<u32>(2u, 3u), vec2<u32>(1u, 0u)", nullptr},
      {": vec3<u32> = construct 7u", "vec3<u32>(7u, 7u, 7u)"},
      {": vec3<u32> = construct vec2<u32>(1u, 2u), 3u", "vec3<u32>(1u, 2u, 3u)"},
      {" = swizzle vec2<u32>(1u, 2u) #1 #1 #0", "vec3<u32>(2u, 2u, 1u)"},
      {" = extract array<u32, 9>() #8", "0u"},
      {" = insert vec2<u32>(), 5u #1", "vec2<u32>(0u, 5u)"},
      {" = select vec2<bool>(true, false), vec2<u32>(1u, 2u), vec2<u32>(3u, 4u)", "vec2<u32>(1u, 4u)"},
      {" = any vec2<bool>(false, true)", "true"},
      {" = all vec2<bool>(false, true)", "false"},
      {" = all vec2<bool>(true, true)", "true"},
      {" = wave_any true", nullptr},
  });
}

}  // namespace
}  // namespace shadeport::ir
