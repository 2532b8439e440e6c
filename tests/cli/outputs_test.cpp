#include <locale>

#include "cli/command_line.h"

namespace shadeport::test {
namespace {

namespace fs = std::filesystem;
using Names = std::set<std::string>;

constexpr const char* kTwoEntries = R"(RWStructuredBuffer<uint> data : register(u0);
[numthreads(2, 1, 1)] void first() { data[0] = 111; }
[numthreads(4, 1, 1)] void second() { data[0] = 222; })";

TEST_F(CommandLine, TheTargetFollowsFromTheOutputsName) {
  for (const auto& [name, mark] : {std::pair{"o.spv", "\x03\x02\x23\x07"},
                                   {"o.spvasm", "OpEntryPoint"},
                                   {"o.HLSL", "[numthreads(4, 1, 1)]"},
                                   {"new/folder/o.metal", "<metal_stdlib>"},
                                   {"o.cu", "__global__"}}) {
    EXPECT_EQ(succeeds({"a.comp", "-o", name}), "");
    EXPECT_PRED2(holds, contentsOf(name), mark);
  }
  EXPECT_EQ(succeeds({"compile", "a.comp", "-t", "cuda"}), contentsOf("o.cu"));
  EXPECT_EQ(succeeds({"a.comp", "-t", "spirv", "-o", "-"}), contentsOf("o.spv"));
  succeeds({"a.comp", "-t", "cuda", "-o", "named.hlsl"});
  EXPECT_EQ(contentsOf("named.hlsl"), contentsOf("o.cu"));
}

TEST_F(CommandLine, SeveralOutputsGoToAFolder) {
  write("sub/b.comp", storing("2"));
  succeeds({"a.comp", "-t", "spirv,hlsl", "-t", "msl,cuda", "-o", "targets"});
  EXPECT_EQ(filesIn("targets"), (Names{"a.comp.spv", "a.comp.hlsl", "a.comp.metal", "a.comp.cu"}));
  succeeds({"-t", "cuda", "a.comp", "sub/b.comp", "-o", "inputs"});
  EXPECT_EQ(filesIn("inputs"), (Names{"a.comp.cu", "b.comp.cu"}));
  succeeds({"a.comp", "-t", "msl", "-o", "slash/"});
  succeeds({"a.comp", "-t", "cuda", "-o", "slash"});
  EXPECT_EQ(filesIn("slash"), (Names{"a.comp.metal", "a.comp.cu"}));
}

TEST_F(CommandLine, EntryPointsAreChosenByName) {
  write("two.hlsl", kTwoEntries);
  expectSays(1, {"two.hlsl", "-t", "cuda"}, "--all-entries");
  expectSays(1, {"two.hlsl", "-t", "cuda", "-e", "third"}, "'third'");
  const std::string second = succeeds({"two.hlsl", "-t", "cuda", "-e", "second"});
  EXPECT_TRUE(holds(second, "222") && !holds(second, "111")) << second;
  succeeds({"two.hlsl", "--all-entries", "-t", "spirv,cuda", "-o", "out"});
  EXPECT_EQ(filesIn("out"), (Names{"two.hlsl.spv", "two.hlsl.first.cu", "two.hlsl.second.cu"}));
  EXPECT_EQ(contentsOf("out/two.hlsl.second.cu"), second);
  expectSays(1, {"out/two.hlsl.spv", "-t", "cuda"}, "--all-entries");
  EXPECT_EQ(succeeds({"out/two.hlsl.spv", "-t", "cuda", "-e", "second"}), second);
}

TEST_F(CommandLine, CheckWritesNothingAndReflectPrintsJson) {
  write("wide.comp", storing("uint(double(data[1]) * 2)"));
  EXPECT_EQ(succeeds({"check", "a.comp", "-t", "hlsl,msl,cuda"}), "");
  succeeds({"check", "wide.comp"});
  expectSays(1, {"check", "a.comp", "wide.comp", "-t", "msl"}, "wide.comp:6:");
  const std::string json = succeeds({"reflect", "a.comp", "-t", "cuda"});
  EXPECT_PRED2(holds, json, R"("target": "cuda")");
  EXPECT_EQ(filesIn("."), (Names{"a.comp", "wide.comp"}));
  succeeds({"a.comp", "-o", "a.cu", "--reflect", "a.json"});
  EXPECT_EQ(contentsOf("a.json"), json);
}

TEST_F(CommandLine, HelpVersionAndDumps) {
  expectSays(0, {"--help"}, "Exit status");
  expectSays(0, {"check", "-h"}, "--target");
  expectSays(0, {"--version"}, "shadeport 0.");
  const std::string dump = succeeds({"a.comp", "-o", "a.cu", "--dump-ir", "lower-buffers"});
  EXPECT_TRUE(dump.starts_with("; before lower-buffers\n") && holds(dump, "; after lower-buffers\n")) << dump;
  expectSays(0, {"a.comp", "-o", "a.cu", "--dump-ir", "misspelt"}, "active-mask");
}

TEST_F(CommandLine, WrongUsageExitsWithTwo) {
  const std::pair<Arguments, const char*> cases[] = {
      {{}, "no input"},
      {{"check"}, "no input"},
      {{"a.comp"}, "no target"},
      {{"a.comp", "-o", "a.txt"}, "no target"},
      {{"a.comp", "-t", "metal"}, "msl"},
      {{"a.comp", "-t", "spirv"}, "binary"},
      {{"a.comp", "-t", "msl,cuda"}, "folder"},
      {{"a.comp", "-t", "msl", "--frobnicate"}, "--frobnicate"},
      {{"a.comp", "-t", "msl", "-O9"}, "no levels"},
      {{"a.comp", "-t", "msl", "-S", "frag"}, "comp|tesc|tese"},
      {{"a.comp", "-t", "msl", "-D", "=1"}, "NAME"},
      {{"a.comp", "-t", "msl", "--spec", "size=1"}, "ID=VALUE"},
      {{"a.comp", "-t", "msl", "--shift", "x=1"}, "u=16"},
      {{"a.comp", "-t", "msl", "-j", "many"}, "many"},
      {{"a.comp", "-t", "msl", "-MD"}, "-o FILE"},
      {{"a.comp", "-o", "a.cu", "-MT", "goal"}, "-MD"},
      {{"check", "a.comp", "-o", "a.cu"}, "-o"},
  };
  for (const auto& [arguments, part] : cases) expectSays(2, arguments, part);
  EXPECT_EQ(filesIn("."), Names{"a.comp"});
}

TEST_F(CommandLine, AFailedRunLeavesOldOutputsWhole) {
  write("bad.comp", storing("missing"));
  write("wide.comp", storing("uint(double(data[1]) * 2)"));
  const Names old = {"bad.comp.cu", "wide.comp.spv", "a.comp.cu", "all.json", "all.d"};
  for (const std::string& name : old) write("out/" + name, "old");
  exits(1, {"bad.comp", "-o", "out/bad.comp.cu", "--reflect", "out/all.json", "--depfile", "out/all.d"});
  exits(1, {"wide.comp", "-t", "spirv,msl", "-o", "out"});
  expectSays(1, {"a.comp", "-o", "out/a.comp.cu", "--reflect", "bad.comp/a.json"}, "cannot write 'bad.comp/a.json'");
  EXPECT_EQ(filesIn("out"), old);
  for (const std::string& name : old) EXPECT_EQ(contentsOf("out/" + name), "old") << name;

  exits(1, {"bad.comp", "a.comp", "-t", "cuda", "-o", "out", "--reflect", "out/all.json"});
  EXPECT_PRED2(holds, contentsOf("out/a.comp.cu"), "1234");
  EXPECT_EQ(contentsOf("out/all.json"), "old");
}

TEST_F(CommandLine, AnOutputNeverReplacesAnInputOrAnotherOutput) {
  write("sub/a.comp", storing("V", "#include \"v.hlsl\""));
  write("sub/v.hlsl", "#define V 1\n");
  write("a.comp.hlsl", std::string("not text\0", 9));
  write("flags", "a.comp -t cuda");
  fs::create_symlink("a.comp", "link.cu");
  fs::create_directory_symlink("sub", "linked");
  for (const Arguments& arguments : std::vector<Arguments>{{"a.comp", "-t", "hlsl", "-o", "./sub/../a.comp"},
                                                           {"a.comp", "-o", "link.cu"},
                                                           {"a.comp", "-o", "a.cu", "--reflect", "a.comp"},
                                                           {"reflect", "a.comp", "-o", "a.comp"},
                                                           {"sub/a.comp", "-o", "sub/v.hlsl"},
                                                           {"sub/a.comp", "-o", "linked/v.hlsl"},
                                                           {"@flags", "-o", "flags"},
                                                           {"check", "sub", "--report", "linked/v.hlsl"},
                                                           {"check", "sub", "--report", "sub/a.comp"},
                                                           {"sub/a.comp", "-t", "cuda", "--report", "sub/v.hlsl"},
                                                           {"a.comp", "a.comp.hlsl", "-t", "hlsl", "-o", "."}}) {
    expectSays(2, arguments, "would overwrite an input");
  }
  expectSays(2, {"a.comp", "sub/a.comp", "-t", "cuda", "-o", "out"}, "another output");
  EXPECT_EQ(contentsOf("a.comp"), storing("1234"));
  EXPECT_EQ(filesIn("."), (Names{"a.comp", "a.comp.hlsl", "flags", "link.cu", "linked", "sub"}));
  for (const char* output : {"0=sub/a.comp:4", "0=linked/v.hlsl:4"}) {
    const run::ProgramResult ran =
        run::runProgram({fs::path(program()).replace_filename("shadeport-run"), "sub/a.comp", "--out", output});
    EXPECT_TRUE(ran.exitCode == 2 && holds(ran.output, "would overwrite an input")) << ran.output;
  }
  EXPECT_EQ(contentsOf("sub/v.hlsl"), "#define V 1\n");

  fs::create_hard_link("a.comp", "hard.cu");
  fs::create_symlink("sub/new.cu", "ahead.cu");
  succeeds({"a.comp", "-o", "hard.cu"});
  succeeds({"a.comp", "-o", "ahead.cu"});
  EXPECT_EQ(contentsOf("a.comp"), storing("1234"));
  EXPECT_EQ(contentsOf("sub/new.cu"), contentsOf("hard.cu"));
}

TEST_F(CommandLine, AFullDiskOrAClosedPipeLeavesOldOutputsWhole) {
  write("b.hlsl", kTwoEntries);
  write("b.cu", "old");
  write("b.json", "old");
  const std::string translate = "\"$0\" b.hlsl -e first --reflect b.json -t cuda";
  // The kernel is under this limit of 512 bytes, and its reflection is over it.
  // A build that counts coverage would complain of its own file.
  const std::string smallDisk = "export LLVM_PROFILE_FILE=/dev/null; trap '' XFSZ; ulimit -f 1; ";
  // Descriptor 4 is a pipe whose only reader is gone.
  const std::string closedPipe = "mkfifo pipe; exec 3<>pipe 4>pipe 3<&-; rm pipe; ";
  const std::pair<std::string, std::string> cases[] = {
      {smallDisk + translate + " -o b.cu", "cannot write 'b.json': File too large\n"},
      {translate + " -o /dev/full", "cannot write '/dev/full': No space left on device\n"},
      {translate + " >/dev/full", "cannot write to standard output: No space left on device\n"},
      {"\"$0\" check b.hlsl --format json >/dev/full", "cannot write to standard output: No space left on device\n"},
      {"\"$0\" completion bash >/dev/full", "cannot write to standard output\n"},
      {closedPipe + translate + " >&4", ""}};
  for (const auto& [script, message] : cases) {
    const run::ProgramResult result = shell(script);
    EXPECT_EQ(result.exitCode, 1) << script;
    EXPECT_EQ(result.output, message.empty() ? "" : "shadeport: error: " + message);
    EXPECT_EQ(contentsOf("b.cu") + contentsOf("b.json"), "oldold") << script;
    EXPECT_EQ(filesIn("."), (Names{"a.comp", "b.cu", "b.hlsl", "b.json"})) << script;
  }

  shell(translate + " -o /dev/stdout >>b.cu");
  EXPECT_EQ(contentsOf("b.cu"), "old" + succeeds({"b.hlsl", "-e", "first", "-t", "cuda"}));
}

TEST_F(CommandLine, TheBytesAreTheSameFromAnyFolderAndWithAnyJobs) {
  fs::copy(sourcePath("shaders"), "shaders");
  Arguments here = {"-t", "spirv,hlsl,msl,cuda", "--all-entries", "-j", "1", "-o", "../one", "--reflect", "../one/r"};
  Arguments away = {"-t", "spirv,hlsl,msl,cuda", "--all-entries", "-j", "4", "-o", "four", "--reflect", "four/r"};
  for (const std::string& name : filesIn("shaders")) {
    if (!name.ends_with(".comp") && !name.ends_with(".hlsl")) continue;
    here.push_back(name);
    away.push_back(fs::absolute("shaders/" + name));
  }
  succeeds(away);
  fs::current_path("shaders");
  succeeds(here);
  fs::current_path("..");
  ASSERT_EQ(filesIn("one"), filesIn("four"));
  for (const std::string& name : filesIn("one"))
    EXPECT_TRUE(contentsOf("one/" + name) == contentsOf("four/" + name)) << name;
}

TEST_F(CommandLine, DependenciesNameEveryInclude) {
  write("my dir/b.comp", storing("V", "#include \"a#$.h\""));
  write("my dir/a#$.h", "#include \"v.h\"\n");
  write("inc/v.h", "#define V 1\n");
  const std::string inputs = ": my\\ dir/b.comp my\\ dir/a\\#$$.h inc/v.h\n";
  succeeds({"my dir/b.comp", "-Iinc", "-o", "b c.cu", "-MD"});
  EXPECT_EQ(contentsOf("b c.cu.d"), "b\\ c.cu" + inputs);
  succeeds({"my dir/b.comp", "-Iinc", "-o", "b.cu", "-MMD", "-MFjoined.d", "-MT", "$(goal)"});
  EXPECT_EQ(contentsOf("joined.d"), "$(goal)" + inputs);
  succeeds({"a.comp", "my dir/b.comp", "-Iinc", "-t", "msl,cuda", "-o", "out", "-MF", "all.d"});
  EXPECT_EQ(contentsOf("all.d"), "out/a.comp.metal out/a.comp.cu: a.comp\nout/b.comp.metal out/b.comp.cu" + inputs);
}

TEST_F(CommandLine, BuildToolsRebuildWhenAnIncludeChanges) {
  const std::string command = "'" + program() + "' 'my dir/b.hlsl' -o 'b c.cu' --depfile b.d";
  write("Makefile", "b\\ c.cu:\n\t" + command + "\n-include b.d\n");
  write("build.ninja", "rule port\n  command = " + command + "\n  depfile = b.d\nbuild b$ c.cu: port\n");
  write("my dir/b.hlsl",
        "#include \"a #1.h\"\nRWByteAddressBuffer b;\n[numthreads(1, 1, 1)] void main() { b.Store(0, V); }");
  for (const char* name : {"ninja", "make"}) {
    const auto tool = run::findProgram(name);
    if (!tool) GTEST_SKIP() << name << " is not on the PATH";
    const auto builds = [&] { return holds(run::runProgram({*tool}).output, "--depfile"); };
    fs::remove("b c.cu");
    write("my dir/a #1.h", "#define V 111\n");
    EXPECT_TRUE(builds()) << name;
    EXPECT_FALSE(builds()) << name;
    write("my dir/a #1.h", "#define V 222\n");
    fs::last_write_time("my dir/a #1.h", fs::last_write_time("b c.cu") + std::chrono::seconds(2));
    EXPECT_TRUE(builds()) << name;
    EXPECT_PRED2(holds, contentsOf("b c.cu"), "222");
  }
}

// A host of the library may have set any locale. This one writes 1234.5 as 1.234,5.
TEST(Locale, ChangesNoOutput) {
  struct Continental : std::numpunct<char> {
    char do_decimal_point() const override { return ','; }
    char do_thousands_sep() const override { return '.'; }
    std::string do_grouping() const override { return "\3"; }
  };
  const auto translateAll = [] {
    const Options options{.targets = {Target::Spirv, Target::Hlsl, Target::Msl, Target::Cuda},
                          .specConstants = {{1000, "2.5"}}};
    const Source sources[] = {
        {"a.hlsl",
         "RWBuffer<float> b; [[vk::constant_id(1000)]] const float k = 1;\n[numthreads(1024, 1, 1)] void main() { "
         "b[4321] *= 1234.5 * k; }"},
        {"a.comp", storing("uint(data[4321] * 1234.5 * k)", "layout(constant_id = 1000) const float k = 1;")}};
    std::string all;
    for (const Source& source : sources) {
      for (const Output& output : compile(source, options).outputs) all += output.code + toJson(output.reflections);
    }
    return all;
  };
  const std::string expected = translateAll();
  EXPECT_PRED2(holds, expected, "1234.5f");
  const std::locale before = std::locale::global(std::locale(std::locale::classic(), new Continental));
  EXPECT_TRUE(translateAll() == expected);
  // SPIRV-Tools would print and read numbers in it.
  for (const Result& result : {compile({"a.comp", storing("1")}, {.targets = {Target::SpirvAssembly}}),
                               compile({"a.spvasm", "OpCapability Shader"}, {})}) {
    EXPECT_TRUE(!result.ok() && holds(result.diagnostics[0].message, "locale"));
  }
  std::locale::global(before);
}

}  // namespace
}  // namespace shadeport::test
