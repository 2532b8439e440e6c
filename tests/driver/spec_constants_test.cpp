#include <gmock/gmock.h>

#include "shadeport/shadeport.h"
#include "support/execution.h"

namespace shadeport::test {
namespace {

using testing::HasSubstr;
using testing::Not;

Result translate(Target target, const std::string& rest, std::map<uint32_t, std::string> given = {}) {
  const std::string text =
      "#version 450\nlayout(constant_id = 3) const uint count = 2;\n"
      "layout(binding = 0) buffer Data { uint data[]; };\n" +
      rest;
  return compile({"a.comp", text}, {.targets = {target}, .specConstants = std::move(given)});
}

const SpecConstant& constantOf(const Result& result) {
  return result.outputs.at(0).reflections.at(0).specConstants.at(0);
}

TEST(SpecConstants, HaveAMacroUnlessFixed) {
  const std::string plain = "void main() { data[0] = count; }";
  const std::string layout =
      "layout(binding = 1) buffer Sized { uint first[count]; uint after; };\nvoid main() { data[0] = after; }";
  for (const Target target : {Target::Hlsl, Target::Msl, Target::Cuda}) {
    SCOPED_TRACE(toString(target));
    EXPECT_EQ(constantOf(translate(target, plain)).macro, "SPEC_CONSTANT_3");
    const Result given = translate(target, plain, {{3, "9"}});
    EXPECT_EQ(constantOf(given).macro, "");
    EXPECT_THAT(given.outputs[0].code, Not(HasSubstr("SPEC_CONSTANT")));
    const Result shaping = translate(target, layout);
    EXPECT_EQ(constantOf(shaping).macro, "");
    EXPECT_THAT(shaping.outputs[0].code, HasSubstr("#ifdef SPEC_CONSTANT_3\n#error"));
  }
}

TEST(SpecConstants, AreFixedWhereOtherValuesWouldBreakTheHost) {
  const Result wide = translate(Target::Msl, "void main() { if (count > 2) data[0] = uint(double(data[1]) / 3); }");
  const Result sized = translate(Target::Cuda, "void main() { data[0] = count > 2 ? data.length() : 1; }");
  for (const Result* result : {&wide, &sized}) {
    EXPECT_EQ(constantOf(*result).macro, "");
    EXPECT_EQ(result->diagnostics.at(0).rule, "fixed-constants");
    EXPECT_EQ(result->outputs[0].reflections[0].parameters.size(), 1U);
  }
}

// Each expression would not compile, or would overflow, if it were printed as it stands.
const char* const kAwkward = R"(#version 450
#extension GL_EXT_shader_explicit_arithmetic_types_int16 : require
layout(local_size_x_id = 0) in;
layout(constant_id = 0) const uint threads = 4;
layout(constant_id = 1) const uint divisor = 0;
layout(constant_id = 2) const int large = 2000000000;
layout(constant_id = 3) const uint16_t narrow = 65535us;
const uint share = 12 / divisor;
const int doubled = large * 2;
const uint16_t squared = narrow * narrow;
const uvec2 pair = uvec2(threads, 7);
layout(binding = 0) buffer Data { uint data[]; };
shared uint tile[threads * 2];
void main() {
  uint mine[threads];
  for (uint i = 0; i < threads; ++i) mine[i] = i + gl_LocalInvocationID.x;
  tile[gl_LocalInvocationID.x * 2] = mine[threads - 1];
  barrier();
  if (gl_LocalInvocationID.x != 0) return;
  data[0] = tile[(gl_WorkGroupSize.x - 1) * 2];
  data[1] = divisor == 0 ? 99 : share;
  data[2] = uint(doubled);
  data[3] = uint(squared);
  data[4] = pair.x * 10 + pair.y;
})";

class SpecConstantsOn : public testing::TestWithParam<run::Executor> {};

TEST_P(SpecConstantsOn, ComputeWithDefaultsAndWithOverrides) {
  Check defaults{jobFromText("a.comp", kAwkward)};
  Check overridden = defaults;
  // The group's own default is 1, whatever the other constant with its id says.
  defaults.writes(0, Expected(Words{3, 99, 4000000000, 1, 47}));
  overridden.job.specOverrides = {{0, "9"}, {1, "5"}, {2, "-3"}, {3, "300"}};
  overridden.writes(0, Expected(Words{16, 2, uint32_t{0} - 6, 90000 % 65536, 97}));
  expectPasses(GetParam(), withAndWithoutOptimizer(std::array{defaults, overridden}));
}

INSTANTIATE_TEST_SUITE_P(, SpecConstantsOn, testing::ValuesIn(kExecutors),
                         [](const auto& each) { return identifierOf(each.param); });

}  // namespace
}  // namespace shadeport::test
