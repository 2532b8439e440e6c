#include "ir/derivatives.h"
#include "ir/image_operands.h"
#include "spirv/writer/emitter.h"
#include "support/diagnostics.h"

namespace shadeport::spirv::writer {

using namespace ir;

/// An image or sampled image, combined anew where it is a CombineSampler.
Id Emitter::handle(const Inst* source) {
  if (!source->is(Op::CombineSampler)) return idOf(source);
  const Id image = idOf(source->operands[0]);
  const Id sampler = idOf(source->operands[1]);
  const Id combined = value(spv::Op::OpSampledImage, source->type, {image, sampler});
  if (nonUniform_.contains(image) || nonUniform_.contains(sampler)) decorateNonUniform(combined);
  return combined;
}

/// The first operand, without its sampler if it has one.
Id Emitter::imageOperand() {
  const Inst* source = inst_->operands[0];
  if (source->is(Op::CombineSampler)) return idOf(source->operands[0]);
  if (source->type->is(TypeKind::Image)) return idOf(source);
  const Id image = value(spv::Op::OpImage, source->type->element, {idOf(source)});
  if (nonUniform_.contains(idOf(source))) decorateNonUniform(image);
  return image;
}

/// The comparison's reference, then the mask of the other optional operands and those operands.
Words Emitter::optionalOperands() {
  uint32_t mask = 0;
  Words ids;
  const auto add = [&](ImageOperands which, spv::ImageOperandsMask bit) {
    const std::optional<size_t> index = findOperand(inst_, which);
    if (!index) return;
    if (which == kImageOffset && !inst_->operands[*index]->is(Op::Constant)) {
      bit = spv::ImageOperandsMask::Offset;
      binary_.require(spv::Capability::ImageGatherExtended);
    }
    if (which == kImageMinLod) binary_.require(spv::Capability::MinLod);
    mask |= word(bit);
    ids.push_back(operand(*index));
    if (which == kImageGradients) ids.push_back(operand(*index + 1));
  };
  add(kImageBias, spv::ImageOperandsMask::Bias);
  add(kImageLod, spv::ImageOperandsMask::Lod);
  add(kImageGradients, spv::ImageOperandsMask::Grad);
  add(kImageOffset, spv::ImageOperandsMask::ConstOffset);
  add(kImageSample, spv::ImageOperandsMask::Sample);
  add(kImageMinLod, spv::ImageOperandsMask::MinLod);
  const std::optional<size_t> reference = findOperand(inst_, kImageCompare);
  return (reference ? Words{operand(*reference)} : Words{}) + (mask == 0 ? Words{} : Words{mask} + ids);
}

Id Emitter::readTexel(spv::Op op, const Words& leading) {
  const Type* texel = types_.withScalar(inst_->type, declarations_.texelScalar(imageIn(operandType(0))));
  const Id read = value(op, texel, leading + optionalOperands());
  if (inst_->type->scalar()->bits <= texel->scalar()->bits) return convert(read, texel, inst_->type);
  const Type* pair = types_.vector(inst_->type->scalar(), 2);
  return value(spv::Op::OpCompositeConstruct, inst_->type,
               {value(spv::Op::OpBitcast, pair, {read}), idOf(module_.zero(pair))});
}

Id Emitter::texelToWrite() {
  const Type* given = operandType(2);
  const Type* texel = types_.withScalar(given, declarations_.texelScalar(imageIn(operandType(0))));
  if (given->scalar()->bits <= texel->scalar()->bits) return convert(operand(2), given, texel);
  const Id pair = value(spv::Op::OpVectorShuffle, types_.vector(given->scalar(), 2), {operand(2), operand(2), 0, 1});
  return value(spv::Op::OpBitcast, texel, {pair});
}

Id Emitter::emitSample() {
  const bool compares = findOperand(inst_, kImageCompare).has_value();
  Words leading = {handle(inst_->operands[0]), operand(1)};
  if (inst_->is(Op::ImageGather)) {
    if (!compares) leading.push_back(declarations_.u32(inst_->literals.size() > 1 ? inst_->literals[1] : 0));
    return readTexel(compares ? spv::Op::OpImageDrefGather : spv::Op::OpImageGather, leading);
  }
  if (usesImplicitLevel(inst_))
    return readTexel(compares ? spv::Op::OpImageSampleDrefImplicitLod : spv::Op::OpImageSampleImplicitLod, leading);
  return readTexel(compares ? spv::Op::OpImageSampleDrefExplicitLod : spv::Op::OpImageSampleExplicitLod, leading);
}

Id Emitter::emitTexelAccess() {
  const Type* image = imageIn(operandType(0));
  const bool hasFormat = !image->image.format.empty();
  if (inst_->is(Op::ImageLoad)) {
    if (image->image.storage && !hasFormat) binary_.require(spv::Capability::StorageImageReadWithoutFormat);
    return readTexel(image->image.storage ? spv::Op::OpImageRead : spv::Op::OpImageFetch, {imageOperand(), operand(1)});
  }
  if (inst_->is(Op::ImageStore)) {
    if (!hasFormat) binary_.require(spv::Capability::StorageImageWriteWithoutFormat);

    statement(spv::Op::OpImageWrite, Words{operand(0), operand(1), texelToWrite()} + optionalOperands());
    return 0;
  }
  if (!hasFormat)
    throw CompileError(inst_->location, "an atomic operation needs an image with a declared format of one channel");
  const Id sample = inst_->operands.size() > 2 ? operand(2) : declarations_.u32(0);
  const Id pointer = value(spv::Op::OpImageTexelPointer, inst_->type, {operand(0), operand(1), sample});
  if (nonUniform_.contains(operand(0))) decorateNonUniform(pointer);
  return pointer;
}

Id Emitter::emitImageQuery() {
  binary_.require(spv::Capability::ImageQuery);
  if (inst_->is(Op::ImageQueryLod))
    return value(spv::Op::OpImageQueryLod, inst_->type, {handle(inst_->operands[0]), operand(1)});
  const Id image = imageOperand();
  if (inst_->is(Op::ImageLevels)) return value(spv::Op::OpImageQueryLevels, inst_->type, {image});
  if (inst_->is(Op::ImageSamples)) return value(spv::Op::OpImageQuerySamples, inst_->type, {image});
  const ImageShape& shape = imageIn(operandType(0))->image;
  if (shape.storage || shape.multisampled || shape.dimension == ImageDimension::Buffer) {
    return value(spv::Op::OpImageQuerySize, inst_->type, {image});
  }
  return value(spv::Op::OpImageQuerySizeLod, inst_->type,
               {image, inst_->operands.size() > 1 ? operand(1) : declarations_.u32(0)});
}

Id Emitter::emitImage() {
  switch (inst_->op) {
    case Op::ImageOf: return imageOperand();
    case Op::ImageSample:
    case Op::ImageGather: return emitSample();
    case Op::ImageLoad:
    case Op::ImageStore:
    case Op::ImageTexel: return emitTexelAccess();
    case Op::Derivative: {
      constexpr spv::Op kByAxisAndFineness[2][2] = {{spv::Op::OpDPdxCoarse, spv::Op::OpDPdxFine},
                                                    {spv::Op::OpDPdyCoarse, spv::Op::OpDPdyFine}};
      binary_.require(spv::Capability::DerivativeControl);
      return value(kByAxisAndFineness[inst_->literals.at(0)][inst_->literals.at(1)], inst_->type, operands());
    }
    default: return emitImageQuery();
  }
}

}  // namespace shadeport::spirv::writer
