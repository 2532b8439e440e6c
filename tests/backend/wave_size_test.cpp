#include <gtest/gtest.h>

#include "shadeport/shadeport.h"

namespace shadeport::test {
namespace {

/// The output, or the first diagnostic.
std::string withWaveSize(const std::string& sizes, Target target) {
  const std::string source = "RWStructuredBuffer<uint> sums;\n[numthreads(64, 1, 1)] [WaveSize(" + sizes +
                             ")]\nvoid main(uint i : SV_GroupIndex) { sums[i] = WaveActiveSum(i); }\n";
  const Result result = compile({"a.hlsl", source}, {.targets = {target}});
  return result.ok() ? result.outputs[0].code : toText(result.diagnostics[0]);
}

TEST(WaveSize, StaysInHlslOutput) {
  EXPECT_NE(withWaveSize("64", Target::Hlsl).find("[WaveSize(64)]\nvoid main("), std::string::npos);
  EXPECT_NE(withWaveSize("16, 64, 32", Target::Hlsl).find("[WaveSize(16, 64, 32)]"), std::string::npos);
}

TEST(WaveSize, MustAllow32LanesOnCudaAndMetal) {
  for (const Target target : {Target::Msl, Target::Cuda}) {
    for (const std::string sizes : {"32", "16, 64", "32, 64, 64"}) {
      EXPECT_NE(withWaveSize(sizes, target).find("main_kernel"), std::string::npos) << sizes;
    }
    for (const std::string sizes : {"8", "64", "4, 16"}) {
      const std::string message = withWaveSize(sizes, target);
      EXPECT_TRUE(message.starts_with("a.hlsl:3:")) << message;
      EXPECT_NE(message.find("error: [WaveSize] does not allow 32 lanes"), std::string::npos) << message;
    }
  }
}

}  // namespace
}  // namespace shadeport::test
