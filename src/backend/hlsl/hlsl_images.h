#pragma once

#include <optional>
#include <string>
#include <vector>

#include "backend/common/speller.h"

// How HLSL spells images and what is done to them, after `lowerHlslImages`.
namespace shadeport::backend {

/// The components of the type that an image is declared with.
uint32_t channelsOf(const ir::Type* image);

/// Such as `RWTexture2D<unorm float4>` or `SamplerState`.
std::string handleType(const ir::Type* type, Speller& speller);

/// True for the questions that GetDimensions answers, in a statement.
inline bool asksDimensions(const ir::Inst* inst) {
  return inst->is(ir::Op::ImageSize) || inst->is(ir::Op::ImageLevels) || inst->is(ir::Op::ImageSamples);
}
std::vector<std::string> imageDimensions(const ir::Inst* inst, const std::string& name, Speller& speller);

/// The method for an ImageSample, such as "SampleCmpLevelZero".
std::string sampleMethod(const ir::Inst* sample);

/// Any other operation on an image.
Expr imageOperation(const ir::Inst* inst, Speller& speller);

}  // namespace shadeport::backend
