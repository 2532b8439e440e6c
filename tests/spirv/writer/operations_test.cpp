#include <fmt/format.h>
#include <gtest/gtest.h>

#include <cmath>
#include <numbers>

#include "spirv/writer/harness.h"
#include "support/execution.h"

namespace shadeport::test::writer {
namespace {

/// An instruction that defines `%r`, a scalar or vector, and the components that it must give.
struct Row {
  std::string instruction;
  std::vector<double> expected;
};

constexpr double kSteps = 256;

/// Components are put in steps of 1/256, rounded, which is far coarser than the error of a driver's functions.
Program programOf(const char* name, const std::vector<Row>& rows) {
  Program program{name, "fn @main() {\n"};
  program.name += " (words count the rows' components)";
  for (const Row& row : rows) {
    program.text += (row.instruction.starts_with('%') ? "" : "%r = ") + row.instruction + "\n";
    for (size_t i = 0; i < row.expected.size(); ++i) {
      if (row.expected.size() > 1) program.text += fmt::format("%part = extract %r #{}\n", i);
      program.text += fmt::format(R"(%float: f32 = convert {}
        %scaled = mul %float, {}f
        %rounded = round_even %scaled
        %integer: i32 = convert %rounded
        %word: u32 = bitcast %integer
        call @put %word
      )",
                                  row.expected.size() > 1 ? "%part" : "%r", kSteps);
      program.expected.push_back(static_cast<uint32_t>(std::lround(row.expected[i] * kSteps)));
    }
  }
  program.text += "}";
  return program;
}

TEST(SpirvWriterOperations, FollowTheSignednessAndKindOfTheirOperands) {
  const Program programs[] = {
      programOf("arithmetic", {{"add vec2<i32>(1i, 2i), -5i", {-4, -3}},
                               {"sub 10f, vec2<f32>(1f, 2.5f)", {9, 7.5}},
                               {"mul 3f, vec2<f32>(1f, 2f)", {3, 6}},
                               {"mul vec2<u32>(4u, 5u), 3u", {12, 15}},
                               {"div -7i, 2i", {-3}},
                               {"div 4294967295u, 1073741824u", {3}},
                               {"div 7f, 2f", {3.5}},
                               {"rem -7i, 3i", {-1}},
                               {"mod -7i, 3i", {2}},
                               {"rem 4294967295u, 10u", {5}},
                               {"rem -7.5f, 2f", {-1.5}},
                               {"mod -7.5f, 2f", {0.5}},
                               {"neg 3i", {-3}},
                               {"neg 1.5f", {-1.5}},
                               {"add u8(250), u8(10)", {4}},
                               {"mul i16(300), i16(300)", {24464}},
                               {"mul_high 4294967295u, 16u", {15}},
                               {"mul_high -1i, 16i", {-1}},
                               {"abs -4i", {4}},
                               {"abs 4u", {4}},
                               {"sign vec3<i32>(-4i, 0i, 9i)", {-1, 0, 1}},
                               {"sign vec2<u32>(0u, 4294967295u)", {0, 1}},
                               {"min -1i, 1i", {-1}},
                               {"min 4294967295u, 1u", {1}},
                               {"max f32(0x7fc00000), 2f", {2}},
                               {"clamp -9i, -2i, 3i", {-2}}}),
      programOf("logic and comparisons", {{"and 12u, 10u", {8}},
                                          {"or 12i, 10i", {14}},
                                          {"xor 12u, 10u", {6}},
                                          {"not 0i", {-1}},
                                          {"and vec2<bool>(true, false), true", {1, 0}},
                                          {"xor true, true", {0}},
                                          {"not false", {1}},
                                          {"shr vec2<i32>(-16i, 16i), 2u", {-4, 4}},
                                          {"shr 2147483648u, 30i", {2}},
                                          {"shl u64(3), 4u", {48}},
                                          {"lt -1i, 0i", {1}},
                                          {"lt 4294967295u, 0u", {0}},
                                          {"le vec2<f32>(1f, 2f), vec2<f32>(1f, 1f)", {1, 0}},
                                          {"gt vec2<i32>(1i, 2i), vec2<i32>(1i, -1i)", {0, 1}},
                                          {"ge f32(0x7fc00000), 0f", {0}},
                                          {"ne f32(0x7fc00000), 0f", {1}},
                                          {"eq true, false", {0}},
                                          {"is_nan f32(0x7fc00000)", {1}},
                                          {"is_inf vec2<f32>(f32(0x7f800000), 1f)", {1, 0}},
                                          {"any vec2<bool>(false, true)", {1}},
                                          {"all vec2<bool>(false, true)", {0}},
                                          {"all true", {1}}}),
      programOf(
          "composites and conversions",
          {{"%r: vec3<i32> = construct vec2<i32>(1i, 2i), 3i", {1, 2, 3}},
           {"%r: vec2<f32> = construct 7f", {7, 7}},
           {"insert vec2<u32>(1u, 2u), 9u #1", {1, 9}},
           {"extract_dynamic vec2<u32>(1u, 2u), 1u", {2}},
           {"insert_dynamic vec2<u32>(1u, 2u), 9u, 0u", {9, 2}},
           {"swizzle vec3<u32>(1u, 2u, 3u) #2 #0", {3, 1}},
           {"select vec2<bool>(true, false), vec2<u32>(1u, 2u), vec2<u32>(3u, 4u)", {1, 4}},
           {"%s = select false, array<vec2<u32>, 1>(), array<vec2<u32>, 1>(vec2<u32>(3u, 4u))\n%r = extract %s #0",
            {3, 4}},
           {"%r: i32 = convert -2.75f", {-2}},
           {"%r: i32 = convert u16(0xffff)", {65535}},
           {"%w: u32 = convert i8(0xff)\n%r: i32 = bitcast %w", {-1}},
           {"%r: i8 = convert 511u", {-1}},
           {"%r: bool = convert 0.5f", {1}},
           {"%r: vec2<f64> = convert vec2<bool>(true, false)", {1, 0}},
           {"%r: f16 = convert 2049f", {2048}},
           {"%r: vec2<u16> = bitcast 131073u", {1, 2}}})};
  expectResults(programs);
}

TEST(SpirvWriterOperations, WorkOnBitsOfEveryWidth) {
  const auto top = [](const char* instruction) { return fmt::format("%w = {}\n%r = shr %w, 56u", instruction); };
  const Program programs[] = {programOf(
      "bits", {{"bit_count 61680u", {8}},
               {"bit_count i16(0xffff)", {16}},
               {"bit_count vec2<u64>(u64(0xf00000001), u64(0))", {5, 0}},
               {"bit_reverse 2147483648u", {1}},
               {"bit_reverse u16(1)", {32768}},
               {"bit_reverse i8(3)", {-64}},
               {"bit_reverse u64(0xc000000000000000)", {3}},
               {top("bit_reverse u64(1)"), {128}},
               {"find_lsb vec2<i32>(12i, 0i)", {2, -1}},
               {"find_lsb u16(0)", {65535}},
               {"find_lsb vec3<i64>(i64(0x300000000), i64(0x100000004), i64(0))", {32, 2, -1}},
               {"find_msb vec2<i32>(-9i, -1i)", {3, -1}},
               {"find_msb 4294967295u", {31}},
               {"find_msb i16(0x8000)", {14}},
               {"find_msb u64(0x8000000000000001)", {63}},
               {"find_msb vec4<i64>(i64(0xfffffffe00000000), i64(0xfffffffffffffff7), i64(0xffffffffffffffff), i64(5))",
                {32, 3, -1, 2}},
               {"bit_field_extract 240i, 4u, 4u", {-1}},
               {"bit_field_extract 240u, 4u, 4u", {15}},
               {"bit_field_extract i16(0xf0), 5u, 4u", {7}},
               {"bit_field_extract i64(0x3c0000000), 30u, 4u", {-1}},
               {"bit_field_extract u64(0x3c0000000), 31u, 8u", {7}},
               {"bit_field_extract u64(77), 0u, 64u", {77}},
               {"bit_field_extract u64(77), 0u, 0u", {0}},
               {"bit_field_insert 255u, 0u, 2u, 4u", {195}},
               {"bit_field_insert u8(0xff), u8(2), 4u, 4u", {47}},
               {top("bit_field_insert u64(0xff00000000000000), u64(0x12), 56u, 4u"), {242}}})};
  expectResults(programs);
}

TEST(SpirvWriterOperations, ComputeFunctionsOfFloats) {
  const double x = 0.75;
  const std::string matrix = "mat2<vec2<f32>>(vec2<f32>(1f, 2f), vec2<f32>(3f, 4f))";
  const auto column = [](const std::string& instruction) { return "%m = " + instruction + "\n%r = extract %m #1"; };
  const Program programs[] = {
      programOf("by component", {{"floor -0.5f", {-1}},
                                 {"ceil 0.25f", {1}},
                                 {"trunc -1.5f", {-1}},
                                 {"round_even 2.5f", {2}},
                                 {"fract -0.25f", {0.75}},
                                 {"radians 90f", {std::numbers::pi / 2}},
                                 {"degrees 0.75f", {x * 180 / std::numbers::pi}},
                                 {"sin 0.75f", {std::sin(x)}},
                                 {"cos f64(0x3fe8000000000000)", {std::cos(x)}},
                                 {"tan 1f", {std::tan(1)}},
                                 {"asin 0.75f", {std::asin(x)}},
                                 {"acos 0.75f", {std::acos(x)}},
                                 {"atan 0.75f", {std::atan(x)}},
                                 {"atan2 0.75f, -2f", {std::atan2(x, -2)}},
                                 {"sinh 1f", {std::sinh(1)}},
                                 {"cosh 1f", {std::cosh(1)}},
                                 {"tanh 1f", {std::tanh(1)}},
                                 {"asinh 2f", {std::asinh(2)}},
                                 {"acosh 2f", {std::acosh(2)}},
                                 {"atanh 0.75f", {std::atanh(x)}},
                                 {"pow 2f, 3f", {8}},
                                 {"exp 0.75f", {std::exp(x)}},
                                 {"exp2 3f", {8}},
                                 {"log 3f", {std::log(3)}},
                                 {"log2 8f", {3}},
                                 {"sqrt 9f", {3}},
                                 {"inverse_sqrt 4f", {0.5}},
                                 {"fma 2f, 3f, 4f", {10}},
                                 {"mix 2f, 6f, 0.25f", {3}},
                                 {"step 1f, 2f", {1}},
                                 {"smooth_step 0f, 4f, 1f", {0.15625}},
                                 {"ldexp 3f, 2i", {12}},
                                 {"frexp_fraction 12f", {0.75}},
                                 {"frexp_exponent vec2<f32>(12f, 0.25f)", {4, -1}},
                                 {"quantize_to_half 2048.5f", {2048}}}),
      programOf("geometry", {{"dot vec2<f32>(1f, 2f), vec2<f32>(3f, 4f)", {11}},
                             {"dot 2f, 3f", {6}},
                             {"length vec2<f32>(3f, 4f)", {5}},
                             {"distance vec2<f32>(4f, 5f), vec2<f32>(1f, 1f)", {5}},
                             {"cross vec3<f32>(1f, 0f, 0f), vec3<f32>(0f, 1f, 0f)", {0, 0, 1}},
                             {"normalize vec2<f32>(3f, 4f)", {0.6, 0.8}},
                             {"face_forward 2f, 1f, 1f", {-2}},
                             {"reflect vec2<f32>(1f, -1f), vec2<f32>(0f, 1f)", {1, 1}},
                             {"refract vec2<f32>(0.6f, -0.8f), vec2<f32>(0f, 1f), 0.5f", {0.3, -std::sqrt(0.91)}},
                             {"matrix_product " + matrix + ", vec2<f32>(1f, 10f)", {31, 42}},
                             {"matrix_product vec2<f32>(1f, 10f), " + matrix, {21, 43}},
                             {column("matrix_product " + matrix + ", " + matrix), {15, 22}},
                             {column("matrix_scale " + matrix + ", 2f"), {6, 8}},
                             {column("outer_product vec2<f32>(1f, 2f), vec2<f32>(3f, 4f)"), {4, 8}},
                             {column("transpose " + matrix), {2, 4}},
                             {column("inverse " + matrix), {1.5, -0.5}},
                             {column("neg " + matrix), {-3, -4}},
                             {"determinant " + matrix, {-2}}})};
  expectResults(programs);
}

TEST(SpirvWriterOperations, PackAndUnpack) {
  // An old lavapipe gives a wrong word for a negative constant.
  if (const std::string excuse = oldDriverExcuse(run::Executor::Vulkan); !excuse.empty()) GTEST_SKIP() << excuse;
  const Program programs[] = {programOf("packing", {{"pack_unorm4x8 vec4<f32>(1f, 0.2f, 0f, 0f)", {0x33FF}},
                                                    {"pack_snorm4x8 vec4<f32>(-1f, 1f, 0f, 0f)", {0x7F81}},
                                                    {"pack_unorm2x16 vec2<f32>(1f, 0f)", {0xFFFF}},
                                                    {"pack_snorm2x16 vec2<f32>(1f, 0f)", {0x7FFF}},
                                                    {"pack_half2x16 vec2<f32>(1f, 0f)", {0x3C00}},
                                                    {"unpack_unorm4x8 65280u", {0, 1, 0, 0}},
                                                    {"unpack_snorm4x8 129u", {-1, 0, 0, 0}},
                                                    {"unpack_unorm2x16 65535u", {1, 0}},
                                                    {"unpack_snorm2x16 32769u", {-1, 0}},
                                                    {"unpack_half2x16 1006632960u", {0, 1}}})};
  expectResults(programs);
}

/// Four lanes, of which lane i holds `%x` = i + 1, each write `%r`.
Program onFourLanes(const std::string& instructions, std::vector<uint32_t> expected) {
  return {.name = instructions,
          .text = fmt::format(R"(fn @main() {{
            %lane = builtin #lane_index
            %x = add %lane, 1u
            %high = gt %x, 2u
            {}
            %word: u32 = convert %r
            %slot = access %out, 0u, %lane
            store %slot, %word
          }})",
                              instructions),
          .expected = std::move(expected),
          .job = {.wave = 4},
          .threads = 4};
}

