#include <gtest/gtest.h>

#include <nlohmann/json.hpp>

#include "cli/json_schema.h"
#include "shadeport/shadeport.h"
#include "support/files.h"

namespace shadeport::test {
namespace {

using Json = nlohmann::json;

const Source kShader = {"a.comp", R"(#version 450
layout(local_size_x = 2, local_size_y_id = 5, local_size_z = 4) in;
layout(constant_id = 1) const float gain = 2.5;
struct Item { vec3 position; uint tag; };
layout(set = 1, binding = 0) writeonly buffer Out { float values[]; } dst;
layout(binding = 3) readonly buffer In { uint count; Item items[]; } src;
layout(binding = 1) uniform Settings { float weights[2][3]; layout(row_major) mat2x3 turn; } settings;
layout(binding = 2) buffer Unused { uint never; } unused;
layout(push_constant) uniform Push { uint first; vec2 scale; } push;
shared float tile[8];
void main() {
  tile[gl_LocalInvocationIndex % 8] = src.items[src.items.length() - 1].position.x * gain;
  barrier();
  dst.values[push.first + gl_NumWorkGroups.x] = tile[1] * settings.turn[1].y;
})"};

Json reflect(Target target, Options options = {}, const Source& source = kShader) {
  options.targets = {target};
  const Result result = compile(source, options);
  if (!result.ok()) throw std::runtime_error(toText(result.diagnostics.at(0)));
  return Json::parse(toJson(result.outputs[0].reflections));
}

/// Keys may be added, so only those that are expected are compared.
bool includes(const Json& actual, const Json& expected) {
  if (!expected.is_structured()) return actual == expected;
  if (actual.type() != expected.type() || (expected.is_array() && actual.size() != expected.size())) return false;
  for (size_t i = 0; expected.is_array() && i < expected.size(); ++i) {
    if (!includes(actual[i], expected[i])) return false;
  }
  for (auto item = expected.begin(); expected.is_object() && item != expected.end(); ++item) {
    if (!actual.contains(item.key()) || !includes(actual[item.key()], *item)) return false;
  }
  return true;
}

void expectIncludes(const Json& actual, const char* expected) {
  EXPECT_TRUE(includes(actual, Json::parse(expected))) << actual.dump() << "\nshould include\n" << expected;
}

TEST(Reflection, TheInterfaceIsTheSameOnEveryTarget) {
  for (const Target target : {Target::Spirv, Target::Hlsl, Target::Msl, Target::Cuda}) {
    const Json json = reflect(target, {.specConstants = {{5, "3"}}});
    EXPECT_EQ(json["target"], std::string(toString(target)));
    expectIncludes(json, R"({
      "schema": 1, "stage": "compute", "entry": "main", "workgroup_size": [2, 3, 4], "state": {"tg_size": [2, 3, 4]},
      "attributes": {"numthreads": [2, 3, 4]}, "shared_memory_bytes": 32, "wave_operations": false,
      "resources": [
        {"name": "settings", "kind": "uniform_buffer", "set": 0, "binding": 1, "access": "read", "size": 136,
         "members": [
           {"name": "weights", "type": "float", "offset": 0, "array_sizes": [2, 3], "array_strides": [48, 16]},
           {"name": "turn", "type": "float2x3", "offset": 96, "matrix_stride": 16, "row_major": true}]},
        {"name": "unused", "binding": 2, "access": "read_write"},
        {"name": "src", "kind": "storage_buffer", "binding": 3, "access": "read", "size": 16,
         "members": [
           {"name": "count", "offset": 0, "size": 4},
           {"name": "items", "type": "Item", "offset": 16, "array_sizes": [0], "array_strides": [16],
            "members": [{"type": "float3", "offset": 0}, {"name": "tag", "offset": 12}]}]},
        {"name": "dst", "set": 1, "binding": 0, "access": "write"}],
      "push_constants": {"name": "push", "size": 16, "members": [{"offset": 0}, {"name": "scale", "offset": 8}]}})");
  }
}

TEST(Reflection, ParametersAreBuffersThenPushConstantsThenExtras) {
  const char* const inOrder = R"([
      {"kind": "buffer", "set": 0, "binding": 1, "slot": {"index": 0}},
      {"kind": "buffer", "set": 0, "binding": 2, "slot": {"index": 1}},
      {"kind": "buffer", "set": 0, "binding": 3, "slot": {"index": 2}},
      {"kind": "buffer", "set": 1, "binding": 0, "slot": {"index": 3}},
      {"kind": "push_constants", "size": 16, "slot": {"index": 4}},
      {"kind": "buffer_size", "set": 0, "binding": 3, "size": 4, "slot": {"index": 5}}])";
  for (const Target target : {Target::Msl, Target::Cuda}) {
    const Json json = reflect(target);
    expectIncludes(json["parameters"], inOrder);
    EXPECT_EQ(json["function"], "main_kernel");
    EXPECT_EQ(json["resources"][3]["slot"], json["parameters"][3]["slot"]);
  }
  expectIncludes(reflect(Target::Hlsl), R"({"function": "main", "parameters": [
      {"kind": "buffer", "slot": {"kind": "b", "index": 1, "space": 0}},
      {"kind": "buffer", "slot": {"kind": "u", "index": 2, "space": 0}},
      {"kind": "buffer", "slot": {"kind": "t", "index": 3, "space": 0}},
      {"kind": "buffer", "slot": {"kind": "u", "index": 0, "space": 1}},
      {"kind": "push_constants", "slot": {"kind": "b"}},
      {"kind": "group_count", "size": 12, "slot": {"kind": "b"}}]})");
  expectIncludes(reflect(Target::Spirv), R"({"function": "main", "parameters": []})");
}

