#include <fmt/format.h>
#include <gmock/gmock.h>

#include "shadeport/shadeport.h"
#include "support/execution.h"
#include "support/text.h"

namespace shadeport::test {
namespace {

using testing::HasSubstr;

const Source kShader = {"a.comp", R"(#version 450
layout(binding = 0) readonly buffer In { uint words[]; } src;
layout(binding = 1) buffer Out { uint words[]; } dst;
layout(binding = 2) uniform Scale { uint factor; } scale;
layout(push_constant) uniform Push { uint bias; } push;
void main() { dst.words[0] = src.words[1] * scale.factor + push.bias + src.words.length(); })"};

Options moved() {
  return {.slotShifts = {{Target::Hlsl, "t", 10},
                         {Target::Hlsl, "b", 3},
                         {Target::Msl, "buffer", 2},
                         {Target::Spirv, "binding", 20}},
          .slotMappings = {{Target::Hlsl, "dst", 7, 2},
                           {Target::Msl, "0.2", 0},
                           {Target::Msl, "push", 30},
                           {Target::Spirv, "dst", 4, 1}}};
}

Output translated(Target target, Options options, const Source& source = kShader) {
  options.targets = {target};
  const Result result = compile(source, options);
  return result.ok() ? result.outputs.at(0) : Output{target, toText(result.diagnostics.at(0))};
}

template <typename List>
std::string slotsOf(const List& list) {
  return join(list, ", ", [](const auto& each) {
    return fmt::format("{} {}{}:{}", each.name, each.slot.kind, each.slot.index, each.slot.space);
  });
}

TEST(Slots, ShiftsAndMapsReachTheCodeAndTheReflection) {
  const Output hlsl = translated(Target::Hlsl, moved());
  EXPECT_EQ(slotsOf(hlsl.reflections.at(0).parameters), "src t10:0, dst u7:2, scale b5:0, push b6:0");
  EXPECT_EQ(slotsOf(hlsl.reflections[0].resources), "src t10:0, dst u7:2, scale b5:0");
  for (const char* place : {"register(t10)", "register(u7, space2)", "register(b5)", "register(b6)"})
    EXPECT_THAT(hlsl.code, HasSubstr(place));

  const Output msl = translated(Target::Msl, moved());
  EXPECT_EQ(slotsOf(msl.reflections.at(0).resources), "src buffer2:0, dst buffer3:0, scale buffer0:0");
  for (const char* place : {"scale [[buffer(0)]]", "push [[buffer(30)]]", "_size [[buffer(6)]]"})
    EXPECT_THAT(msl.code, HasSubstr(place));

  EXPECT_EQ(translated(Target::Cuda, moved()).code, translated(Target::Cuda, {}).code);
}

TEST(Slots, SpirvIsRedecorated) {
  const Output output = translated(Target::Spirv, moved());
  const Output reread = translated(Target::Spirv, {}, {"a.spv", output.code});
  for (const Output* each : {&output, &reread}) {
    EXPECT_EQ(slotsOf(each->reflections.at(0).resources), "src binding20:0, scale binding22:0, dst binding4:1");
    EXPECT_EQ(each->reflections[0].resources[2].set, 1U);
  }
}

TEST(Slots, ClashesAreRefused) {
  EXPECT_THAT(translated(Target::Msl, {.slotMappings = {{Target::Msl, "dst", 0}}}).code,
              HasSubstr("'dst' and 'src' both at buffer 0"));
  EXPECT_THAT(translated(Target::Spirv, {.slotMappings = {{Target::Spirv, "0.0", 2}}}).code,
              HasSubstr("'src' and 'scale'"));
  EXPECT_THAT(translated(Target::Cuda, {.slotMappings = {{Target::Cuda, "dst", 0}}}).code,
              HasSubstr("in the order of"));
  EXPECT_THAT(translated(Target::Msl, {.slotShifts = {{Target::Msl, "buffer", 29}}}).code, HasSubstr("error"));
  EXPECT_THAT(translated(Target::Hlsl, {.slotShifts = {{Target::Hlsl, "u", UINT32_MAX}}}).code,
              HasSubstr("past the last slot"));
  const Source arrays = {"a.comp", R"(#version 450
layout(binding = 0, r32ui) uniform uimage2D images[4];
layout(binding = 8) buffer Out { uint word; } dst;
void main() { dst.word = imageLoad(images[dst.word], ivec2(0)).x; })"};
  EXPECT_THAT(translated(Target::Hlsl, {.slotMappings = {{Target::Hlsl, "dst", 3}}}, arrays).code,
              HasSubstr("both at u 3"));
}

TEST(Slots, MovedMetalIndicesComputeTheSame) {
  Check check{jobFromText(kShader.path, *kShader.content, {{5, 6, 7}, {0}, {3, 0, 0, 0}})};
  check.job.options.slotShifts = moved().slotShifts;
  check.job.options.slotMappings = moved().slotMappings;
  check.job.pushConstants = toBytes({100});
  check.writes(1, Expected(Words{6 * 3 + 100 + 3}));
  expectPasses(run::Executor::Msl, std::array{check});
}

}  // namespace
}  // namespace shadeport::test
