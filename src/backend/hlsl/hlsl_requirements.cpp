#include "backend/hlsl/hlsl_requirements.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "backend/common/refusals.h"
#include "backend/common/version_gate.h"
#include "backend/hlsl/hlsl_images.h"
#include "ir/constant.h"
#include "ir/derivatives.h"
#include "ir/image_operands.h"
#include "passes/exits.h"
#include "support/diagnostics.h"

namespace shadeport::backend {
namespace {

using namespace ir;

constexpr TargetVersion kFirstVersion = {6, 0};
constexpr uint32_t kConstantBufferBytes = 65536;

/// How many descriptors of a class one shader can have, on resource binding tiers 1, 2 and 3.
struct DescriptorLimit {
  std::string_view registerClass;
  std::string_view name;
  std::array<uint32_t, 3> byTier;
};
constexpr DescriptorLimit kDescriptorLimits[] = {
    {"b", "constant buffers", {14, 14, 1'000'000}},
    {"t", "shader resources", {128, 1'000'000, 1'000'000}},
    {"u", "unordered access views", {64, 64, 1'000'000}},
    {"s", "samplers", {16, 2048, 2048}},
};

void refuseAtomic(const Job& job, const Inst* inst) {
  const Inst* pointer = inst->operands[0];
  if (pointer->type->space == Space::Device) {
    refuse(job, inst->location, "an atomic operation or an 8-bit store through a buffer address");
  }
  if (pointer->pointee()->bits < 32) {
    refuse(job, inst->location, "a 16-bit atomic operation", "Direct3D's have 32 or 64 bits");
  }
  if (!pointer->is(Op::ImageTexel)) return;
  if (imageIn(pointer->operands[0]->type)->image.multisampled) {
    refuse(job, inst->location, "an atomic operation on a multisampled image");
  }
  if (job.options.vulkanAttributes && inst->is(Op::AtomicCompareExchange) && inst->type->holdsFloats()) {
    refuse(job, inst->location, "atomic arithmetic on a float image",
           "under --vulkan-attributes, HLSL has no way to say it");
  }
}

bool isSmallOffset(const Inst* offset) {
  if (offset->type->isScalar()) return signedValue(offset) >= -8 && signedValue(offset) <= 7;
  return std::ranges::all_of(offset->operands, isSmallOffset);
}

bool canEnd(const Inst* loop) {
  const auto leaves = [&](const Inst* inst) { return inst->is(Op::Break) && inst->target == loop; };
  return anyInst(loop->bodies[0], leaves) || anyInst(loop->bodies[1], leaves) || !passes::exitsLeaving(loop).empty();
}

/// Direct3D's basic doubles have no division, no fma and no conversion to or from integers.
bool isExtendedDoubleOperation(const Inst* inst) {
  if (inst->is(Op::Div) || inst->is(Op::Fma)) return inst->type->holdsDoubles();
  if (inst->is(Op::Sign)) return inst->type->holdsDoubles();  // HLSL's gives an int.
  if (!inst->is(Op::Convert)) return false;
  const Inst* from = inst->operands[0];
  return (inst->type->holdsDoubles() && !from->type->holdsFloats()) ||
         (from->type->holdsDoubles() && inst->type->holdsIntegers());
}

class Requirements {
 public:
  explicit Requirements(const Job& job) : job_(job), entry_(job.module.entry()) {}

