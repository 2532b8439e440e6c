#include "spirv/reader.h"

#include <fmt/format.h>
#include <gtest/gtest.h>

#include <sstream>

#include "ir/text.h"
#include "ir/validate.h"
#include "spirv/tools.h"
#include "support/execution.h"
#include "support/files.h"

namespace shadeport::test {
namespace {

std::string glsl(const std::string& extensions, const std::string& code) {
  std::string text = "#version 460\n";
  std::istringstream names(extensions);
  for (std::string name; names >> name;) text += fmt::format("#extension GL_{} : require\n", name);
  return text + code;
}

Check writing(const std::string& name, const std::string& extensions, const std::string& code, const Words& expected) {
  const std::string put =
      "layout(binding = 0) buffer Out { uint o[]; }; uint at = 0; void put(uint v) { o[at++] = v; }\n";
  return Check{jobFromText(name + ".comp", glsl(extensions, put + code))}.writes(0, Expected(expected));
}

Check variablePointers() {
  const Words a = {100, 10, 11, 12, 13, 14, 15, 16};
  const Words b = {200, 20, 21, 22, 23, 24, 25, 26};
  Words expected = {kUntouched};
  for (uint32_t id = 0; id < 4; ++id) {
    const Words& block = id % 2 == 1 ? a : b;
    const uint32_t first = block[1 + id];
    expected.insert(expected.end(), {first, first + 2, 3 * first + 3, id < 2 ? block[0] : first + 3, id == 1 ? 1U : 0U,
                                     3, id < 2 ? 1U : 0U, id % 2 == 1 ? 3 * (3 + id) : 4 * 3});
  }
  return Check{jobFromFile("tests/spirv/variable_pointers.spvasm", {a, b})}.writes(2, Expected(expected));
}

Check addresses() {
  Check check = writing(
      "addresses", "EXT_buffer_reference2 EXT_buffer_reference_uvec2 EXT_shader_explicit_arithmetic_types_int64", R"(
      layout(buffer_reference) buffer Node;
      layout(buffer_reference, buffer_reference_align = 8) buffer Node { Node next; uint value; uint count; };
      layout(buffer_reference, buffer_reference_align = 4) buffer Word { uint value; };
      layout(push_constant) uniform Push { Node first; };
      uint valueOf(Node node) { return node.value; }
      void main() {
        Node node = first;
        do { put(valueOf(node)); node = node.next; } while (uint64_t(node) != uint64_t(first));
        put(first.next.count);
        first.next.count += 5;
        put(first.next.count);
        Word word = Word(uvec2(first));
        put((word + 6).value);
        put((o[0] == 7 ? word + 3 : word).value);
        put(uint(uint64_t(first.next) - uint64_t(first)));
      })",
      {7, 9, 8, 30, 35, 8, 10, 32});
  constexpr run::Binding kNodes = {0, 5};
  check.job.buffers[kNodes] = toBytes({0, 0, 7, 10, 0, 0, 8, 20, 0, 0, 9, 30});
  check.job.pushConstants.resize(8);
  check.job.addresses = {
      {std::nullopt, 0, kNodes, 0}, {kNodes, 0, kNodes, 32}, {kNodes, 32, kNodes, 16}, {kNodes, 16, kNodes, 0}};
  return check;
}

Check specialized(bool isOverridden) {
  const Words expected = isOverridden ? Words{15, 2, 6, 3, 11, 20} : Words{6, 1, 3, 0, 2, 1};
  Check check = writing(isOverridden ? "overridden" : "defaults", "", R"(
      layout(constant_id = 0) const int n = 2;
      layout(constant_id = 1) const uint divisor = 0;
      layout(constant_id = 2) const bool flag = false;
      const ivec3 v = ivec3(n, n + 1, 7);
      const ivec2 w = v.yx * ivec2(1, 3);
      const int modulo = (n - 15) % 7 + (flag ? -2 : 0);
      const uint quotient = 40 / divisor;
      shared uint tile[n * 2 + 1];
      void main() {
        put(w.y); put(modulo); put(w.x);
        put(uint(flag) * 3);
        tile[n * 2] = flag ? tile.length() : n;
        put(tile[n * 2]);
        put(divisor == 0 ? 1 : quotient);
      })",
                        expected);
  if (isOverridden) check.job.specOverrides = {{0, "5"}, {1, "2"}, {2, "true"}};
  return check;
}

