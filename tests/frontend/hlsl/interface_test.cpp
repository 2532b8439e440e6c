// What a host sees of an HLSL shader: entry points, attributes, bindings, layouts and stage variables.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include "frontend/hlsl/compile_text.h"

namespace shadeport::test {
namespace {

using testing::HasSubstr;
using testing::Not;

std::string entriesOf(const Result& result) {
  std::string names;
  for (const Reflection& reflection : result.outputs.at(0).reflections) names += reflection.entry + " ";
  return names;
}

std::string bindingsOf(const Result& result) {
  if (!result.ok()) return messagesOf(result);
  std::string text;
  for (const Resource& resource : result.outputs[0].reflections[0].resources) {
    text += fmt::format("{}={}.{} ", resource.name, resource.set, resource.binding);
  }
  return text;
}

std::string codeOf(const std::string& source) {
  const Result result = compileHlslText(source);
  return result.ok() ? result.outputs[0].code : messagesOf(result);
}

TEST(HlslEntryPoints, AreFoundByTheirAttributes) {
  const std::string one =
      "void helper() {}\n[numthreads(1, 1, 1)] void first() {}\n[shader(\"pixel\")] void pixel() {}\n";
  const std::string two = one + "[numthreads(2, 1, 1)] void second() {}\n";
  EXPECT_EQ(entriesOf(compileHlslText(one)), "first ");
  EXPECT_THAT(messagesOf(compileHlslText(two)), HasSubstr("there are 2 entry points (first, second); choose with -e"));
  EXPECT_EQ(entriesOf(compileHlslText(two, {.entries = {"second"}})), "second ");
  EXPECT_EQ(entriesOf(compileHlslText(two, {.entries = {"first", "second"}})), "first second ");
  EXPECT_EQ(entriesOf(compileHlslText(two, {.allEntries = true})), "first second ");
  EXPECT_THAT(messagesOf(compileHlslText(two, {.entries = {"secnd"}})), HasSubstr("did you mean 'second'?"));
  EXPECT_THAT(messagesOf(compileHlslText(two, {.entries = {"pixel"}})), HasSubstr("'pixel' is a pixel shader"));
  EXPECT_THAT(messagesOf(compileHlslText(two, {.entries = {"helper"}})), HasSubstr("'helper' needs [numthreads]"));
  EXPECT_THAT(messagesOf(compileHlslText("")), HasSubstr("no entry point"));
}

TEST(HlslEntryPoints, AttributesTakeConstantExpressionsAndAppearInReflection) {
  const Result result = compileHlslText(
      "static const uint2 kTile = uint2(4, 2); enum { kDepth = 3 };\n"
      "[NumThreads(kTile.x * 2, max(kTile.y, 1), kDepth)] [wavesize(32)] [RootSignature(\"UAV(u0)\" \", CBV(b0)\")] "
      "void main() {}");
  ASSERT_EQ(messagesOf(result), "");
  const Reflection& reflection = result.outputs[0].reflections[0];
  EXPECT_EQ(reflection.workgroupSize, (std::array<uint32_t, 3>{8, 2, 3}));
  EXPECT_EQ(reflection.attributes, (Attributes{{"numthreads", {int64_t{8}, int64_t{2}, int64_t{3}}},
                                               {"rootsignature", {"UAV(u0), CBV(b0)"}},
                                               {"wavesize", {int64_t{32}}}}));
}

constexpr const char* kCopy = "[numthreads(1, 1, 1)] void main() { b[0] = a[0]; }";

TEST(HlslBindings, ComeFromAttributesThenRegistersThenFreeNumbers) {
  EXPECT_EQ(bindingsOf(compileHlslText("[[vk::binding(5, 2)]] Buffer<uint> a : register(t1);\n"
                                       "RWBuffer<uint> b : register(u3, space1);" +
                                       std::string(kCopy))),
            "b=1.3 a=2.5 ");
  EXPECT_EQ(
      bindingsOf(compileHlslText("Buffer<uint> unused, a; RWBuffer<uint> b : register(u1);" + std::string(kCopy))),
      "b=0.1 a=0.2 ");
  const Result counted = compileHlslText(
      "ConsumeStructuredBuffer<uint> a : register(u0); RWStructuredBuffer<uint> b : register(u1); uint scale;\n"
      "[numthreads(1, 1, 1)] void main() { b[0] = a.Consume() * scale; }");
  ASSERT_EQ(bindingsOf(counted), "a=0.0 b=0.1 a_counter=0.2 Globals=0.3 ");
  EXPECT_EQ(counted.outputs[0].reflections[0].resources[2].counterOf, "a");
}

TEST(HlslBindings, TwoResourcesNeverShareOneSilently) {
  const std::string classes = "Buffer<uint> a : register(t0); RWBuffer<uint> b : register(u0);" + std::string(kCopy);
  const Result moved = compileHlslText(classes);
  EXPECT_EQ(bindingsOf(moved), "a=0.0 b=0.1 ");
  EXPECT_THAT(messagesOf(moved),
              HasSubstr("warning: 'a' and 'b' are both at binding 0 of set 0, so 'b' moves to binding 1"));
  EXPECT_EQ(bindingsOf(compileHlslText(classes, {.hlsl = {.shifts = {{'u', 10}}}})), "a=0.0 b=0.10 ");
  EXPECT_THAT(bindingsOf(compileHlslText(classes, {.hlsl = {.shifts = {{'u', 10, 1}}}})),
              HasSubstr("move the 'u' registers with --shift"));
  EXPECT_THAT(bindingsOf(compileHlslText("RWBuffer<uint> a : register(u0), b : register(u0);" + std::string(kCopy))),
              HasSubstr("error: 'a' and 'b' are both at binding 0"));
}

TEST(HlslLayouts, FollowTheOption) {
  const std::string source =
      "struct S { float a; float3 b; float2 c[2]; float2x3 m; float d; };\n"
      "ConstantBuffer<S> constants; RWStructuredBuffer<S> items;\n"
      "[numthreads(1, 1, 1)] void main() { items[0] = constants; }";
  const auto offsets = [&](const HlslOptions& hlsl) {
    const Result result = compileHlslText(source, {.hlsl = hlsl});
    const std::vector<Resource>& resources = result.outputs.at(0).reflections[0].resources;
    std::string text;
    for (const Member& member : resources[0].members) text += fmt::format("{} ", member.offset);
    return text + fmt::format("stride {}", resources[1].members[0].arrayStrides[0]);
  };
  EXPECT_EQ(offsets({}), "0 4 16 48 88 stride 60");
  EXPECT_EQ(offsets({.rowMajorByDefault = true}), "0 4 16 48 76 stride 60");
  EXPECT_EQ(offsets({.layout = HlslLayout::Vulkan}), "0 4 16 48 96 stride 64");
  EXPECT_EQ(offsets({.layout = HlslLayout::Scalar}), "0 4 16 32 56 stride 60");
}

TEST(HlslDecorations, PreciseReachesWhatFlowsIntoIt) {
  const auto shader = [](const char* qualifier) {
    return fmt::format(
        "RWBuffer<float> b; float f(float x) {{ return x * x + 1; }}\n"
        "[numthreads(1, 1, 1)] void main() {{ float t = f(b[0]); {} float r = t; b[0] = r; }}",
        qualifier);
  };
  EXPECT_THAT(codeOf(shader("precise")), HasSubstr("NoContraction"));
  EXPECT_THAT(codeOf(shader("")), testing::AllOf(HasSubstr("OpFAdd"), Not(HasSubstr("NoContraction"))));
}

TEST(HlslDecorations, NonUniformIndicesAreMarkedEvenThroughAVariable) {
  const auto shader = [](const char* body) {
    return fmt::format("RWBuffer<uint> b[]; [numthreads(4, 1, 1)] void main(uint i : SV_GroupIndex) {{ {} }}", body);
  };
  EXPECT_THAT(codeOf(shader("b[NonUniformResourceIndex(i)][0] = 1;")), HasSubstr("NonUniform"));
  EXPECT_THAT(codeOf(shader("uint k = NonUniformResourceIndex(i); b[k][0] = 1;")), HasSubstr("NonUniform"));
  EXPECT_THAT(codeOf(shader("b[i][0] = 1;")), testing::AllOf(HasSubstr("OpImageWrite"), Not(HasSubstr("NonUniform"))));
  EXPECT_THAT(
      codeOf("void f(RWBuffer<uint> all[], uint i) { all[NonUniformResourceIndex(i)][0] = 1; }" + shader("f(b, i);")),
      testing::AllOf(HasSubstr("OpImageWrite"), HasSubstr("NonUniform")));
  EXPECT_THAT(codeOf(shader("RWByteAddressBuffer h = ResourceDescriptorHeap[i]; h.Store(0, 1);")),
              HasSubstr("%ResourceDescriptorHeap"));
}

constexpr const char* kPatchTypes = R"(
struct Point { float4 position : SV_Position; float2 uv : TEXCOORD; float3 normal : NORMAL; };
struct Patch { float edges[EDGES] : SV_TessFactor; INSIDE float3x2 extra : EXTRA; };
)";

constexpr const char* kHull = R"(
Patch constants(InputPatch<Point, 4> inputs, OutputPatch<Point, 3> outputs, uint id : SV_PrimitiveID) {
  Patch patch = (Patch)id;
  patch.edges[0] = inputs[3].uv.x + outputs[2].uv.y;
  return patch;
}
[domain(DOMAIN)] [partitioning("fractional_odd")] [outputtopology(TOPOLOGY)] [outputcontrolpoints(3)]
[patchconstantfunc("constants")] [maxtessfactor(8)]
Point main(InputPatch<Point, 4> inputs, uint id : SV_OutputControlPointID) { return inputs[id]; }
)";

