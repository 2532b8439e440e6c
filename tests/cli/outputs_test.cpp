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
  fs::create_symlink("a.comp", "link.cu");
  for (const Arguments& arguments : std::vector<Arguments>{{"a.comp", "-t", "hlsl", "-o", "./sub/../a.comp"},
                                                           {"a.comp", "-o", "link.cu"},
                                                           {"a.comp", "-o", "a.cu", "--reflect", "a.comp"},
                                                           {"reflect", "a.comp", "-o", "a.comp"},
                                                           {"sub/a.comp", "-o", "sub/v.hlsl"},
                                                           {"a.comp", "a.comp.hlsl", "-t", "hlsl", "-o", "."}}) {
    expectSays(2, arguments, "would overwrite an input");
  }
  expectSays(2, {"a.comp", "sub/a.comp", "-t", "cuda", "-o", "out"}, "another output");
  EXPECT_EQ(contentsOf("a.comp"), storing("1234"));
  EXPECT_EQ(filesIn("."), (Names{"a.comp", "a.comp.hlsl", "link.cu", "sub"}));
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

}  // namespace
}  // namespace shadeport::test