Check derivatives(const std::string& grouping) {
  // In runs of four, the second and third thread are the neighbours along x and y.
  const bool isTiled = grouping == "quads";
  Words expected;
  for (uint32_t i = 0; i < 16; ++i) {
    const uint32_t down = isTiled ? 4 : 2;
    const uint32_t corner = i & ~(1 | down);
    const auto step = [](uint32_t from, uint32_t by) { return (from + by) * (from + by) - from * from; };
    expected.insert(expected.end(), {step(i & ~1U, 1), step(i & ~down, down), step(corner, 1)});
  }
  Check check = writing(grouping, "NV_compute_shader_derivatives",
                        fmt::format(R"(
      layout(local_size_x = 4, local_size_y = 4, derivative_group_{}NV) in;
      void main() {{
        at = gl_LocalInvocationIndex * 3;
        float v = gl_LocalInvocationIndex * gl_LocalInvocationIndex;
        put(uint(dFdxFine(v))); put(uint(dFdyFine(v))); put(uint(dFdxCoarse(v)));
      }})",
                                    grouping),
                        expected);
  return check;
}

Check amdFunctions() {
  return writing("amd", "AMD_shader_trinary_minmax AMD_gcn_shader", R"(
      void face(vec3 v) { put(uint(cubeFaceIndexAMD(v))); put(uint(dot(cubeFaceCoordAMD(v), vec2(800, 8)))); }
      void main() {
        int z = int(o[0] & 2);
        put(min3(z + 3, -2, 7)); put(max3(uint(z), 9u, 4u)); put(mid3(z + 5, 9, -1)); put(uint(mid3(z + 8.0, 2.0, 3.0)));
        face(vec3(4, 1, 2)); face(vec3(-4, 1, 2)); face(vec3(1, 4, 2)); face(vec3(1, -4, 2));
        face(vec3(1, 2, 4)); face(vec3(1, 2, -4));
      })",
                 {static_cast<uint32_t>(-2), 9, 5, 3, 0, 203, 1, 603, 2, 506, 3, 502, 4, 502, 5, 302});
}

Check amdLanes() {
  return writing("lanes", "AMD_shader_ballot ARB_gpu_shader_int64", R"(
      layout(local_size_x = 4) in;
      void main() {
        uint id = gl_LocalInvocationIndex;
        if (id == 3) return;
        at = id * 4;
        put(swizzleInvocationsAMD(id + 10, uvec4(2, 3, 0, 0))); put(swizzleInvocationsMaskedAMD(id + 10, uvec3(1, 2, 3)));
        put(writeInvocationAMD(id, 7u, 1)); put(mbcntAMD(5ul) + 10 * addInvocationsNonUniformAMD(id));
      })",
                 {12, 11, 0, 30, 0, 10, 7, 31, 10, 11, 2, 31});
}

