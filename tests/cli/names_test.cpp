// Whatever a name or a path holds, it stays text.
#include <nlohmann/json.hpp>

#include "cli/command_line.h"
#include "support/execution.h"

namespace shadeport::test {
namespace {

namespace fs = std::filesystem;
using Names = CommandLine;

const std::string kOdd = "a*/\"\n#error x ?\?/\xE2\x80\xAE\x1B[2J\xC2\x9B{0}%\\";

/// Stores (push + 5) * push. Each `@` is a name.
constexpr std::string_view kNamedEverywhere = R"(OpCapability Shader
OpMemoryModel Logical GLSL450
OpEntryPoint GLCompute %main "@" %data %push %shared
OpExecutionMode %main LocalSize 1 1 1
%file = OpString "@"
OpSource GLSL 450 %file "@"
OpName %Data "@" OpName %Push "@" OpName %Shared "@" OpName %data "@" OpName %push "@" OpName %shared "@"
OpName %five "@" OpName %given "@" OpName %helper "@"
OpMemberName %Data 0 "@" OpMemberName %Push 0 "@" OpMemberName %Shared 0 "@"
OpDecorate %Data Block OpDecorate %Push Block OpDecorate %five SpecId 1
OpDecorate %data DescriptorSet 0 OpDecorate %data Binding 0
OpMemberDecorate %Data 0 Offset 0 OpMemberDecorate %Push 0 Offset 0
%void = OpTypeVoid %action = OpTypeFunction %void %uint = OpTypeInt 32 0
%zero = OpConstant %uint 0 %five = OpSpecConstant %uint 5
%Data = OpTypeStruct %uint %Push = OpTypeStruct %uint %Shared = OpTypeStruct %uint
%toData = OpTypePointer StorageBuffer %Data %inData = OpTypePointer StorageBuffer %uint
%toPush = OpTypePointer PushConstant %Push %inPush = OpTypePointer PushConstant %uint
%toShared = OpTypePointer Workgroup %Shared %inShared = OpTypePointer Workgroup %uint
%data = OpVariable %toData StorageBuffer %push = OpVariable %toPush PushConstant
%shared = OpVariable %toShared Workgroup
%helper = OpFunction %void None %action %1 = OpLabel
OpLine %file 3 1
%2 = OpAccessChain %inPush %push %zero %given = OpLoad %uint %2
%3 = OpIAdd %uint %given %five %4 = OpIMul %uint %3 %given
%5 = OpAccessChain %inShared %shared %zero OpStore %5 %4
OpReturn OpFunctionEnd
%main = OpFunction %void None %action %6 = OpLabel %7 = OpFunctionCall %void %helper
%8 = OpAccessChain %inShared %shared %zero %9 = OpLoad %uint %8
%10 = OpAccessChain %inData %data %zero OpStore %10 %9
OpReturn OpFunctionEnd
)";

std::string moduleNamed(const std::string& name) {
  std::string quoted;
  for (const char c : name) quoted += c == '"' || c == '\\' ? std::string{'\\', c} : std::string{c};
  std::string text;
  for (const char c : kNamedEverywhere) text += c == '@' ? quoted : std::string{c};
  return text;
}

/// Bytes of no language, nothing at all, and what the targets, their libraries and our own output have taken.
const std::vector<std::string> kHardNames = {kOdd + "\xFF",
                                             "",
                                             "1",
                                             "__LINE__",
                                             "template",
                                             "kernel",
                                             "cbuffer",
                                             "threadIdx",
                                             "float3",
                                             "SPEC_CONSTANT_1",
                                             "INT32_MAX",
                                             "MOD_OFFSET",
                                             "SHADEPORT_HOST_TYPES",
                                             "ballot",
                                             "canonicalize",
                                             "GROUP_SYNC",
                                             std::string(5000, 'x')};

class NamedModules : public testing::TestWithParam<run::Executor> {};

TEST_P(NamedModules, ComputeTheSame) {
  std::vector<test::Check> checks;
  for (const std::string& name : kHardNames) {
    test::Check& check = checks.emplace_back(test::Check{jobFromText("odd.spvasm", moduleNamed(name))});
    check.job.pushConstants = {3, 0, 0, 0};
    check.writes(0, Expected(Words{24}));
  }
  expectPasses(GetParam(), checks);
}

INSTANTIATE_TEST_SUITE_P(Names, NamedModules,
                         testing::Values(run::Executor::Hlsl, run::Executor::Msl, run::Executor::CudaSim),
                         [](const auto& executor) { return identifierOf(executor.param); });

TEST_F(Names, HostHeadersAndReflectionHoldAnyName) {
  Arguments arguments = {"-t",    "spirv,hlsl,msl,cuda", "--header", "all.hpp", "--embed",
                         "all.h", "--reflect",           "all.json"};
  for (size_t i = 0; i < kHardNames.size(); ++i) {
    write(arguments.emplace_back(std::to_string(i) + kOdd + ".spvasm"), moduleNamed(kHardNames[i]));
  }
  succeeds(arguments);
  EXPECT_EQ(nlohmann::json::parse(contentsOf("all.json"))[0]["resources"][0]["name"], kOdd + "\xEF\xBF\xBD");
  write("host.cpp", "#include <ctime>\n#include \"all.h\"\n#include \"all.hpp\"\n");
  const run::ProgramResult result =
      run::runProgram({"c++", "-std=gnu++17", "-Wall", "-Werror", "-fsyntax-only", "host.cpp"});
  EXPECT_TRUE(result.ok()) << result.output;
}

// Unlike NVRTC and the simulator, nvcc puts the C library before every source.
TEST_F(Names, NvccTakesThem) {
  const auto nvcc = run::findProgram("nvcc");
  if (!nvcc) GTEST_SKIP() << "nvcc is not on the PATH";
  std::string all;
  for (const std::string& name : kHardNames) {
    if (name != kHardNames[0] && name != "MOD_OFFSET" && name != "ballot" && name != "canonicalize") continue;
    write(kOdd + ".spvasm", moduleNamed(name));
    all += succeeds({kOdd + ".spvasm", "-t", "cuda", "--spec", "1=5", "--line-directives"});
  }
  write("all.cu", all);
  const run::ProgramResult result = run::runProgram({*nvcc, "-ptx", "all.cu"});
  EXPECT_TRUE(result.ok()) << result.output;
}

TEST_F(Names, MessagesStartNoLineAndDriveNoTerminal) {
  write(kOdd + ".hlsl", "[numthreads(1, 1, 1)] wrong \x1B[2J \xC2\x9B");
  for (const std::string& said : {exits(1, {"check", "."}), exits(1, {"check", ".", "--format", "msvc"}),
                                  exits(1, {"a.comp", "-t", "msl", "-o", "a.comp/" + kOdd}), exits(2, {"--" + kOdd})}) {
    EXPECT_PRED2(holds, said, "a*/\"?#error");
    for (const char* control : {"\x1B", "\xC2\x9B", "\n#"}) EXPECT_FALSE(holds(said, control)) << said;
  }
  write("::error::x ##[error]y.comp", storing("1"));
  EXPECT_EQ(succeeds({"check", "::error::x ##[error]y.comp", "-v", "--format", "github"}),
            "?:error::x ?#[error]y.comp\n");
}

TEST_F(Names, MakeReadsEachPathOfADepfileAsAPath) {
  const auto make = run::findProgram("make");
  if (!make) GTEST_SKIP() << "make is not on the PATH";
  write("Makefile", "b.cu:\n\t@echo stale\ninclude b.d\n");
  for (const std::string name : {"a;touch ran", "a|b", "a=b", "a:b", "$(shell touch ran)x", "a%b", "a'b`c", "a#b"}) {
    write(name, "");
    write("b.hlsl", "#include \"" + name + "\"\n[numthreads(1, 1, 1)] void main() {}");
    EXPECT_EQ(succeeds({"b.hlsl", "-o", "b.cu", "-MF", "b.d", "-MP"}), "");
    EXPECT_EQ(run::runProgram({*make, "-s"}).output, "") << name;
    fs::last_write_time("b.cu", fs::last_write_time(name) - std::chrono::seconds(5));
    fs::last_write_time("b.hlsl", fs::last_write_time("b.cu"));
    EXPECT_EQ(run::runProgram({*make, "-s"}).output, "stale\n") << name;
  }
  EXPECT_FALSE(fs::exists("ran"));
  expectSays(0, {"a.comp", "-o", "os=linux/a.cu", "-MD"}, "misreads the '=' of 'os=linux/a.cu'");
  EXPECT_EQ(succeeds({"a.comp", "-o", "50%/a.cu", "-MD", "-Wno-depfile"}), "");
  expectSays(0, {"a.comp", "-o", "a[1].cu", "-MD"}, "misreads the '[' of 'a[1].cu'");
  expectSays(2, {"a.comp", "-o", "a\nb.cu", "-MD"}, "line break");
}

}  // namespace
}  // namespace shadeport::test
