#include <gtest/gtest.h>

#include <filesystem>
#include <future>

#include "run/process.h"
#include "support/execution.h"
#include "support/files.h"

namespace shadeport::test {
namespace {

constexpr const char* kShader = R"(#version 450
layout(local_size_x = 2) in;
layout(set = 1, binding = 2) readonly buffer Source { uint values[]; } source;
layout(binding = 0) buffer Sums { uint values[]; } sums;
layout(push_constant) uniform Push { uint scale; } push;
void main() {
  uint i = gl_GlobalInvocationID.x + 2 * gl_WorkGroupID.y;
  sums.values[i] += source.values[i] * push.scale + uint(source.values.length()) * BASE;
}
)";

class RunCommand : public testing::Test {
 protected:
  std::string file(const std::string& name, const Words& words) const {
    const run::Bytes bytes = toBytes(words);
    return folder_.write(name, std::string(bytes.begin(), bytes.end()));
  }

  Words saved() const {
    const std::string bytes = contentsOf(output_);
    return toWords({bytes.begin(), bytes.end()});
  }

  static run::ProgramResult invoke(std::vector<std::string> arguments) {
    arguments.insert(arguments.begin(), programPath("shadeport-run"));
    return run::runProgram(arguments);
  }

  /// With all that the shader needs but binding 0.
  run::ProgramResult runShader(std::vector<std::string> arguments) const {
    arguments.insert(arguments.end(),
                     {folder_.write("my shäder.comp", kShader), "-DBASE=100", "--groups", "1,2", "--in",
                      "1.2=" + file("a=b:c.bin", {1, 2, 3, 4}), "--push", file("push.bin", {10})});
    return invoke(arguments);
  }

  static void expectEnd(const run::ProgramResult& result, int exitCode, const std::string& message) {
    EXPECT_EQ(result.exitCode, exitCode) << result.output;
    EXPECT_PRED_FORMAT2(testing::IsSubstring, message, result.output);
  }

  ScratchFolder folder_;
  std::string output_ = folder_.path("out.bin");
};

class RunCommandOn : public RunCommand, public testing::WithParamInterface<run::Executor> {
 protected:
  void SetUp() override {
    const run::Job job = jobFromText("empty.comp", "#version 450\nlayout(local_size_x = 1) in;\nvoid main() {}");
    const run::Outcome outcome = run::run(GetParam(), {&job, 1})[0];
    if (outcome.status == run::Status::Unavailable) GTEST_SKIP() << outcome.message;
  }