constexpr const char* kDomain = R"(
[domain(DOMAIN)]
float4 main(Patch patch, float2 at : SV_DomainLocation, const OutputPatch<Point, 3> points, out float clip : SV_ClipDistance,
            out float3 color : COLOR) : SV_Position {
  clip = patch.edges[1] + patch.extra._11;
  color = points[0].normal * points[1].uv.x;
  return lerp(points[0].position, points[1].position, at.x);
}
)";

std::string tessellation(const char* stage, const char* domain, const char* topology, int edges, const char* inside) {
  return codeOf(fmt::format("#define DOMAIN \"{}\"\n#define TOPOLOGY \"{}\"\n#define EDGES {}\n#define INSIDE {}\n{}{}",
                            domain, topology, edges, inside, kPatchTypes, stage));
}

void expectHolds(const std::string& code, std::initializer_list<const char*> pieces) {
  for (const char* piece : pieces) EXPECT_THAT(code, HasSubstr(piece));
}

TEST(HlslTessellation, EachDomainSetsItsModes) {
  expectHolds(tessellation(kHull, "tri", "triangle_cw", 3, "float inside : SV_InsideTessFactor;"),
              {"TessellationControl", "Triangles", "VertexOrderCw", "SpacingFractionalOdd", "OutputVertices 3",
               "OpControlBarrier"});
  expectHolds(tessellation(kHull, "quad", "point", 4, "float inside[2] : SV_InsideTessFactor;"),
              {"Quads", "PointMode", "TessLevelInner"});
  expectHolds(tessellation(kHull, "isoline", "line", 2, ""), {"Isolines", "TessLevelOuter"});
  expectHolds(tessellation(kHull, "quad", "triangle_ccw", 3, ""),
              {"this domain takes 4 values of SV_TessFactor and 2 of"});
  expectHolds(tessellation(kHull, "isoline", "triangle_cw", 2, ""), {"cannot have the topology"});
}

