#include <numeric>

#include "frontend/hlsl/lower/emitter.h"

namespace shadeport::hlsl::lower {
namespace {

using enum Intrinsic;

std::vector<uint32_t> firstComponents(uint32_t count) {
  std::vector<uint32_t> components(count);
  std::iota(components.begin(), components.end(), 0);
  return components;
}

Inst* loadImage(Emitter& e, const Place& image) {
  Inst* handle = load(e, image);
  return image.type->resource->combined ? e.b.emit(Op::ImageOf, handle->type->element, {handle}) : handle;
}

const ir::Type* texelType(Emitter& e, const Inst* handle) {
  const ir::Type* image = handle->type->is(ir::TypeKind::SampledImage) ? handle->type->element : handle->type;
  return e.irTypes().vector(image->element, 4);
}

Inst* narrow(Emitter& e, Inst* texel, const Type* type) {
  return e.b.convert(irType(e.unit, type), e.b.swizzle(texel, firstComponents(type->columns)));
}

/// Adds a level or a sample where the image has them.
Inst* accessTexel(Emitter& e, Op op, const ir::Type* type, const ResourceInfo& image, ir::Operands operands,
                  Inst* levelOrSample) {
  const uint32_t extra = image.hasMips() ? ir::kImageLod : image.multisampled ? ir::kImageSample : ir::ImageOperands{};
  if (extra != 0) operands.push_back(levelOrSample != nullptr ? levelOrSample : e.b.i32(0));
  return e.b.emit(op, type, std::move(operands), {extra});
}

Inst* fetch(Emitter& e, const Place& image, Inst* coordinates, Inst* levelOrSample) {
  Inst* handle = loadImage(e, image);
  return narrow(
      e,
      accessTexel(e, Op::ImageLoad, texelType(e, handle), *image.type->resource, {handle, coordinates}, levelOrSample),
      image.type->element);
}

Inst* lowerLoad(Emitter& e, const IntrinsicCall& call) {
  const ResourceInfo& image = *call.operands[0].type->resource;
  Inst* coordinates = e.b.swizzle(call.value(1), firstComponents(image.coordinates()));
  Inst* levelOrSample = call.id == LoadLevel ? e.b.extract(call.value(1), image.coordinates()) : call.optional(2);
  if (Inst* offset = call.optional(call.id == LoadSample ? 3 : 2)) {
    coordinates = e.b.add(coordinates, image.arrayed ? e.b.construct(coordinates->type, {offset, e.b.i32(0)}) : offset);
  }
  return fetch(e, call.operands[0], coordinates, levelOrSample);
}

Inst* lowerSize(Emitter& e, const IntrinsicCall& call) {
  const ResourceInfo& image = *call.operands[0].type->resource;
  const ir::Type* number = e.irTypes().u32();
  const bool takesLevel = call.expr.index == 2;
  ir::Operands operands = {loadImage(e, call.operands[0])};
  if (image.hasMips()) operands.push_back(takesLevel ? call.value(1) : e.b.u32(0));
  Inst* size = e.b.emit(Op::ImageSize, e.irTypes().vector(number, image.extents()), operands);
  size_t next = call.expr.index;
  const auto give = [&](Inst* value) { storeConverted(e, call.operands[next++], value, call.expr.workType); };
  for (uint32_t i = 0; i < image.extents(); ++i) give(e.b.extract(size, i));
  if (takesLevel || image.multisampled)
    give(e.b.emit(takesLevel ? Op::ImageLevels : Op::ImageSamples, number, {operands[0]}));
  return nullptr;
}

/// Direct3D's standard patterns in sixteenths of a pixel. Those for n samples start at index n.
Inst* lowerSamplePosition(Emitter& e, const IntrinsicCall& call) {
  static constexpr int8_t kPositions[32][2] = {
      {0, 0},   {0, 0},  {4, 4},   {-4, -4}, {-2, -6}, {6, -2}, {-6, 2},  {2, 6},  {1, -3}, {-1, 3},  {5, 1},
      {-3, -5}, {-5, 5}, {-7, -1}, {3, 7},   {7, -7},  {1, 1},  {-1, -3}, {-3, 2}, {4, -1}, {-5, -2}, {2, 5},
      {5, 3},   {3, -5}, {-2, 6},  {0, -7},  {-4, -6}, {-6, 4}, {-8, 0},  {7, -4}, {6, 7},  {-7, -8}};
  ir::Builder& b = e.b;
  const ir::Type* pair = irType(e.unit, call.expr.type);
  ir::Operands positions;
  for (const auto& [x, y] : kPositions)
    positions.push_back(b.construct(pair, {b.number(pair->element, x / 16.0), b.number(pair->element, y / 16.0)}));
  Inst* table = constantTable(e, b.construct(b.types().array(pair, 32), std::move(positions)));
  Inst* count = b.emit(Op::ImageSamples, b.types().u32(), {loadImage(e, call.operands[0])});
  Inst* sample = b.convert(count->type, call.value(1));
  Inst* exists = b.op(Op::Lt, {sample, count});
  exists = b.bitAnd(exists, b.op(Op::Le, {count, b.u32(16)}));
  return b.load(b.access(table, {b.select(exists, b.add(count, sample), b.u32(0))}));
}

/// The methods that take a sampler. They all list their arguments in the order that the IR does.
class Sampling {
 public:
  Sampling(Emitter& e, const IntrinsicCall& call) : e_(e), call_(call), image_(*call.operands[0].type->resource) {
    Inst* handle = load(e, call.operands[0]);
    if (!image_.combined)
      handle = e.b.emit(Op::CombineSampler, e.irTypes().sampledImage(handle->type), {handle, take()});
    operands_ = {handle, take()};
  }

