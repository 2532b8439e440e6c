#include <nlohmann/json.hpp>

#include "cli/command_line.h"
#include "cli/json_schema.h"

namespace shadeport::test {
namespace {

using Json = nlohmann::json;
using Check = CommandLine;

constexpr const char* kDivergent = R"([numthreads(8, 1, 1)] void main(uint i : SV_GroupIndex) {
  if (i < LIMIT)
    GroupMemoryBarrierWithGroupSync();
})";

/// A name and a message with all that a format might take for its own syntax.
const std::string kOddName = "d\xC3\xA9j\xC3\xA0 #1, 50%:\n::error::\"x.hlsl";
constexpr const char* kOddSource = "/* \xC3\xA9 */ #error \"100% {0} [a](1) \xFF\"\n";

TEST_F(Check, AFolderGivesItsShadersAndNothingElse) {
  write("s/deep/b.hlsl", "[numthreads(1, 1, 1)] void first() {}\n[ NumThreads (1, 1, 1)] void second() {}");
  write("s/c.glsl", storing("1"));
  succeeds({"a.comp", "-o", "s/d.spv"});
  for (const char* other : {"s/lib.hlsl", "s/lib.hlsli", "s/lib.glsl", "s/a.frag", "s/Main.cs", "s/boot.asm",
                            "s/notes.txt", "s/.git/x.comp", "s/cmake/CMakeCache.txt", "s/cmake/x.comp"}) {
    write(other, "float domain(float main);");
  }
  write("s/shaders.toml", "version = 1\n[[shader]]\nfiles = 'c.glsl'\ntargets = ['spirv', 'hlsl']\n");
  succeeds({"build", "s"});
  EXPECT_EQ(succeeds({"check", "s", "-v", "-t", "cuda"}),
            "s/c.glsl\ns/d.spv\ns/deep/b.hlsl\n3 shaders checked: 0 errors, 0 warnings\n");
  write("empty/lib.glsl", "");
  expectSays(1, {"check", "empty"}, "holds no compute or tessellation shader");
}

TEST_F(Check, AManifestIsCheckedInEachPermutationAndForTheChosenTargets) {
  write("p/b.comp", storing("uint(T(data[1]) * 2)"));
  write("p/shaders.toml",
        "version = 1\n[[shader]]\nfiles = '*.comp'\ntargets = 'cuda'\npermutations.T = ['float', 'double']");
  expectSays(0, {"check", "p/shaders.toml"}, "2 shaders checked");
  const std::string said = exits(1, {"check", "p/shaders.toml", "-t", "msl"});
  EXPECT_TRUE(said.starts_with("p/b.comp:6:") && holds(said, "note: with T=double") && !holds(said, "T=float")) << said;
  EXPECT_EQ(filesIn("p"), (std::set<std::string>{"b.comp", "shaders.toml"}));
}

TEST_F(Check, StagesOfOneNameAreCheckedAsAPair) {
  write("t/p.tesc",
        "#version 450\nlayout(vertices = 3) out;\nlayout(location = 0) out int n[];\nvoid main() { n[gl_InvocationID] "
        "= 1; }");
  write("t/p.tese",
        "#version 450\nlayout(quads) in;\nlayout(location = 5) in vec4 n[];\nvoid main() { gl_Position = n[0]; }");
  succeeds({"check", "t/p.tese", "-Werror"});
  expectSays(1, {"check", "t", "-Werror"}, "t/p.tese:");
}

TEST_F(Check, WarningsCanBeErrorsOrOff) {
  write("b.hlsl", kDivergent);
  expectSays(0, {"check", "b.hlsl", "-DLIMIT=4"}, "b.hlsl:3:5: warning: ");
  expectSays(1, {"check", "b.hlsl", "-DLIMIT=4", "-Werror"}, "b.hlsl:3:5: error: ");
  EXPECT_EQ(succeeds({"check", "b.hlsl", "-DLIMIT=4", "-Werror", "-Wno-divergent-barrier"}), "");
  EXPECT_EQ(succeeds({"b.hlsl", "-DLIMIT=4", "-o", "quiet.cu", "-WX"}), "");
  expectSays(1, {"b.hlsl", "-DLIMIT=4", "-o", "b.cu", "-WX", "-Wportability"}, "[divergent-barrier]");
  EXPECT_FALSE(std::filesystem::exists("b.cu"));
  expectSays(2, {"check", "b.hlsl", "-Weror"}, "did you mean 'error'?");

  succeeds({"a.comp", "--target-env=vulkan1.3", "-o", "new.spv"});
  EXPECT_EQ(succeeds({"check", "new.spv"}), "");
  expectSays(0, {"check", "new.spv", "--target-env=vulkan1.1"}, "SPIR-V 1.6, which needs --target-env vulkan1.3");
}