TEST(HlslTessellation, HullOutputsAndDomainInputsMeet) {
  expectHolds(tessellation(kHull, "isoline", "line", 2, ""),
              {"%in_uv Location 0", "%out_extra Location 0", "%out_extra Patch", "%out_normal Location 3",
               "%out_uv Location 4"});
  expectHolds(tessellation(kDomain, "isoline", "", 2, ""),
              {"TessellationEvaluation", "%in_extra Location 0", "%in_extra Patch", "%in_normal Location 3",
               "%in_uv Location 4", "%out_color Location 0", "BuiltIn ClipDistance", "BuiltIn TessCoord",
               "%out_result BuiltIn Position"});
}

TEST(HlslSemantics, AreCheckedAgainstTheStage) {
  expectHolds(codeOf("[numthreads(1, 1, 1)] void main(uint id) {}"), {"'id' needs a semantic"});
  expectHolds(codeOf("[numthreads(1, 1, 1)] void main(uint id : SV_GroupIdx) {}"),
              {"no input with the semantic 'SV_GroupIdx'; did you mean"});
  expectHolds(codeOf("[numthreads(1, 1, 1)] void main(uint2 id : SV_GroupIndex) {}"), {"its semantic is a 'uint'"});
}

}  // namespace
}  // namespace shadeport::test
