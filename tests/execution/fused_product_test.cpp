// OpFmaKHR rounds once, also on a target whose own function need not.
#include <fmt/format.h>
#include <gtest/gtest.h>

#include <cmath>

#include "support/execution.h"

namespace shadeport::test {
namespace {

/// Each thread takes three floats, and stores one. `bits` is the width at which it computes.
std::string fusingModule(int bits) {
  return fmt::format(R"(OpCapability Shader OpCapability Float16 OpCapability FMAKHR OpExtension "SPV_KHR_fma"
OpMemoryModel Logical GLSL450 OpEntryPoint GLCompute %main "main" %id OpExecutionMode %main LocalSize 1 1 1
OpDecorate %id BuiltIn GlobalInvocationId OpDecorate %triples ArrayStride 16 OpDecorate %floats ArrayStride 4
OpDecorate %In Block OpMemberDecorate %In 0 Offset 0 OpDecorate %src DescriptorSet 0 OpDecorate %src Binding 0
OpDecorate %Out Block OpMemberDecorate %Out 0 Offset 0 OpDecorate %dst DescriptorSet 0 OpDecorate %dst Binding 1
%void = OpTypeVoid %fn = OpTypeFunction %void %uint = OpTypeInt 32 0 %zero = OpConstant %uint 0
%uint3 = OpTypeVector %uint 3 %f32 = OpTypeFloat 32 %f16 = OpTypeFloat 16
%f32x4 = OpTypeVector %f32 4 %f16x4 = OpTypeVector %f16 4 %pair = OpTypeVector %f{0} 2
%triples = OpTypeRuntimeArray %f32x4 %floats = OpTypeRuntimeArray %f32 %In = OpTypeStruct %triples %Out = OpTypeStruct %floats
%to_in = OpTypePointer StorageBuffer %In %to_out = OpTypePointer StorageBuffer %Out %to_id = OpTypePointer Input %uint3
%to_triple = OpTypePointer StorageBuffer %f32x4 %to_float = OpTypePointer StorageBuffer %f32
%src = OpVariable %to_in StorageBuffer %dst = OpVariable %to_out StorageBuffer %id = OpVariable %to_id Input
%main = OpFunction %void None %fn %entry = OpLabel %ids = OpLoad %uint3 %id %i = OpCompositeExtract %uint %ids 0
%from = OpAccessChain %to_triple %src %zero %i %wide = OpLoad %f32x4 %from %v = {1} %f{0}x4 %wide
%a = OpVectorShuffle %pair %v %v 3 0 %b = OpVectorShuffle %pair %v %v 3 1 %c = OpVectorShuffle %pair %v %v 3 2
%both = OpFmaKHR %pair %a %b %c %second = OpCompositeExtract %f{0} %both 1 %result = {1} %f32 %second
%to = OpAccessChain %to_float %dst %zero %i OpStore %to %result OpReturn OpFunctionEnd)",
                     bits, bits == 32 ? "OpCopyObject" : "OpFConvert");
}

class FusedCheck {
 public:
  void add(float a, float b, float c, float result) {
    for (const float sign : {1.0F, -1.0F}) {
      inputs_.insert(inputs_.end(), {bitsOf(sign * a), bitsOf(b), bitsOf(sign * c), 0});
      expected_.near(sign * result, 0, fmt::format("fma({}, {}, {})", sign * a, b, sign * c));
    }
  }

  Check atWidth(int bits) const {
    Check check{jobFromText("fused.spvasm", fusingModule(bits), {inputs_})};
    check.job.groups = {static_cast<uint32_t>(expected_.size()), 1, 1};
    return check.writes(1, expected_);
  }

 private:
  Words inputs_;
  Expected expected_;
};

class FusedProducts : public testing::TestWithParam<run::Executor> {};

TEST_P(FusedProducts, RoundOnce) {
  const Result probe = compile({"a.spvasm", fusingModule(32)}, {});
  if (!probe.ok() && probe.diagnostics[0].message.find("FMAKHR") != std::string::npos)
    GTEST_SKIP() << "this SPIRV-Tools does not know SPV_KHR_fma";

  FusedCheck floats;
  const auto addFloats = [&](float a, float b, float c) { floats.add(a, b, c, std::fma(a, b, c)); };
  // The first two products lie halfway between two floats, so that an addend too small for a double decides.
  for (const float c : {0x1p-80F, -0x1p-80F, 0.0F, -1.0F}) {
    addFloats(0x1.001p0F, 0x1.001p0F, c);
    addFloats(0x1.001p0F, 0x1.003p0F, c);
    addFloats(2, 4, c);
  }
  addFloats(0x1p127F, 2, -0x1p127F);
  Random random(1);
  for (int i = 0; i < 32; ++i) {
    const float a = random.between(-100, 100) / 3;
    const float b = random.between(-100, 100) / 7;
    addFloats(a, b, -(a * b));
  }

  FusedCheck halves;
  halves.add(32.03125F, 32.03125F, -1026, 0x1p-10F);
  // 1056 x 1.015625 is 1072.5, and 1056 x 1.046875 is 1105.5.
  halves.add(1056, 1.015625F, 0x1p-14F, 1073);
  halves.add(1056, 1.015625F, 0, 1072);
  halves.add(1056, 1.046875F, -0x1p-14F, 1105);
  halves.add(1056, 1.046875F, 0, 1106);
  expectPasses(GetParam(), std::vector{floats.atWidth(32), halves.atWidth(16)});
}

// On `vulkan` the module would go to the driver as it is.
INSTANTIATE_TEST_SUITE_P(, FusedProducts,
                         testing::Values(run::Executor::Hlsl, run::Executor::Msl, run::Executor::CudaSim,
                                         run::Executor::Cuda),
                         [](const auto& info) { return identifierOf(info.param); });

}  // namespace
}  // namespace shadeport::test