  std::string executor_{toString(GetParam())};
};

TEST_P(RunCommandOn, AnOutputStartsAsZerosOrAsItsInput) {
  const run::ProgramResult result = runShader({"--on", executor_, "--out", "0=" + output_ + ":20"});
  ASSERT_EQ(result.exitCode, 0) << result.output;
  EXPECT_EQ(result.output, "");
  EXPECT_EQ(saved(), Words({410, 420, 430, 440, 0}));

  expectEnd(runShader({"--on", executor_, "--in", "0=" + output_, "--out", "0.0=" + output_, "--in", "7=" + output_,
                       "--seed", "9", "-O"}),
            0, "warning: the shader uses nothing at binding 7");
  EXPECT_EQ(saved(), Words({820, 840, 860, 880, 0}));
}

TEST_P(RunCommandOn, TakesImagesFromRawFiles) {
  const std::string shader = folder_.write("shift.comp", R"(#version 450
    layout(binding = 0) uniform sampler2DArray sources[2];
    layout(binding = 1, rgba8) uniform image2D target;
    void main() {
      imageStore(target, ivec2(0, 1), textureLod(sources[0], vec3(0, 0, 0), 0));
      imageStore(target, ivec2(0, 0), textureLod(sources[1], vec3(1.4, 0.5, 1), 0));
    })");
  expectEnd(invoke({shader, "--on", executor_, "--image", "0=rgba8", "--in", "0=" + file("one.raw", {0x01020304}),
                    "--image", "0.0.1=rgba8,2x1,layers=2", "--in", "0.0.1=" + file("four.raw", {10, 20, 30, 40}),
                    "--sampler", "0.0.1=nearest,repeat", "--image", "1=rgba8,1x2", "--out", "1=" + output_}),
            0, "");
  EXPECT_EQ(saved(), Words({30, 0x01020304}));
}

INSTANTIATE_TEST_SUITE_P(Each, RunCommandOn, testing::ValuesIn(kExecutors),
                         [](const auto& info) { return identifierOf(info.param); });

TEST_F(RunCommand, AFailedRunLeavesTheOldOutput) {
  file("out.bin", {7});
  const std::string out = "0=" + output_ + ":16";
  expectEnd(runShader({"--on", "msl", "--out", "3=" + output_ + ":16"}), 1, "needs a buffer for 'sums' at binding 0");
  expectEnd(runShader({"--on", "cuda-sim", "--wave", "8", "--out", out}), 1, "error: cuda-sim ");
  expectEnd(runShader({"--out", out, "--in", "5=" + folder_.path("absent.bin")}), 1, "absent.bin': No such file");
  expectEnd(runShader({"--out", out, "--in", "5=" + folder_.path()}), 1, "Is a directory");
  expectEnd(invoke({folder_.write("bad.comp", "#version 450\nvoid main() { x; }"), "--out", out}), 1, "bad.comp:2:");
  expectEnd(
      invoke({folder_.write("s.comp", kShader), "-DBASE=1", "--on", "msl", "--out", out, "--in", "1.2=" + output_}), 1,
      "needs 4 bytes of push constants");
  EXPECT_EQ(saved(), Words({7}));
}

TEST_F(RunCommand, RunsThatRaceShareACacheOrDoWithout) {
  if (!run::findProgram("clang")) GTEST_SKIP() << "the simulators need clang";
  const std::string shader = folder_.write("one.comp", R"(#version 450
layout(local_size_x = 1) in;
layout(binding = 0) buffer Result { uint text; };
void main() { text = 0x0a216b6f; })");
  const std::vector<std::string> caches = {folder_.path("cache"), folder_.path("cache"), shader + "/not a folder"};
  std::vector<std::future<run::ProgramResult>> runs;
  runs.reserve(caches.size());
  for (const std::string& cache : caches) {
    runs.push_back(std::async(std::launch::async, run::runProgram,
                              std::vector<std::string>{"env", "XDG_CACHE_HOME=" + cache, programPath("shadeport-run"),
                                                       shader, "--on", "cuda-sim", "--out", "0=-:4"}));
  }
  for (auto& result : runs) EXPECT_EQ(result.get().output, "ok!\n");
  EXPECT_FALSE(std::filesystem::is_empty(folder_.path("cache/shadeport")));
}

class RunCommandOnVulkan : public RunCommand {
 protected:
  void SetUp() override {
    const run::Job job = jobFromText("empty.comp", "#version 450\nvoid main() {}");
    const run::Outcome outcome = run::run(run::Executor::Vulkan, {&job, 1})[0];
    if (outcome.status == run::Status::Unavailable) GTEST_SKIP() << outcome.message;
  }
};

TEST_F(RunCommandOnVulkan, TakesAddressesOverridesAndSamplesAndShowsWhatIsPrinted) {
  const std::string shader = folder_.write("all.comp", R"(#version 450
    #extension GL_EXT_buffer_reference : require
    #extension GL_EXT_debug_printf : require
    layout(buffer_reference, buffer_reference_align = 4) buffer Word { uint value; };
    layout(push_constant) uniform Push { Word word; };
    layout(constant_id = 7) const uint kScale = 1;
    layout(binding = 0, r32ui) uniform uimage2DMS samples;
    void main() {
      debugPrintfEXT("%u and %u", kScale * word.value, imageLoad(samples, ivec2(1, 0), 2).x);
      imageStore(samples, ivec2(0), 1, uvec4(50));
    })");
  const std::string words = file("words.bin", {0, 1, 2, 3, 4, 5, 6, 7});
  const run::ProgramResult result =
      invoke({shader, "--in", "5=" + words, "--address", "push=5+12", "--override", "7=100", "--image",
              "0=2x1,samples=4", "--in", "0=" + words, "--out", "0=" + output_});
  EXPECT_EQ(result.output, "300 and 5");
  EXPECT_EQ(saved(), Words({0, 1, 50, 3, 4, 5, 6, 7}));
}

TEST_F(RunCommandOnVulkan, RepeatsFromTheSameBytesAndTellsTheTime) {
  expectEnd(runShader({"--out", "0=" + output_ + ":16", "--repeats", "3", "--stats"}), 0, "seconds: 0.");
  EXPECT_EQ(saved(), Words({410, 420, 430, 440}));
}

TEST_F(RunCommand, CountsTheWaveOperationsOfAGivenText) {
  if (!run::findProgram("clang")) GTEST_SKIP() << "the simulators need clang";
  const std::string shader =
      folder_.write("a.hlsl", "RWByteAddressBuffer b; [numthreads(64, 1, 1)] void count() { b.Store(0, 1); }");
  const std::string code = folder_.write("a.cu", R"(extern "C" __global__ void count(unsigned* b) {
    unsigned odd = __ballot_sync(~0u, threadIdx.x & 1);
    if (threadIdx.x & 1) *b = __ballot_sync(odd, true);
  })");
  expectEnd(invoke({shader, "--on", "cuda-sim", "--code", code, "--stats", "--out", "0=" + output_ + ":4"}), 0,
            "wave operations: 4\n");
  EXPECT_EQ(saved(), Words({0xAAAAAAAA}));
}