TEST(Reflection, PushConstantsByValueTakeTheirStructsSize) {
  const Source source = {"b.comp", R"(#version 450
layout(binding = 0) buffer A { vec4 a[]; };
layout(push_constant) uniform Push { vec4 colour; uint n; };
void main() { a[n] = colour; })"};
  for (const Target target : {Target::Msl, Target::Cuda})
    expectIncludes(reflect(target, {}, source),
                   R"({"push_constants": {"size": 20}, "parameters": [{}, {"size": 32}]})");
}

TEST(Reflection, TheOptimiserKeepsTheInterface) {
  const Source deadUses = {"b.comp", R"(#version 450
layout(binding = 0) buffer A { uint a[]; };
layout(binding = 1) buffer B { uint b[]; };
layout(push_constant) uniform Push { uint n; };
bool never() { return false; }
void main() { a[0] = 1; if (never()) b[n] = b.length() + gl_NumWorkGroups.x; })"};
  for (const Source& source : {kShader, deadUses}) {
    for (const Target target : {Target::Hlsl, Target::Msl, Target::Cuda}) {
      Json plain = reflect(target, {}, source);
      Json optimised = reflect(target, {.optimize = true}, source);
      // The extras come last, and go when the code that asks for them goes.
      for (Json* json : {&plain, &optimised}) {
        Json& list = (*json)["parameters"];
        const bool usesNone = source.path == deadUses.path;
        while (usesNone && list.back()["kind"] != "buffer" && list.back()["kind"] != "push_constants")
          list.erase(list.size() - 1);
      }
      for (const char* key : {"parameters", "resources", "push_constants"})
        EXPECT_EQ(plain[key], optimised[key]) << source.path << " " << toString(target) << " " << key;
    }
  }
}

TEST(Reflection, TheKernelTakesPushConstantsThatNothingUses) {
  const Source source = {"b.comp", R"(#version 450
layout(binding = 0) buffer A { uint a[]; };
layout(push_constant) uniform Push { uint n; } push;
void main() { a[0] = a.length(); })"};
  for (const bool optimize : {false, true}) {
    const std::string code = compile(source, {.targets = {Target::Cuda}, .optimize = optimize}).outputs.at(0).code;
    EXPECT_NE(code.find(" push, uint a_size)"), std::string::npos) << code;
  }
}

TEST(Reflection, HlslHasDirect3DLayoutsAndAnObjectForEachEntry) {
  const Source source = {"a.hlsl", R"(
cbuffer Settings : register(b0) { float weights[2]; float tail; };
RWStructuredBuffer<float3> points : register(u1, space2);
[numthreads(8, 1, 1)] void first() { points[0] = tail; }
[numthreads(1, 2, 1)] void second() { points[0] = WaveActiveSum(tail); })"};
  expectIncludes(reflect(Target::Spirv, {.allEntries = true}, source), R"([
      {"entry": "first", "workgroup_size": [8, 1, 1], "wave_operations": false,
       "required_features": ["scalarBlockLayout"],
       "resources": [{"members": [{"offset": 0}, {"name": "tail", "offset": 20}]},
                     {"name": "points", "set": 2, "binding": 1, "members": [{"array_strides": [12]}]}]},
      {"entry": "second", "attributes": {"numthreads": [1, 2, 1]}, "wave_operations": true}])");
}

