#include "backend/hlsl/hlsl_images.h"

#include <fmt/format.h>

#include <algorithm>

#include "ir/constant.h"
#include "ir/image_operands.h"
#include "support/text.h"

namespace shadeport::backend {
namespace {

using namespace ir;

const Inst* optional(const Inst* inst, ImageOperands which) {
  const std::optional<size_t> index = findOperand(inst, which);
  return index ? inst->operands[*index] : nullptr;
}

bool isLevelZero(const Inst* level) { return level == nullptr || isZeroConstant(level); }

/// Only a typed unordered access must say how its format is normalised.
std::string_view normalisation(const ImageShape& shape) {
  const std::string& format = shape.format;
  if (!shape.storage || format.ends_with('f') || format.ends_with('i')) return "";
  if (format.ends_with("snorm") || shape.texel.normalisation == Normalisation::Signed) return "snorm ";
  return !format.empty() || shape.texel.normalisation == Normalisation::Unsigned ? "unorm " : "";
}

/// A method that takes a sampler and coordinates, then `rest`.
Expr callWithSampler(const Inst* inst, std::string_view method, const std::vector<Expr>& rest, Speller& speller) {
  const Operands& pair = inst->operands[0]->operands;
  std::vector<Expr> arguments = {speller.value(pair[1]), speller.value(inst->operands[1])};
  arguments.insert(arguments.end(), rest.begin(), rest.end());
  return spellCall(fmt::format("{}.{}", speller.value(pair[0]).text, method), arguments);
}

/// HLSL lists the optional operands in the IR's order.
Expr sample(const Inst* inst, std::string_view method, Speller& speller) {
  std::vector<Expr> rest = speller.values(std::span(inst->operands).subspan(2));
  if (method == "SampleCmpLevelZero") rest.erase(rest.begin() + 1);
  const bool isCube = imageIn(inst->operands[0]->type)->image.dimension == ImageDimension::Cube;
  if (findOperand(inst, kImageMinLod) && !findOperand(inst, kImageOffset) && !isCube)
    rest.insert(rest.end() - 1, {"0"});
  return callWithSampler(inst, method, rest, speller);
}

std::string_view gatherMethod(const Inst* gather) {
  constexpr std::array kByChannel = {"GatherRed", "GatherGreen", "GatherBlue", "GatherAlpha"};
  return findOperand(gather, kImageCompare) ? "GatherCmp" : kByChannel[gather->literals.at(1)];
}

/// A texel of level 0, which can also be assigned.
Expr texel(const Inst* inst, const Inst* sampleIndex, Speller& speller) {
  const std::string which = sampleIndex == nullptr ? "" : fmt::format(".sample[{}]", speller.value(sampleIndex).text);
  return {fmt::format("{}{}[{}]", speller.value(inst->operands[0]).text, which, speller.value(inst->operands[1]).text)};
}

Expr load(const Inst* inst, Speller& speller) {
  const Inst* level = optional(inst, kImageLod);
  const Inst* sampleIndex = optional(inst, kImageSample);
  if (sampleIndex == nullptr && isLevelZero(level)) return texel(inst, nullptr, speller);
  const Inst* coordinates = inst->operands[1];
  std::vector<Expr> arguments = {speller.value(coordinates),
                                 speller.value(sampleIndex != nullptr ? sampleIndex : level)};
  if (sampleIndex == nullptr) arguments = {spellCall(fmt::format("int{}", coordinates->type->width() + 1), arguments)};
  return spellCall(speller.value(inst->operands[0]).text + ".Load", arguments);
}

uint32_t extentsOf(const ImageShape& shape) {
  const bool isLine = shape.dimension == ImageDimension::D1 || shape.dimension == ImageDimension::Buffer;
  return (isLine ? 1 : shape.dimension == ImageDimension::D3 ? 3 : 2) + (shape.arrayed ? 1 : 0);
}

}  // namespace

uint32_t channelsOf(const Type* image) {
  // Direct3D keeps a 64-bit texel in two 32-bit channels.
  if (image->element->bits == 64) return 1;
  const std::string& format = image->image.format;
  if (!image->image.storage || format.empty()) return image->image.texel.channels;
  if (format.starts_with("rgb")) return 4;
  return format == "r11f_g11f_b10f" ? 3 : format.starts_with("rg") ? 2 : 1;
}

std::string handleType(const Type* type, Speller& speller) {
  constexpr std::array kByDimension = {"Texture1D", "Texture2D", "Texture3D", "TextureCube", "Buffer"};
  const ImageShape& shape = type->image;
  if (type->is(TypeKind::Sampler)) return shape.depth ? "SamplerComparisonState" : "SamplerState";
  const uint32_t channels = channelsOf(type);
  return fmt::format("{}{}{}{}<{}{}{}>", shape.storage ? "RW" : "", kByDimension[static_cast<size_t>(shape.dimension)],
                     shape.multisampled ? "MS" : "", shape.arrayed ? "Array" : "", normalisation(shape),
                     speller.type(type->element), channels == 1 ? "" : std::to_string(channels));
}

std::vector<std::string> imageDimensions(const Inst* inst, const std::string& name, Speller& speller) {
  const ImageShape& shape = inst->operands[0]->type->image;
  const bool wantsSize = inst->is(Op::ImageSize);
  const Inst* level = inst->operands.size() > 1 ? inst->operands[1] : nullptr;
  const bool takesLevel = inst->is(Op::ImageLevels) || !isLevelZero(level);
  const auto spare = [&](std::string_view wanted) { return speller.namer().claim(wanted, "", NameLevel::Local); };

  std::vector<std::string> arguments;
  if (takesLevel) arguments.push_back(level == nullptr ? "0" : speller.value(level).text);
  const std::string size = wantsSize ? name : spare("extent");
  const std::string scalar = speller.type(inst->type->scalar());
  const uint32_t extents = extentsOf(shape);
  std::vector<std::string> lines = {fmt::format("{}{} {};", scalar, extents == 1 ? "" : std::to_string(extents), size)};
  for (uint32_t i = 0; i < extents; ++i) arguments.push_back(extents == 1 ? size : size + "." + "xyz"[i]);
  if (takesLevel || shape.multisampled) {
    arguments.push_back(wantsSize ? spare(takesLevel ? "levels" : "samples") : name);
    lines.push_back(fmt::format("{} {};", scalar, arguments.back()));
  }
  lines.push_back(fmt::format("{}.GetDimensions({});", speller.value(inst->operands[0]).text, join(arguments, ", ")));
  return lines;
}

std::string sampleMethod(const Inst* sample) {
  const bool compares = findOperand(sample, kImageCompare).has_value();
  const std::string stem = compares ? "SampleCmp" : "Sample";
  if (const Inst* level = optional(sample, kImageLod)) {
    return stem + (compares && isLevelZero(level) ? "LevelZero" : "Level");
  }
  return stem + (findOperand(sample, kImageGradients) ? "Grad" : findOperand(sample, kImageBias) ? "Bias" : "");
}

Expr imageOperation(const Inst* inst, Speller& speller) {
  constexpr std::array kDerivatives = {"ddx_coarse", "ddx_fine", "ddy_coarse", "ddy_fine"};
  switch (inst->op) {
    case Op::ImageSample: return sample(inst, sampleMethod(inst), speller);
    case Op::ImageGather: return sample(inst, gatherMethod(inst), speller);
    case Op::ImageLoad: return load(inst, speller);
    case Op::ImageStore:
      return {texel(inst, optional(inst, kImageSample), speller).text + " = " + speller.value(inst->operands[2]).text};
    case Op::ImageTexel: return texel(inst, nullptr, speller);
    case Op::ImageQueryLod:
      return callWithSampler(
          inst, inst->literals[0] == 0 ? "CalculateLevelOfDetail" : "CalculateLevelOfDetailUnclamped", {}, speller);
    default: return spellCall(kDerivatives[inst->literals[0] * 2 + inst->literals[1]], speller.values(inst->operands));
  }
}

}  // namespace shadeport::backend
