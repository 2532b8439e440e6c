#include <algorithm>
#include <map>
#include <set>
#include <tuple>

#include "backend/hlsl/hlsl_images.h"
#include "backend/hlsl/hlsl_passes.h"
#include "ir/constant.h"
#include "ir/image_operands.h"
#include "passes/dead_code.h"
#include "passes/split_samplers.h"

namespace shadeport::backend {
namespace {

using namespace ir;

constexpr uint32_t kFaces = 6;

bool usesSampler(const Inst* inst) {
  return inst->is(Op::ImageSample) || inst->is(Op::ImageGather) || inst->is(Op::ImageQueryLod);
}

/// The global that a handle is loaded from.
Inst* globalOf(Inst* handle) { return rootOf(handle->is(Op::Load) ? handle->operands[0] : handle); }

/// Repeats the steps from a sampler's global to its handle, from another global.
Inst* loadFrom(Builder& b, const Inst* step, Inst* global) {
  if (step->is(Op::Global)) return global;
  Operands operands = step->operands;
  operands[0] = loadFrom(b, operands[0], global);
  Inst* copy = b.op(step->op, operands);
  copy->flags = step->flags;
  return copy;
}

/// A sampler that is used both with and without a comparison is declared twice.
void typeComparisonSamplers(Module& module) {
  const auto samplerOf = [](const Inst* use) -> Inst*& { return use->operands[0]->operands[1]; };
  std::set<const Inst*> usedPlainly;
  forEachInst(module, [&](const Inst* inst) {
    if (usesSampler(inst) && !findOperand(inst, kImageCompare)) usedPlainly.insert(globalOf(samplerOf(inst)));
  });
  SideTable<Inst*> comparers;
  rewrite(module, [&](Builder& b, Inst* inst) -> Inst* {
    if (!usesSampler(inst) || !findOperand(inst, kImageCompare)) return nullptr;
    Inst* plain = globalOf(samplerOf(inst));
    Inst*& comparer = comparers[plain];
    if (comparer == nullptr) {
      comparer = module.addGlobal(plain->name + (usedPlainly.contains(plain) ? "_compare" : ""), Space::Handle,
                                  passes::withHandle(module.types, plain->pointee(), module.types.sampler(true)),
                                  *plain->global, plain->location);
    }
    const Inst* pair = inst->operands[0];
    Inst* sampler = loadFrom(b, samplerOf(inst), comparer);
    inst->operands[0] = b.emit(Op::CombineSampler, pair->type, {pair->operands[0], sampler});
    return nullptr;
  });
  passes::removeDeadCode(module);
  std::erase_if(module.globals,
                [&](const Inst* global) { return comparers.get(global) != nullptr && !usedPlainly.contains(global); });
}

/// HLSL's types do not tell a depth image from another, so declarations that differ in nothing else are one.
void mergeEqualImages(Module& module) {
  const auto forgetDepth = [&](Inst* value) {
    if (!contains(value->type, [](const Type* type) { return type->is(TypeKind::Image) && type->image.depth; })) return;
    const Type* image = imageIn(value->type);
    ImageShape shape = image->image;
    shape.depth = false;
    const Type* plain = module.types.image(image->element, shape);
    value->type = value->is(Op::CombineSampler) ? module.types.sampledImage(plain)
                                                : passes::withHandle(module.types, value->type, plain);
  };
  std::ranges::for_each(module.globals, forgetDepth);
  forEachInst(module, forgetDepth);

  std::map<std::tuple<const Type*, uint32_t, uint32_t, bool>, Inst*> firsts;
  SideTable<Inst*> twins;
  std::erase_if(module.globals, [&](Inst* global) {
    if (global->type->space != Space::Handle) return false;
    const GlobalInfo& info = *global->global;
    const auto [first, isNew] = firsts.try_emplace({global->type, info.set, info.binding, info.coherent}, global);
    if (!isNew) twins[global] = first->second;
    return !isNew;
  });
  forEachInst(module, [&](Inst* inst) {
    for (Inst*& operand : inst->operands) operand = twins.get(operand) != nullptr ? twins.get(operand) : operand;
  });
}

bool isStorageCube(const Type* type) {
  return type->is(TypeKind::Image) && type->image.storage && type->image.dimension == ImageDimension::Cube;
}

/// The coordinates of a storage cube already count faces as layers.
void flattenStorageCubes(Module& module) {
  rewrite(module, [](Builder& b, Inst* inst) -> Inst* {
    if (!inst->is(Op::ImageSize) || !isStorageCube(inst->operands[0]->type)) return nullptr;
    Inst* size = b.emit(Op::ImageSize, b.types().vector(b.types().u32(), 3), inst->operands);
    Inst* face = b.swizzle(size, {0, 1});
    return inst->type == face->type ? face : b.construct(inst->type, {face, b.div(b.extract(size, 2), b.u32(kFaces))});
  });
  const auto flatten = [&](Inst* value) {
    if (!contains(value->type, isStorageCube)) return;
    const Type* cube = imageIn(value->type);
    ImageShape shape = cube->image;
    shape.dimension = ImageDimension::D2;
    shape.arrayed = true;
    value->type = passes::withHandle(module.types, value->type, module.types.image(cube->element, shape));
  };
  std::ranges::for_each(module.globals, flatten);
  forEachInst(module, flatten);
}

/// Gives the operand that it removes, or null if there was none.
Inst* takeOperand(Inst* inst, ImageOperands which) {
  const std::optional<size_t> index = findOperand(inst, which);
  if (!index) return nullptr;
  Inst* operand = inst->operands[*index];
  const auto first = inst->operands.begin() + static_cast<std::ptrdiff_t>(*index);
  inst->operands.erase(first, first + (which == kImageGradients ? 2 : 1));
  inst->literals[0] &= ~which;
  return operand;
}

/// GLSL compares in an array at level 0 by gradients of zero, and gradients would need Shader Model 6.8.
void compareAtLevelZero(Builder& b, Inst* sample) {
  const std::optional<size_t> gradients = findOperand(sample, kImageGradients);
  if (!gradients || !findOperand(sample, kImageCompare) || findOperand(sample, kImageMinLod)) return;
  if (!isZeroConstant(sample->operands[*gradients]) || !isZeroConstant(sample->operands[*gradients + 1])) return;
  takeOperand(sample, kImageGradients);
  sample->operands.insert(sample->operands.begin() + static_cast<std::ptrdiff_t>(*gradients),
                          b.number(b.types().f32(), 0));
  sample->literals[0] |= kImageLod;
}

/// HLSL's own offset must be a small constant.
void addOffsetToCoordinates(Builder& b, Inst* access) {
  Inst* offset = takeOperand(access, kImageOffset);
  if (offset == nullptr) return;
  Inst*& coordinates = access->operands[1];
  const Type* scalar = coordinates->type->scalar();
  offset = b.convert(b.types().withScalar(offset->type, scalar), offset);
  if (offset->type != coordinates->type) offset = b.construct(coordinates->type, {offset, b.number(scalar, 0)});
  coordinates = b.add(coordinates, offset);
}

class TexelNarrowing {
 public:
  Inst* lower(Builder& b, Inst* inst) {
    if (inst->is(Op::Swizzle)) return swizzle(b, inst);
    if (!inst->is(Op::ImageLoad) && !inst->is(Op::ImageStore)) return nullptr;
    addOffsetToCoordinates(b, inst);
    const uint32_t channels = channelsOf(inst->operands[0]->type);
    if (channels == 4) return nullptr;
    if (inst->is(Op::ImageLoad)) return load(b, inst, channels);
    Inst*& texel = inst->operands[2];
    Operands parts;
    for (uint32_t i = 0; i < channels; ++i) parts.push_back(b.extract(texel, i));
    texel = b.construct(b.types().vector(texel->type->scalar(), channels), parts);
    return nullptr;
  }