TEST(Reflection, BitOperationsOfOtherWidthsNeedMaintenance9) {
  const auto featuresFor = [](std::string_view type) {
    const Result result = compile({"a.comp",
                                   "#version 460\n#extension GL_EXT_shader_explicit_arithmetic_types : require\n"
                                   "layout(binding = 0) buffer B { int n; " +
                                       std::string(type) + " v; }; void main() { n = int(bitCount(v).x); }"},
                                  {});
    return result.ok() ? std::optional(result.outputs[0].reflections[0].requiredFeatures) : std::nullopt;
  };
  EXPECT_EQ(featuresFor("uvec2"), std::vector<std::string>());
  const auto features = featuresFor("u64vec2");
  if (!features) GTEST_SKIP() << "this SPIRV-Tools does not know VK_KHR_maintenance9";
  EXPECT_EQ(features, std::vector<std::string>{"maintenance9"});
}

const char* const kReleased = "tests/driver/released/histogram.json";

TEST(Reflection, KeepsAllThatTheFirstReleaseGave) {
  const Source source{sourcePath("shaders/histogram.comp").string()};
  const Json released = Json::parse(contentsOf(sourcePath(kReleased)));
  size_t index = 0;
  for (const Target target : {Target::Spirv, Target::Hlsl, Target::Msl, Target::Cuda}) {
    expectIncludes(reflect(target, {}, source), released.at(index++).dump().c_str());
  }
}

/// The published schema allows keys that it does not know. Ours must all be in it.
void forbidUnknownKeys(Json& schema) {
  if (schema.is_object() && schema.contains("properties") && schema.contains("type"))
    schema["additionalProperties"] = false;
  if (schema.is_structured()) std::for_each(schema.begin(), schema.end(), forbidUnknownKeys);
}

TEST(Reflection, FollowsItsSchema) {
  const Source images = {"a.comp", R"(#version 450
#extension GL_EXT_nonuniform_qualifier : require
#extension GL_EXT_debug_printf : require
layout(binding = 0) uniform sampler2D albedo;
layout(binding = 1, r32ui) uniform uimage2D counts;
layout(set = 1, binding = 0) buffer Lists { uint items[]; } lists[];
layout(constant_id = 0) const bool isLoud = true;
void main() {
  uint old = imageAtomicAdd(counts, ivec2(textureLod(albedo, vec2(0), 0).xy), lists[gl_WorkGroupID.x].items.length());
  if (isLoud) debugPrintfEXT("%u", old);
})"};
  const Source counted = {"a.hlsl",
                          "AppendStructuredBuffer<uint> list; [numthreads(1, 1, 1)] void main() { list.Append(1); }"};
  const Source control = {
      "a.tesc",
      "#version 450\nlayout(vertices = 3) out; layout(location = 0) patch out vec2 shift;\n"
      "void main() { shift = vec2(1); gl_out[gl_InvocationID].gl_Position = gl_in[0].gl_Position; }"};
  const Source evaluation = {"a.tese",
                             "#version 450\nlayout(triangles) in; layout(location = 0) patch in vec2 shift;\n"
                             "void main() { gl_Position = gl_in[1].gl_Position + shift.x; }"};
  const auto pairedWith = [](const Source& other) {
    return Options{.tessellation = {.patchSize = 3, .pair = other.path, .pairContent = other.content}};
  };
  std::vector<std::string> documents = {contentsOf(sourcePath(kReleased))};
  for (const Target target : {Target::Spirv, Target::Hlsl, Target::Msl, Target::Cuda}) {
    for (const Source& source : {kShader, images, counted})
      documents.push_back(reflect(target, {.mslFunctionConstants = true}, source).dump());
    documents.push_back(reflect(target, pairedWith(evaluation), control).dump());
    documents.push_back(reflect(target, pairedWith(control), evaluation).dump());
  }

  const ScratchFolder folder;
  Json strict = Json::parse(contentsOf(sourcePath("docs/reflection.schema.json")));
  forbidUnknownKeys(strict);
  const auto faults = schemaFaults(folder.write("strict.json", strict.dump()), documents);
  if (!faults) GTEST_SKIP() << kNoValidator;
  EXPECT_EQ(*faults, "");
  EXPECT_NE(schemaFaults(sourcePath("docs/reflection.schema.json"), {R"({"schema": 1})"}), "");
}

}  // namespace
}  // namespace shadeport::test
