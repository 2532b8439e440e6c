// These guard only how the output reads. After a change that is meant, SHADEPORT_UPDATE_SNAPSHOTS=1 rewrites them.
#include <gtest/gtest.h>

#include <cstdlib>
#include <fstream>

#include "shadeport/shadeport.h"
#include "support/files.h"

namespace shadeport::test {
namespace {

TEST(Snapshots, TheOutputReadsAsItDid) {
  const char* const kExtensions[] = {".hlsl", ".metal", ".cu"};
  for (const std::string name : {"loops.comp", "layout.comp", "waves.hlsl"}) {
    const std::string path = sourcePath("tests/backend/snapshots/" + name).string();
    const Result result = compile({path}, {.targets = {Target::Hlsl, Target::Msl, Target::Cuda}});
    ASSERT_TRUE(result.ok()) << toText(result.diagnostics.at(0));
    for (size_t i = 0; i < result.outputs.size(); ++i) {
      const std::string snapshot = path + kExtensions[i];
      if (std::getenv("SHADEPORT_UPDATE_SNAPSHOTS") != nullptr)
        std::ofstream(snapshot, std::ios::binary) << result.outputs[i].code;
      EXPECT_EQ(result.outputs[i].code, contentsOf(snapshot)) << "SHADEPORT_UPDATE_SNAPSHOTS=1 rewrites " << snapshot;
    }
  }
}

}  // namespace
}  // namespace shadeport::test