 private:
  /// The channels that a format lacks read as 0, and alpha as 1.
  Inst* load(Builder& b, const Inst* inst, uint32_t channels) {
    const Type* scalar = inst->type->scalar();
    Inst* read = b.emit(Op::ImageLoad, b.types().vector(scalar, channels), inst->operands, inst->literals);
    read->flags = inst->flags;
    Operands parts(5 - channels, b.number(scalar, 0));
    parts.front() = read;
    parts.back() = b.number(scalar, 1);
    Inst* whole = b.construct(inst->type, parts);
    reads_[whole] = read;
    return whole;
  }

  Inst* swizzle(Builder& b, const Inst* inst) const {
    Inst* read = reads_.get(inst->operands[0]);
    const bool needsPadding = read == nullptr || std::ranges::max(inst->literals) >= read->type->width();
    return needsPadding ? nullptr : b.swizzle(read, inst->literals);
  }

  SideTable<Inst*> reads_;
};

/// The literal says which of the two levels an ImageQueryLod now gives.
Inst* queryEachLevel(Builder& b, const Inst* query) {
  Inst* clamped = b.emit(Op::ImageQueryLod, query->type->scalar(), query->operands, {0});
  return b.construct(query->type, {clamped, b.emit(Op::ImageQueryLod, clamped->type, query->operands, {1})});
}

/// GLSL's sizes are signed, and GetDimensions fills either kind.
void askForSignedSizes(Module& module) {
  const SideTable<uint32_t> uses = countUses(module);
  rewrite(module, [&](Builder&, Inst* inst) -> Inst* {
    Inst* query = inst->is(Op::Bitcast) && inst->type->holdsSigned() ? inst->operands[0] : nullptr;
    if (query == nullptr || !asksDimensions(query) || uses.get(query) != 1) return nullptr;
    query->type = inst->type;
    return query;
  });
}

void hintName(Inst* query) {
  if (!query->name.empty()) return;
  const std::string_view what = query->is(Op::ImageSize) ? "size" : query->is(Op::ImageLevels) ? "levels" : "samples";
  query->name = globalOf(query->operands[0])->name + "_" + std::string(what);
  query->flags |= kNameIsHint;
}

}  // namespace

void declareTexels(Module& module, const DeclaredTexels& texels, bool forVulkan) {
  const auto declare = [&](Inst* value) {
    const bool isHandle = value->type->space == Space::Handle || (value->is(Op::Load) && value->type->isHandle());
    const auto found = isHandle ? texels.find(globalOf(value)->name) : texels.end();
    const auto isOpen = [](const Type* type) { return type->image.storage && type->image.format.empty(); };
    if (found == texels.end() || !contains(value->type, isOpen)) return;
    const Type* image = imageIn(value->type);
    ImageShape shape = image->image;
    shape.texel = found->second;
    if (forVulkan) shape.texel.channels = 4;
    value->type = passes::withHandle(module.types, value->type, module.types.image(image->element, shape));
  };
  if (texels.empty()) return;
  std::ranges::for_each(module.globals, declare);
  forEachInst(module, declare);
}

void lowerHlslImages(Module& module) {
  if (std::ranges::none_of(module.globals, [](const Inst* global) { return global->type->space == Space::Handle; }))
    return;
  mergeEqualImages(module);
  typeComparisonSamplers(module);
  flattenStorageCubes(module);
  askForSignedSizes(module);
  TexelNarrowing narrowing;
  rewrite(module, [&](Builder& b, Inst* inst) {
    if (inst->is(Op::ImageSample)) compareAtLevelZero(b, inst);
    if (asksDimensions(inst)) hintName(inst);
    return inst->is(Op::ImageQueryLod) ? queryEachLevel(b, inst) : narrowing.lower(b, inst);
  });
}

}  // namespace shadeport::backend
