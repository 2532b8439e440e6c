// The C API, through the shared library as a user links it.
#include <gmock/gmock.h>

#include <cstdint>
#include <cstring>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "shadeport/shadeport_c.h"

namespace {

using testing::HasSubstr;
using OwnedResult = std::unique_ptr<shadeport_result, decltype(&shadeport_result_free)>;

constexpr std::string_view kFill = R"(#include "value.h"
RWStructuredBuffer<uint> data;
[numthreads(8, 1, 1)] void main(uint i : SV_DispatchThreadID) { data[i] = VALUE; })";

OwnedResult compileFill(const std::vector<const char*>& arguments, shadeport_include_callback callback,
                        void* userData = nullptr) {
  return {shadeport_compile("fill.hlsl", kFill.data(), kFill.size(), arguments.data(), arguments.size(), callback,
                            userData),
          shadeport_result_free};
}

/// The content is gone when the callback returns.
void provideValue(void* requests, const char* name, const char* includer, int angled, shadeport_include* include) {
  static_cast<std::vector<std::string>*>(requests)->push_back(std::string(includer) + (angled != 0 ? " <" : " \"") +
                                                              name);
  const std::string content = "#define VALUE 42 // long enough to be on the heap";
  shadeport_include_provide(include, "memory/value.h", content.data(), content.size());
}

TEST(CApi, AResultOwnsItsOutputsAndDependencies) {
  std::vector<std::string> requests;
  const OwnedResult result = compileFill({"-t", "spirv,msl"}, provideValue, &requests);
  ASSERT_EQ(shadeport_result_ok(result.get()), 1) << shadeport_result_messages(result.get());
  EXPECT_THAT(requests, testing::ElementsAre("fill.hlsl \"value.h"));

  const shadeport_output& binary = *shadeport_result_output(result.get(), 0);
  EXPECT_STREQ(binary.target, "spirv");
  EXPECT_EQ(*static_cast<const uint32_t*>(binary.code), 0x07230203U);
  const shadeport_output& text = *shadeport_result_output(result.get(), 1);
  EXPECT_THAT(static_cast<const char*>(text.code), HasSubstr("data[i] = 42u;"));
  EXPECT_EQ(std::strlen(static_cast<const char*>(text.code)), text.size);
  EXPECT_THAT(text.reflection, HasSubstr("main_kernel"));
  EXPECT_EQ(shadeport_result_output(result.get(), 2), nullptr);

  EXPECT_STREQ(shadeport_result_dependency(result.get(), 1), "memory/value.h");
  EXPECT_EQ(shadeport_result_dependency(result.get(), 2), nullptr);
  EXPECT_EQ(shadeport_result_diagnostic(result.get(), 0), nullptr);
}

TEST(CApi, AnIncludeThatNobodyHasIsAnErrorAtItsLine) {
  const auto ignore = [](void*, const char*, const char*, int, shadeport_include*) {};
  const auto fromDisk = [](void*, const char*, const char*, int, shadeport_include* include) {
    shadeport_include_from_disk(include);
  };
  for (const auto callback : std::vector<shadeport_include_callback>{nullptr, ignore, fromDisk}) {
    const OwnedResult result = compileFill({}, callback);
    EXPECT_EQ(shadeport_result_ok(result.get()), 0);
    EXPECT_EQ(shadeport_result_output(result.get(), 0), nullptr);
    const shadeport_diagnostic& error = *shadeport_result_diagnostic(result.get(), 0);
    EXPECT_STREQ(error.severity, "error");
    EXPECT_STREQ(error.file, "fill.hlsl");
    EXPECT_EQ(error.line, 1U);
    EXPECT_THAT(error.message, HasSubstr("value.h"));
  }
}

TEST(CApi, AWrongOptionOrAMissingFileIsAMessage) {
  EXPECT_THAT(shadeport_result_messages(compileFill({"-t", "metal"}, nullptr).get()),
              HasSubstr("'metal' is not one of"));
  const OwnedResult missing(shadeport_compile("no such file.hlsl", nullptr, 0, nullptr, 0, nullptr, nullptr),
                            shadeport_result_free);
  EXPECT_EQ(shadeport_result_ok(missing.get()), 0);
  EXPECT_THAT(shadeport_result_messages(missing.get()), HasSubstr("no such file.hlsl"));
  EXPECT_THAT(shadeport_version(), testing::MatchesRegex("[0-9]+\\.[0-9]+\\.[0-9]+"));
}

}  // namespace