  void run() {
    requireVersion(job_, kFirstVersion, entry_.function->location, "HLSL output");
    forEachType(job_.module, [&](const Type* type, Location location) { ofType(type, location); });
    forEachInst(job_.module, [&](const Inst* inst) { ofOperation(inst); });
    for (const EntryPoint& entry : job_.module.entryPoints) {
      for (const Inst* parameter : entry.function->parameters) {
        const bool isViewIndex = !parameter->literals.empty() && parameter->literalAs<Builtin>(0) == Builtin::ViewIndex;
        if (isViewIndex) need({6, 1}, parameter->location, "the view index", "ViewInstancingTier1");
      }
    }
    if (const size_t sizes = requestedWaveSizes(job_.reflection).size(); sizes > 0) {
      requireVersion(job_, {6, sizes == 1 ? 6U : 8U}, entry_.function->location,
                     sizes == 1 ? "[WaveSize]" : "a range in [WaveSize]");
    }
    for (const DescriptorLimit& limit : kDescriptorLimits) ofDescriptors(limit);
    if (tier_ > 1) features_.insert(fmt::format("ResourceBindingTier{}", tier_));
    checkConstantBuffers();
    job_.reflection.requiredFeatures.assign(features_.begin(), features_.end());
  }

 private:
  void need(TargetVersion version, Location location, std::string_view construct, std::string feature = "") {
    requireVersion(job_, version, location, construct);
    if (!feature.empty()) features_.insert(std::move(feature));
  }

  void ofType(const Type* type, Location location) {
    if (type->bits == 16) {
      need(kNative16BitTypes, location, "a 16-bit type", "Native16BitShaderOpsSupported");
      features_.insert("-enable-16bit-types");
    }
    if (type->bits == 64) features_.insert(type->holdsFloats() ? "DoublePrecisionFloatShaderOps" : "Int64ShaderOps");
    if (type->image.storage && type->image.multisampled) {
      need({6, 7}, location, "a multisampled storage image", "WriteableMSAATexturesSupported");
    }
  }

  void ofOperation(const Inst* inst) {
    if (isAtomic(inst->op)) ofAtomic(inst);
    if (inst->is(Op::Loop) && !job_.options.vulkanAttributes && !canEnd(inst)) {
      refuse(job_, inst->location, "a loop with no way out", "Direct3D does not allow one");
    }
    if (inst->is(Op::ImageSample)) ofSample(inst);
    if (isExtendedDoubleOperation(inst)) features_.insert("ExtendedDoublesShaderInstructions");
    if (inst->is(Op::PackedDot)) need(kPackedDotProducts, inst->location, "a packed dot product");
    if (takesDerivatives(inst)) {
      need({6, 6}, inst->location, inst->is(Op::Derivative) ? "a derivative" : "an implicit level of detail");
    } else if (hasEffect(inst->op, kWave) || inst->is(Op::Builtin)) {
      features_.insert("WaveOps");
    }
    if (inst->is(Op::ImageLoad)) {
      const ImageShape& shape = inst->operands[0]->type->image;
      const bool isOneWord = shape.format.empty() ? shape.texel == DeclaredTexel{1} : shape.format.starts_with("r32");
      if (shape.storage && !isOneWord) features_.insert("TypedUAVLoadAdditionalFormats");
    }
  }

  void ofAtomic(const Inst* inst) {
    refuseAtomic(job_, inst);
    const Space space = inst->operands[0]->type->space;
    if (inst->type->bits == 64) {
      need({6, 6}, inst->location, "a 64-bit atomic operation",
           space == Space::Workgroup ? "AtomicInt64OnGroupSharedSupported"
           : space == Space::Texel   ? "AtomicInt64OnTypedResourceSupported"
                                     : "");
    }
    if (inst->is(Op::AtomicCompareExchange) && inst->type->holdsFloats()) {
      need({6, 6}, inst->location, "atomic arithmetic on a float image");
    }
  }