TEST(SpirvWriterOperations, WorkAcrossAWave) {
  const Program programs[] = {
      onFourLanes("%r = wave_elect", {1, 0, 0, 0}),
      onFourLanes("%r = wave_all %high", {0, 0, 0, 0}),
      onFourLanes("%v: vec2<bool> = construct false, %high\n%w = wave_any %v\n%r = extract %w #1", {1, 1, 1, 1}),
      onFourLanes("%r = wave_all_equal %x", {0, 0, 0, 0}),
      onFourLanes("%b = wave_ballot %high\n%r = extract %b #0", {12, 12, 12, 12}),
      onFourLanes("%b = wave_ballot %high\n%r = ballot_count %b #2", {0, 0, 0, 1}),
      onFourLanes("%b = wave_ballot %high\n%r = ballot_bit %b, %lane", {0, 0, 1, 1}),
      onFourLanes("%b = wave_ballot %high\n%l = ballot_find_lsb %b\n%m = ballot_find_msb %b\n%r = shl %l, %m",
                  {16, 16, 16, 16}),
      onFourLanes("%m = builtin #lane_mask_lt\n%r = extract %m #0", {0, 1, 3, 7}),
      onFourLanes("%one = wave_broadcast_first %x\n%r = wave_broadcast %x, %one", {2, 2, 2, 2}),
      onFourLanes("%one = wave_broadcast_first %x\n%r = quad_broadcast %x, %one", {2, 2, 2, 2}),
      onFourLanes("%from = sub 3u, %lane\n%r = wave_shuffle %x, %from", {4, 3, 2, 1}),
      onFourLanes("%r = wave_shuffle_xor %x, 1u", {2, 1, 4, 3}),
      onFourLanes("%u = wave_shuffle_up %x, 2u\n%d = wave_shuffle_down %x, 1u\n%r = select %high, %u, %d",
                  {2, 3, 1, 2}),
      onFourLanes("%r = quad_swap %x #2", {3, 4, 1, 2}),
      onFourLanes("%r = wave_reduce %x #0 #2 #0", {0, 1, 3, 6}),
      onFourLanes("%f: f32 = convert %x\n%r = wave_reduce %f #1 #1 #0", {1, 2, 6, 24}),
      onFourLanes("%r = wave_reduce %x #3 #0 #2", {2, 2, 4, 4}),
      onFourLanes("wave_barrier #1\n%r = wave_reduce %high #6 #1 #0", {0, 0, 1, 0}),
      onFourLanes("%a: array<u32, 2> = construct 7u, %x\n%s = wave_shuffle %a, 3u\n%r = extract %s #1", {4, 4, 4, 4}),
      onFourLanes("%m = wave_match %high\n%r = extract %m #0", {3, 3, 12, 12}),
      onFourLanes("%m = wave_match %high\n%r = wave_reduce %x, %m #0 #0 #0", {3, 3, 7, 7}),
      onFourLanes("%m = wave_match %high\n%r = wave_reduce %x, %m #0 #2 #0", {0, 1, 0, 3}),
      onFourLanes("%r = wave_rotate %x, 1u #0", {2, 3, 4, 1}),
      onFourLanes("%square = mul %x, %x\n%f: f32 = convert %square\n%r = derivative %f #0 #1", {3, 3, 7, 7}),
  };
  expectResults(programs, std::span(kVersions, 2));
}

}  // namespace
}  // namespace shadeport::test::writer