TEST_F(Check, LineFormatsKeepNamesAsText) {
  write(kOddName, kOddSource);
  EXPECT_EQ(exits(1, {"check", kOddName, "--format", "msvc"}),
            "d\xC3\xA9j\xC3\xA0 #1, 50%:?::error::\"x.hlsl(1,10): error SP1000: \"100% {0} [a](1) \xFF\"\n");
  const auto annotate = [&](const std::string& workspace, const std::string& file) {
    return run::runProgram({"env", "GITHUB_WORKSPACE=" + std::filesystem::absolute(workspace).string(), program(),
                            "check", file, "-DLIMIT=4", "--format", "github"})
        .output;
  };
  EXPECT_EQ(annotate(".", kOddName),
            "::error file=d\xC3\xA9j\xC3\xA0 #1%2C 50%25%3A%0A%3A%3Aerror%3A%3A\"x.hlsl,line=1,col=10,title=shadeport::"
            "\"100%25 {0} [a](1) \xFF\"\n");
  write("sub/b.hlsl", kDivergent);
  std::filesystem::current_path("sub");
  const std::string warning = annotate("..", "b.hlsl");
  EXPECT_TRUE(warning.starts_with("::warning file=sub/b.hlsl,line=3,col=5,title=shadeport divergent-barrier::"))
      << warning;
  EXPECT_PRED2(holds, warning, "%0Ab.hlsl:2: note: ");
}

TEST_F(Check, JsonHoldsEveryFinding) {
  write(kOddName, kOddSource);
  write("b.hlsl", kDivergent);
  const Json json =
      Json::parse(exits(1, {"check", ".", "-DLIMIT=4", kOddName, "--format", "json", "--report", "r.json"}));
  EXPECT_EQ(json, Json::parse(contentsOf("r.json")));
  EXPECT_EQ(json["errors"], 1);
  EXPECT_EQ(json["warnings"], 1);
  EXPECT_EQ(json["diagnostics"][0]["rule"], "divergent-barrier");
  EXPECT_EQ(json["diagnostics"][0]["notes"][0]["line"], 2);
  EXPECT_EQ(json["diagnostics"][1]["file"], kOddName);
  expectSays(2, {"check", "a.comp", "--report", "a.comp"}, "would overwrite an input");
}

TEST_F(Check, SarifValidatesAgainstItsSchema) {
  write(kOddName, kOddSource);
  write("b.hlsl", kDivergent);
  write("wrong.toml", "version = 1\nshadr = 1\n");
  const std::vector<std::string> logs = {
      exits(1, {"check", kOddName, "b.hlsl", "/absent dir/c.comp", "-DLIMIT=4", "--format", "sarif"}),
      succeeds({"check", "a.comp", "--format", "sarif"}), exits(2, {"check", "wrong.toml", "--format", "sarif"})};
  Json results = Json::parse(logs[0])["runs"][0]["results"];
  const auto place = [&](size_t i) { return results[i]["locations"][0]["physicalLocation"]; };
  EXPECT_EQ(place(0)["artifactLocation"]["uri"], "d%C3%A9j%C3%A0%20%231%2C%2050%25%3A%0A%3A%3Aerror%3A%3A%22x.hlsl");
  EXPECT_EQ(place(0)["region"]["startColumn"], 10);
  EXPECT_EQ(results[0]["message"]["text"], "\"100% {{0}} \\[a\\](1) \xEF\xBF\xBD\"");
  EXPECT_EQ(results[1]["ruleId"], "divergent-barrier");
  EXPECT_EQ(results[1]["level"], "warning");
  EXPECT_EQ(results[1]["relatedLocations"][0]["physicalLocation"]["region"]["startLine"], 2);
  EXPECT_EQ(place(2)["artifactLocation"]["uri"], "file:///absent%20dir/c.comp");

  const auto schema = sourcePath(".test-tools/sarif-2.1.0.json");
  if (!std::filesystem::exists(schema)) GTEST_SKIP() << "SARIF's schema is missing; tools/setup.sh --test installs it";
  const auto faults = schemaFaults(schema, logs);
  if (!faults) GTEST_SKIP() << kNoValidator;
  EXPECT_EQ(*faults, "");
  EXPECT_NE(schemaFaults(schema, {R"({"version": "2.1.0", "runs": [{}]})"}), "");
}

}  // namespace
}  // namespace shadeport::test