Check intelFunctions() {
  constexpr uint32_t kLeast = 0x80000000;
  struct Row {
    const char* name;
    Words operands;
    uint32_t result;
  };
  const Row rows[] = {{"UCountLeadingZeros", {5}, 29},
                      {"UCountLeadingZeros", {0}, 32},
                      {"UCountTrailingZeros", {8}, 3},
                      {"UCountTrailingZeros", {0}, 32},
                      {"AbsISub", {~2U, 4}, 7},
                      {"AbsUSub", {4, ~2U}, ~6U},
                      {"IAddSat", {kLeast - 2, 5}, kLeast - 1},
                      {"IAddSat", {kLeast, ~0U}, kLeast},
                      {"IAddSat", {3, ~4U}, ~1U},
                      {"UAddSat", {~1U, 5}, ~0U},
                      {"ISubSat", {0, kLeast}, kLeast - 1},
                      {"ISubSat", {kLeast, 1}, kLeast},
                      {"USubSat", {3, 5}, 0},
                      {"IAverage", {~2U, 0}, ~1U},
                      {"UAverage", {~0U, ~1U}, ~1U},
                      {"IAverageRounded", {~2U, 0}, ~0U},
                      {"UAverageRounded", {~0U, ~1U}, ~0U},
                      {"IMul32x16", {3, 0x1FFFF}, ~2U},
                      {"UMul32x16", {3, 0x10002}, 6}};
  std::string declarations;
  std::string code = "%main = OpFunction %void None %procedure %entry = OpLabel\n";
  Words input;
  Words expected;
  for (const Row& row : rows) {
    std::string operands;
    for (const uint32_t operand : row.operands) {
      declarations += fmt::format("%k{0} = OpConstant %uint {0}\n", input.size());
      code += fmt::format("%x{0} = OpFunctionCall %uint %in %k{0}\n", input.size());
      operands += fmt::format(" %x{}", input.size());
      input.push_back(operand);
    }
    code += fmt::format("%r{0} = Op{1}INTEL %uint{2} %p{0} = OpFunctionCall %void %put %r{0}\n", expected.size(),
                        row.name, operands);
    expected.push_back(row.result);
  }
  std::string text = contentsOf(sourcePath("tests/execution/frame.spvasm")) + code + "OpReturn OpFunctionEnd\n";
  text.insert(text.find("; [declarations]"), declarations);
  text.insert(text.find("%glsl ="),
              "OpCapability IntegerFunctions2INTEL OpExtension \"SPV_INTEL_shader_integer_functions2\"\n");
  return Check{jobFromText("intel.spvasm", text, {input})}.writes(1, Expected(expected));
}

class ReadCode : public testing::TestWithParam<run::Executor> {};

TEST_P(ReadCode, ComputesWhatTheModuleSays) {
  std::vector<Check> checks = {variablePointers(), addresses(), specialized(false), specialized(true)};
  // Lavapipe has no vendor's functions, and which of its threads pair up is not ours to test.
  if (GetParam() != run::Executor::Vulkan) checks.insert(checks.end(), {amdFunctions(), amdLanes(), intelFunctions()});
  if (GetParam() > run::Executor::Hlsl) checks.insert(checks.end(), {derivatives("quads"), derivatives("linear")});
  for (Check& check : checks) check.unavailable = oldDriverExcuse(GetParam());
  expectPasses(GetParam(), withAndWithoutOptimizer(checks));
}

INSTANTIATE_TEST_SUITE_P(, ReadCode, testing::ValuesIn(kExecutors),
                         [](const auto& info) { return identifierOf(info.param); });

/// The text form of what the reader gives, which must read back.
std::string readText(const std::string& path, const std::string& text) {
  const Result result = compile({path, text}, {});
  if (!result.ok()) return toText(result.diagnostics.at(0));
  SourceFiles files;
  const spirv::Words words = spirv::fromBytes(result.outputs[0].code);
  const spirv::Binary binary(words, files);
  const spirv::EntryPointDeclaration& entry = binary.entryPoints().at(0);
  const auto module = spirv::read(binary, entry, spirv::interfaceOf(binary, entry), {.keep = true});
  ir::validate(*module);
  std::string printed = ir::toText(*module);
  EXPECT_EQ(ir::toText(*ir::parseText(printed)), printed);
  return printed;
}

struct Form {
  std::string path;
  std::string text;
  std::vector<std::string> parts;
  std::vector<std::string> absent;
};

