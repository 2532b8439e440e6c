#include <gmock/gmock.h>

#include <sstream>

#include "shadeport/shadeport.h"
#include "support/execution.h"

namespace shadeport::test {
namespace {

const char* const kMain = R"(#version 450
#include "part.glsl"
layout(binding = 0) buffer Data { uint data[]; };
void main() {
  data[0] = 1005u;

  for (uint i = 1; i < 3; ++i) {
    if (i == 1u) data[i] = part(1008u);
    else

      data[i] = findMSB(int(data[0])) + 1011u;
  }
})";

Options withPart(const std::string& partPath) {
  Options options{.lineDirectives = true};
  options.includeCallback = [partPath](const IncludeRequest&) {
    return IncludedFile{partPath, "uint part(uint x) {\n\n  return x + 2003u;\n}\n"};
  };
  return options;
}

/// The file and line that a C preprocessor would give for the first line that holds `marker`.
std::string presumedPlace(const std::string& code, const std::string& marker) {
  std::istringstream lines(code);
  std::string file;
  int number = 1;
  for (std::string line; std::getline(lines, line); ++number) {
    if (line.find(marker) != std::string::npos) break;
    if (!line.starts_with("#line ")) continue;
    number = std::stoi(line.substr(6)) - 1;
    if (const size_t quote = line.find('"'); quote != std::string::npos) file = line.substr(quote);
  }
  return file + ":" + std::to_string(number);
}

TEST(LineDirectives, LeadEachStatementBackToItsLine) {
  Options options = withPart("part.glsl");
  options.targets = {Target::Hlsl, Target::Msl, Target::Cuda};
  const Result result = compile({"dir/a \"b\".comp", kMain}, options);
  ASSERT_EQ(result.outputs.size(), 3U) << toText(result.diagnostics.at(0));
  for (const Output& output : result.outputs) {
    SCOPED_TRACE(output.code);
    EXPECT_EQ(presumedPlace(output.code, "1005u"), R"("dir/a \"b\".comp":5)");
    EXPECT_EQ(presumedPlace(output.code, "1008u"), R"("dir/a \"b\".comp":8)");
    EXPECT_EQ(presumedPlace(output.code, "1011u"), R"("dir/a \"b\".comp":11)");
    EXPECT_EQ(presumedPlace(output.code, "2003u"), R"("part.glsl":3)");
  }
}

TEST(LineDirectives, ChangeNoResult) {
  Check check{jobFromText("a.comp", kMain)};
  check.job.options = withPart("part.glsl");
  check.writes(0, Expected(Words{1005, 1008 + 2003, 9 + 1011}));
  for (const auto executor : {run::Executor::Hlsl, run::Executor::Msl, run::Executor::CudaSim})
    expectPasses(executor, std::array{check});
}

}  // namespace
}  // namespace shadeport::test
