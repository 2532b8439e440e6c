#include <gtest/gtest.h>

#include <thread>

#include "shadeport/shadeport.h"
#include "support/files.h"

namespace shadeport::test {
namespace {

const Source kSources[] = {
    {"virtual/a.comp",
     "#version 450\n#include \"outer.h\"\nlayout(binding = 0) buffer B { uint b; };\nvoid main() { b = VALUE; }"},
    {"virtual/a.hlsl",
     "\n#include \"outer.h\"\nRWStructuredBuffer<uint> b;\n[numthreads(1, 1, 1)] void main() { b[0] = VALUE; }"}};

Options withValue(const std::string& text) {
  Options options{.targets = {Target::Spirv, Target::Hlsl, Target::Msl, Target::Cuda}};
  options.includeCallback = [text](const IncludeRequest& request) -> std::optional<IncludedFile> {
    if (request.name == "outer.h" && !request.angled) return IncludedFile{"pack:outer", "#include <sub\\inner.h>\r\n"};
    if (request.name != "sub/inner.h" || !request.angled || request.includer != "pack:outer") return std::nullopt;
    return IncludedFile{"pack:inner", text};
  };
  return options;
}

TEST(Library, TheCallbackAnswersIncludes) {
  for (const Source& source : kSources) {
    const Result result = compile(source, withValue("#define VALUE 4321\n"));
    ASSERT_TRUE(result.ok()) << toText(result.diagnostics[0]);
    EXPECT_NE(result.outputs[3].code.find("4321"), std::string::npos);
    EXPECT_EQ(result.dependencies, (std::vector<std::string>{source.path, "pack:outer", "pack:inner"}));

    const Diagnostic error = compile(source, withValue("\n#error no\n")).diagnostics.at(0);
    EXPECT_EQ(std::tie(error.file, error.line, error.sourceLine), std::tuple("pack:inner", 2U, "#error no"));
  }
}

TEST(Library, WithACallbackTheDiskIsNotSearched) {
  const ScratchFolder folder;
  folder.write("outer.h", "#define VALUE 1\n");
  for (const Source& source : kSources) {
    Options options{.includeDirectories = {folder.path()}, .includeCallback = findInclude};
    EXPECT_TRUE(compile(source, options).ok());
    options.includeCallback = [](const IncludeRequest&) { return std::nullopt; };
    EXPECT_FALSE(compile(source, options).ok());
    options.includeCallback = [](const IncludeRequest&) -> IncludedFile {
      throw std::runtime_error("the pack is shut");
    };
    const Diagnostic error = compile(source, options).diagnostics.at(0);
    EXPECT_EQ(error.line, 2U);
    EXPECT_NE(error.message.find("the pack is shut"), std::string::npos) << error.message;
  }
}

TEST(Library, ManyThreadsGetWhatOneGets) {
  const auto translate = [](size_t i) {
    Options options = withValue("#define VALUE " + std::to_string(i) + "\n");
    options.optimize = i % 3 == 0;
    std::string all;
    for (const Output& output : compile(kSources[i % 2], options).outputs)
      all += output.code + toJson(output.reflections);
    return all;
  };
  std::vector<std::string> results(12);
  std::vector<std::thread> threads;
  for (size_t i = 0; i < results.size(); ++i) threads.emplace_back([&, i] { results[i] = translate(i); });
  for (std::thread& thread : threads) thread.join();
  for (size_t i = 0; i < results.size(); ++i) EXPECT_TRUE(!results[i].empty() && results[i] == translate(i)) << i;
}

}  // namespace
}  // namespace shadeport::test