TEST(Reader, GivesEachDeclarationItsForm) {
  const std::string out = "layout(binding = 0) buffer Out { float o[]; };\n";
  const Form forms[] = {
      {"a.tesc",
       glsl("", R"(layout(vertices = 3) out;
           layout(location = 2) in Point { mat2 m; dvec4 d; float unused; float z; } p[];
           in Other { layout(location = 9, component = 1) float y; } other[];
           layout(location = 0) patch out float level;
           void main() { gl_out[gl_InvocationID].gl_Position = vec4(p[1].m); barrier(); level = gl_PatchVerticesIn; })"),
       {"%p_m = global ptr<input, array<mat2<vec2<f32>>, 32>> location 2\n", "32>> location 4\n",
        "location 9 component 1\n", "%p_z = global ptr<input, array<f32, 32>> location 7\n", "location 0 patch\n",
        "ptr<output, array<vec4<f32>, 3>> builtin position\n", "barrier #8", "#patch_vertices", " points 3"},
       {"point_size"}},
      {"a.tese",
       glsl("", R"(layout(isolines, fractional_odd_spacing, cw, point_mode) in;
           layout(location = 1) flat out int id;
           void main() { id = gl_PrimitiveID; gl_ClipDistance[1] = gl_TessCoord.y * gl_TessLevelOuter[1]; })"),
       {"location 1 flat\n", "array<f32, 2>> builtin clip_distance\n", "builtin tess_level_outer patch\n",
        "isolines fractional_odd cw point_mode"}},
      {"depth.comp",
       glsl("EXT_nonuniform_qualifier", out + R"(
           layout(binding = 1) uniform texture2D shadow; layout(binding = 2) uniform texture2D colour;
           layout(binding = 3) uniform texture2D all[]; layout(binding = 4) uniform sampler s;
           float compare(texture2D t) { return textureLod(sampler2DShadow(t, s), vec3(0.5), 0); }
           float plain(texture2D t) { return textureLod(sampler2D(t, s), vec2(0.5), 0).x; }
           void main() { o[0] = compare(shadow) + plain(shadow) + plain(colour) + compare(all[1]) +
                                plain(all[nonuniformEXT(int(o[1]))]); })"),
       {"%shadow = global ptr<handle, image<f32, 2d, depth>>", "%colour = global ptr<handle, image<f32, 2d>>",
        "array<image<f32, 2d>, 0>> binding 0 3", "array<image<f32, 2d, depth>, 0>> binding 0 3", "!non_uniform",
        "fn @plain"}},
      {"constants.comp",
       glsl("", R"(layout(local_size_x_id = 0) in;
           layout(constant_id = 1) const int inBuffer = 3; layout(constant_id = 2) const int inTile = 4;
           layout(binding = 0) buffer Out { float head[inBuffer + 1]; float o[]; };
           shared float tile[inTile];
           void main() { tile[inBuffer] = 1; o[0] = tile[3]; })"),
       {"%inTile = spec_constant 4i #2", "array<f32, %inTile>", "head: array<f32, 4>", "size %"},
       {"%inBuffer"}},
      {"model.comp",
       glsl("KHR_memory_scope_semantics", "#pragma use_vulkan_memory_model\n" + out + R"(
           layout(binding = 1) devicecoherent buffer Flag { float flag; };
           layout(binding = 2, r32f) volatile uniform image2D image;
           void main() { o[0] = flag + imageLoad(image, ivec2(0)).x; })"),
       {"binding 0 0 layout [0 stride 4]\n", "binding 0 1 layout [0] coherent\n", "binding 0 2 coherent volatile\n",
        "!coherent"}},
      {"alignment.comp",
       glsl("EXT_buffer_reference", R"(
           layout(buffer_reference, buffer_reference_align = 16) buffer Wide { vec4 v; float f; };
           layout(buffer_reference, buffer_reference_align = 4) readonly buffer Narrow { float g[]; };
           layout(push_constant) uniform Push { Wide wide; Narrow narrow; };
           void main() { wide.v.y = narrow.g[4]; wide.f = 1; })"),
       {"#16 layout [0, 16]\n", "#4 layout [0 stride 4] readonly\n"},
       {"#4 layout [0, 16]"}},
      {"extensions.comp",
       glsl("EXT_debug_printf ARB_shader_clock EXT_shader_atomic_float", out + R"(
           void main() { debugPrintfEXT("a %f", atomicAdd(o[0], 1)); debugPrintfEXT("b %v2u", clock2x32ARB()); })"),
       {"atomic_add", "read_clock #0", " #1\n"}},
      {"rays.comp",
       glsl("EXT_ray_query",
            "layout(binding = 0) uniform accelerationStructureEXT scene;\n"
            "void main() { rayQueryEXT q; rayQueryInitializeEXT(q, scene, 0, 0, vec3(0), 0, vec3(1), 1); }"),
       {"rays.comp:4:", "ray tracing"}},
  };
  for (const Form& form : forms) {
    const std::string text = readText(form.path, form.text);
    for (const std::string& part : form.parts) EXPECT_NE(text.find(part), text.npos) << part << "\n" << text;
    for (const std::string& part : form.absent) EXPECT_EQ(text.find(part), text.npos) << part << "\n" << text;
  }
}