  void ofSample(const Inst* inst) {
    const auto advanced = [&](std::string_view construct) {
      need({6, 7}, inst->location, construct, "AdvancedTextureOpsSupported");
    };
    const std::string method = sampleMethod(inst);
    if (method == "SampleCmpLevel") advanced("a comparison at a level other than 0");
    if (method == "SampleCmpGrad" || method == "SampleCmpBias") {
      need({6, 8}, inst->location, "a comparison with gradients or a bias", "SampleCmpGradientAndBiasSupported");
    }
    if (!inst->type->holdsFloats()) advanced("sampling a texture of integers");
    if (findOperand(inst, kImageMinLod)) features_.insert("TiledResourcesTier2");
    const std::optional<size_t> index = findOperand(inst, kImageOffset);
    if (!index) return;
    const Inst* offset = inst->operands[*index];
    if (!offset->is(Op::Constant)) {
      if (!offset->isSpecialized()) advanced("a sampling offset that is not constant");
    } else if (!isSmallOffset(offset)) {
      refuse(job_, inst->location, "this sampling offset", "Direct3D's go from -8 to 7");
    }
  }

  void ofDescriptors(const DescriptorLimit& limit) {
    uint64_t count = 0;
    for (const Parameter& parameter : job_.reflection.parameters) {
      if (parameter.slot.kind != limit.registerClass) continue;
      // An unbounded array is as long as the host makes it, and no tier with a small limit allows one.
      if (parameter.count == 0) tier_ = std::max(tier_, limit.byTier[1] == limit.byTier[2] ? 2U : 3U);
      count += parameter.count;
    }
    if (count > limit.byTier[2]) {
      throw CompileError(entry_.function->location,
                         fmt::format("{} {} are past Direct3D's limit of {}", count, limit.name, limit.byTier[2]));
    }
    tier_ = std::max(tier_, count > limit.byTier[1] ? 3U : count > limit.byTier[0] ? 2U : 1U);
  }

  void checkConstantBuffers() const {
    for (const Inst* global : job_.module.globals) {
      if (global->type->space != Space::Uniform) continue;
      for (const Resource& resource : job_.reflection.resources) {
        const bool isIt = resource.set == global->global->set && resource.binding == global->global->binding;
        if (!isIt || resource.size <= kConstantBufferBytes) continue;
        throw CompileError(global->location,
                           fmt::format("the uniform buffer '{}' takes {} bytes, which is past Direct3D's limit of {}; "
                                       "make it a read-only storage buffer",
                                       resource.name, resource.size, kConstantBufferBytes));
      }
    }
  }

  const Job& job_;
  const EntryPoint& entry_;
  std::set<std::string> features_;
  uint32_t tier_ = 1;
};

}  // namespace

void refuseForHlsl(const Job& job) {
  const auto needsVulkan = [&](const Inst* inst, std::string_view construct) {
    if (job.options.vulkanAttributes) return;
    refuse(job, inst->location, construct, "Direct3D has none; for Vulkan, pass --vulkan-attributes");
  };
  forEachInst(job.module, [&](const Inst* inst) {
    if (inst->is(Op::ReadClock)) needsVulkan(inst, "a shader clock");
    if (inst->is(Op::PointerAt)) needsVulkan(inst, "a buffer address");
    if (inst->is(Op::PointerAt) && inst->global->coherent) {
      refuse(job, inst->location, "coherent or volatile access through a buffer address");
    }
    if (isAtomic(inst->op)) refuseAtomic(job, inst);
  });
}

void requireForHlsl(const Job& job) { Requirements(job).run(); }

std::string compilerComment(const Job& job) {
  const Reflection& reflection = job.reflection;
  const TargetVersion version = reflection.requiredVersion.value_or(kFirstVersion);
  const char stage = reflection.stage == Stage::Compute ? 'c' : reflection.stage == Stage::TessControl ? 'h' : 'd';
  std::string text = fmt::format("// dxc -T {}s_{}_{} -HV 2021", stage, version.release, version.revision);
  for (const std::string& feature : reflection.requiredFeatures) {
    if (feature.starts_with('-')) text += " " + feature;
  }
  if (!reflection.allowsFastMath) text += " -Gis";
  if (job.options.vulkanAttributes) text += " -spirv -fspv-target-env=vulkan1.2 -fvk-use-dx-layout";
  return text + "\n";
}

}  // namespace shadeport::backend