  Inst* lower() {
    const Intrinsic id = call_.id;
    if (id == Lod || id == UnclampedLod) {
      return e_.b.extract(e_.b.emit(Op::ImageQueryLod, e_.irTypes().vector(e_.irTypes().f32(), 2), operands_),
                          id == Lod ? 0 : 1);
    }
    const bool compares = id == GatherCmp || (id >= SampleCmp && id <= SampleCmpGrad);
    if (compares) add(ir::kImageCompare, take());
    if (id >= GatherRed) return narrow(e_, gather(), call_.expr.type);
    if (id == SampleBias || id == SampleCmpBias) add(ir::kImageBias, take());
    if (id == SampleLevel || id == SampleCmpLevel) add(ir::kImageLod, take());
    if (id == SampleCmpLevelZero) add(ir::kImageLod, e_.b.number(e_.irTypes().f32(), 0));
    for (int i = 0; i < 2 && (id == SampleGrad || id == SampleCmpGrad); ++i) add(ir::kImageGradients, take());
    if (!image_.isCube()) addOffset(take());
    add(ir::kImageMinLod, take());
    const ir::Type* type = compares ? e_.irTypes().f32() : texelType(e_, operands_[0]);
    return narrow(e_, e_.b.emit(Op::ImageSample, type, operands_, {present_}), call_.expr.type);
  }

 private:
  Inst* take() { return call_.optional(next_++); }

  void add(ir::ImageOperands which, Inst* operand) {
    if (operand == nullptr) return;
    present_ |= which;
    operands_.push_back(operand);
  }

  void addOffset(Inst* offset) {
    if (offset != nullptr && !ir::isZeroConstant(offset)) add(ir::kImageOffset, offset);
  }

  Inst* gatherOnce() {
    const Override operands(operands_, operands_);
    const Override present(present_, present_);
    addOffset(take());
    const uint32_t channel =
        call_.id == GatherCmp ? 0 : static_cast<uint32_t>(call_.id) - static_cast<uint32_t>(GatherRed);
    return e_.b.emit(Op::ImageGather, texelType(e_, operands_[0]), operands_, {present_, channel});
  }

  /// With four offsets, each component of the result has its own.
  Inst* gather() {
    if (call_.operands.size() - next_ < 4) return gatherOnce();
    ir::Operands components;
    for (uint32_t i = 0; i < 4; ++i) components.push_back(e_.b.extract(gatherOnce(), i));
    return e_.b.construct(texelType(e_, operands_[0]), std::move(components));
  }

  Emitter& e_;
  const IntrinsicCall& call_;
  const ResourceInfo& image_;
  size_t next_ = 1;
  ir::Operands operands_;
  uint32_t present_ = 0;
};

}  // namespace

Inst* lowerImageMethod(Emitter& e, const IntrinsicCall& call) {
  if (call.id <= LoadSample) return lowerLoad(e, call);
  if (call.id == ImageSize) return lowerSize(e, call);
  return call.id == SamplePosition ? lowerSamplePosition(e, call) : Sampling(e, call).lower();
}

Inst* loadTexel(Emitter& e, const Place& texel) {
  return fetch(e, *texel.base, texel.indices[0], texel.indices.size() > 1 ? texel.indices[1] : nullptr);
}

void storeTexel(Emitter& e, const Place& texel, Inst* value) {
  Inst* handle = loadImage(e, *texel.base);
  // As in DXIL, the channels that the type lacks repeat its first.
  std::vector<uint32_t> channels = firstComponents(value->type->width());
  channels.resize(4);
  Inst* whole = e.b.convert(texelType(e, handle), e.b.swizzle(value, std::move(channels)));
  accessTexel(e, Op::ImageStore, e.irTypes().voidType(), *texel.base->type->resource, {handle, texel.indices[0], whole},
              texel.indices.size() > 1 ? texel.indices[1] : nullptr);
}

}  // namespace shadeport::hlsl::lower