TEST(Reader, RoundsAConversionTowardsZeroWhereItIsAsked) {
  constexpr const char* kModule = R"(
      OpCapability Shader OpCapability StorageBuffer16BitAccess
      OpMemoryModel Logical GLSL450
      OpEntryPoint GLCompute %main "main" %index
      OpExecutionMode %main LocalSize 4 1 1
      OpDecorate %index BuiltIn LocalInvocationIndex
      OpDecorate %floats ArrayStride 4 OpDecorate %halves ArrayStride 2 OpDecorate %block Block
      OpMemberDecorate %block 0 Offset 0 OpMemberDecorate %block 1 Offset 16
      OpDecorate %data DescriptorSet 0 OpDecorate %data Binding 0
      OpDecorate %narrow FPRoundingMode RTZ
      %void = OpTypeVoid %uint = OpTypeInt 32 0 %float = OpTypeFloat 32 %half = OpTypeFloat 16
      %u0 = OpConstant %uint 0 %u1 = OpConstant %uint 1 %u4 = OpConstant %uint 4
      %floats = OpTypeArray %float %u4 %halves = OpTypeArray %half %u4 %block = OpTypeStruct %floats %halves
      %to_block = OpTypePointer StorageBuffer %block %to_float = OpTypePointer StorageBuffer %float
      %to_half = OpTypePointer StorageBuffer %half %to_input = OpTypePointer Input %uint
      %data = OpVariable %to_block StorageBuffer %index = OpVariable %to_input Input
      %procedure = OpTypeFunction %void
      %main = OpFunction %void None %procedure %entry = OpLabel
      %id = OpLoad %uint %index %from = OpAccessChain %to_float %data %u0 %id %wide = OpLoad %float %from
      %narrow = OpFConvert %half %wide %to = OpAccessChain %to_half %data %u1 %id OpStore %to %narrow
      OpReturn OpFunctionEnd)";
  // Three quarters and a quarter of a step past a half, one past the largest, and one below the smallest.
  const Words floats = bitsOf(std::vector{1 + 0x3p-12F, -1 - 0x1p-12F, 1e6F, -1e-12F});
  Words before = floats;
  before.resize(6);
  Words after = floats;
  after.insert(after.end(), {0xBC003C00, 0x80007BFF});
  expectPasses(run::Executor::CudaSim,
               std::array{Check{jobFromText("a.spvasm", kModule, {before}), {{0, Expected(after)}}}});
}

}  // namespace
}  // namespace shadeport::test
