#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "spirv/writer/harness.h"

namespace shadeport::test::writer {
namespace {

void expectLines(const std::string& text, const std::vector<std::string>& lines) {
  for (const VulkanVersion version : kVersions) {
    const std::string assembly = assemblyOf(text, version);
    for (const std::string& line : lines) EXPECT_THAT(assembly, testing::HasSubstr(line));
  }
}

TEST(SpirvWriterModule, KeepsNamesLinesAndHints) {
  expectLines(
      R"(struct $Data { weight: f32 }
    %data = global ptr<storage, $Data> binding 2 5 layout [0] coherent
    %unusedSwitch = spec_constant true #3
    fn @main() {
      %weight = access %data, 0u
      %old = load %weight
      %squared = mul %old, %old !precise
      %repeat = loop !dont_unroll {
        %small = lt %squared, 1f
        if %small !flatten { break %repeat }
        store %weight, %squared
      }
    }
    entry compute blur @main size 2 3 4 strict_floats)",
      {"OpString \"shader.ir\"", " 7 0\n%squared = ", "OpMemberName %Data 0 \"weight\"", "%data DescriptorSet 2",
       "%data Binding 5", "%data Coherent", "%unusedSwitch SpecId 3", "%squared NoContraction", "DontUnroll",
       " Flatten", "GLCompute %main \"blur\"", "LocalSize 2 3 4", "SignedZeroInfNanPreserve 32"});
}

TEST(SpirvWriterModule, LinksBothTessellationStages) {
  expectLines(R"(
    %points = global ptr<input, array<vec4<f32>, 3>> location 0
    %moved = global ptr<output, array<vec4<f32>, 3>> location 0
    %centre = global ptr<output, vec4<f32>> location 1 patch
    %edges = global ptr<output, array<f32, 4>> builtin tess_level_outer
    %position = global ptr<output, vec4<f32>> builtin position
    fn @hull() {
      %id = builtin #invocation_id
      %from = access %points, %id
      %point = load %from
      %to = access %moved, %id
      store %to, %point
      barrier #8
      store %centre, %point
      store %edges, array<f32, 4>(1f, 2f, 3f, 4f)
    }
    fn @domain() {
      %uvw = builtin #tess_coord
      %place: vec4<f32> = construct %uvw, 1f
      store %position, %place
    }
    entry tess_control hull @hull points 3 triangles fractional_odd cw
    entry tess_evaluation domain @domain triangles point_mode)",
              {"%points %moved %centre %edges\n", "\"domain\" %gl_TessCoord %position\n", "%hull OutputVertices 3",
               "%hull SpacingFractionalOdd", "%hull VertexOrderCw", "%domain Triangles", "%domain PointMode",
               "%centre Patch", "%edges Patch", "%centre Location 1", "OpControlBarrier %uint_2 %uint_4 %uint_0"});
}

}  // namespace
}  // namespace shadeport::test::writer