TEST_F(RunCommandOnVulkan, ChecksTheResultsOfATestFile) {
  const std::string path = sourcePath("tests/run/offload/scale.test");
  expectEnd(invoke({path}), 0, "scale.test:19: result 'Scaled' holds");
  std::string text = contentsOf(path);
  expectEnd(invoke({folder_.write("wrong.test", text.replace(text.find("BIAS=1"), 6, "BIAS=2"))}), 1, "Out[0] is 5");
  expectEnd(invoke({path, folder_.path("wrong.test"), path}), 1, "3 files: 2 pass, 1 fail, 0 are refused");
  expectEnd(invoke({path, "a.comp"}), 2, "only test files can be several");
  expectEnd(invoke({folder_.path("absent.test")}), 1, "cannot be read");
  expectEnd(invoke({path, "--groups", "2"}), 2, "a test file's pipeline says this itself");
}

TEST_F(RunCommand, AListRunsEachLineAndReportsInOrder) {
  const std::string shader =
      folder_.write("add.hlsl", "RWStructuredBuffer<uint> w;\n[numthreads(1, 1, 1)] void main() { w[0] += STEP; }");
  const auto line = [&](const std::string& option, const std::string& output) {
    return "[\"" + shader + "\", \"" + option + "\", \"--in=0=" + file("in.bin", {5}) + "\", \"--out=0=" + output +
           "\"]\r\n";
  };
  const std::string list = line("-DOTHER", folder_.path("never.bin")) + "\r\n" + line("-DSTEP=2", output_);
  const run::ProgramResult result = invoke({folder_.write("runs.jsonl", list)});
  if (result.output.find("unavailable") != std::string::npos) GTEST_SKIP() << result.output;
  expectEnd(result, 1, "\"status\":\"refused\"}\n{\"message\":\"\",\"printed\":\"\",\"status\":\"ran\"}\n");
  EXPECT_EQ(saved(), Words{7});
  EXPECT_FALSE(std::filesystem::exists(folder_.path("never.bin")));

  expectEnd(invoke({folder_.path("runs.jsonl"), "-O"}), 2, "each run in a list has its own options");
  expectEnd(invoke({folder_.write("runs.jsonl", list + "[1]")}), 2, "runs.jsonl:4: expected a JSON array of strings");
  expectEnd(invoke({folder_.write("runs.jsonl", line("--stats", output_))}), 2, "cannot write to standard output");
  expectEnd(invoke({folder_.write("runs.jsonl", "[\"a.test\"]")}), 2, "takes one compute shader");
}

TEST_F(RunCommand, WrongUsageExitsWithTwo) {
  const std::vector<std::pair<std::vector<std::string>, std::string>> cases = {
      {{"--on", "metal"}, "'metal' is not one of vulkan|hlsl|msl|cuda-sim|cuda"},
      {{"--groups", "1,2,3,4"}, "--groups: expected"},
      {{"--groups", "-1"}, "--groups"},
      {{"--wave", "wide"}, "--wave: expected a whole number"},
      {{"--in", "values.bin"}, "expected BINDING=FILE"},
      {{"--in", "1.2.3.4=values.bin"}, "expected BINDING=FILE"},
      {{"--image", "1=rgba8,4x"}, "--image: expected"},
      {{"--sampler", "1=cubic"}, "--sampler: expected"},
      {{"--sampler", "1=bias=much"}, "--sampler: expected a number"},
      {{"--address", "push+8"}, "--address: expected"},
      {{"--address", "0=push"}, "--address: expected"},
      {{"--override", "size=4"}, "--override: expected ID=VALUE"},
      {{"--image", "1=rgba32f,60000x60000", "--out", "1=a"}, "larger than the limit"},
      {{"--in", "1=a", "--in", "0.1=b"}, "binding 1 is given twice"},
      {{"--out", "1=a"}, "needs a size"},
      {{"--out", "1=a:4k"}, "expected 1 to 1073741824 bytes, not '4k'"},
      {{"--out", "1=a:99999999999"}, "expected 1 to 1073741824 bytes"},
      {{"--out", "1=a:4", "--out", "2=./a:4"}, "two buffers would be saved"},
      {{"--frobnicate"}, "--frobnicate"},
  };
  for (auto [arguments, message] : cases) {
    arguments.emplace_back("a.comp");
    expectEnd(invoke(arguments), 2, message);
  }
  expectEnd(invoke({}), 2, "SHADER is required");
  expectEnd(invoke({"--help"}), 0, "shadeport-run scan.comp --on msl");
}

}  // namespace
}  // namespace shadeport::test
