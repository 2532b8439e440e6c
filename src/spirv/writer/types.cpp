#include <fmt/format.h>

#include <algorithm>

#include "spirv/vocabulary.h"
#include "spirv/writer/declarations.h"
#include "support/diagnostics.h"

namespace shadeport::spirv::writer {
namespace {

using namespace ir;

/// The layout that holds a matrix's stride, which SPIR-V puts on the member whatever arrays lie between.
const Layout& innermostLayout(const Type* type, const Layout& layout) {
  return type->is(TypeKind::Array) ? innermostLayout(type->element, layout.children[0]) : layout;
}

spv::ImageFormat imageFormat(const ImageShape& shape) {
  if (!shape.storage) return spv::ImageFormatUnknown;
  const auto found = std::ranges::find(kImageFormats, shape.format);
  if (found == kImageFormats.end()) throw InternalError(fmt::format("no image format is called '{}'", shape.format));
  return static_cast<spv::ImageFormat>(found - kImageFormats.begin());
}

bool isExtended(spv::ImageFormat format) {
  return (format >= spv::ImageFormatRg32f && format <= spv::ImageFormatR8Snorm) ||
         (format >= spv::ImageFormatRg32i && format <= spv::ImageFormatR8i) ||
         (format >= spv::ImageFormatRgb10a2ui && format <= spv::ImageFormatR8ui);
}

}  // namespace

spv::StorageClass storageClass(Space space) {
  switch (space) {
    case Space::Function: return spv::StorageClassFunction;
    case Space::Private:
    case Space::Constant: return spv::StorageClassPrivate;
    case Space::Workgroup: return spv::StorageClassWorkgroup;
    case Space::Storage: return spv::StorageClassStorageBuffer;
    case Space::Uniform: return spv::StorageClassUniform;
    case Space::PushConstant: return spv::StorageClassPushConstant;
    case Space::Handle: return spv::StorageClassUniformConstant;
    case Space::Texel: return spv::StorageClassImage;
    case Space::Input: return spv::StorageClassInput;
    case Space::Output: break;
  }
  return spv::StorageClassOutput;
}

Id Declarations::type(const Type* type, const Layout* layout) {
  Id& id = types_[{type, layout}];
  if (id != 0) return id;
  switch (type->kind) {
    case TypeKind::Void: return id = binary_.intern(spv::OpTypeVoid, {});
    case TypeKind::Bool:
      return id = layout != nullptr ? number(module_.types.u32()) : binary_.intern(spv::OpTypeBool, {});
    case TypeKind::Int:
    case TypeKind::Uint:
    case TypeKind::Float: return id = number(type);
    case TypeKind::Vector:
      return id = binary_.intern(spv::OpTypeVector, {this->type(type->element, layout), type->count});
    case TypeKind::Matrix: return id = binary_.intern(spv::OpTypeMatrix, {this->type(type->element), type->count});
    case TypeKind::Array:
      if (layout == nullptr) return id = array(this->type(type->element), type->count, 0);
      return id = array(this->type(type->element, layout->children.data()), type->count, layout->stride);
    case TypeKind::Struct: return id = structure(type, layout);
    case TypeKind::Pointer: return id = pointer(type->space, this->type(type->element));
    case TypeKind::Image: return id = image(type);
    case TypeKind::Sampler: return id = binary_.intern(spv::OpTypeSampler, {});
    case TypeKind::SampledImage: break;
  }
  return id = binary_.intern(spv::OpTypeSampledImage, {this->type(type->element)});
}

Id Declarations::pointer(Space space, Id pointee) {
  return binary_.intern(spv::OpTypePointer, {storageClass(space), pointee});
}

Id Declarations::block(const Inst* global) {
  return structure(innermost(global->pointee()), &global->global->layout, global->global);
}

Id Declarations::number(const Type* type) {
  if (type->holdsFloats()) {
    if (type->bits != 32) binary_.require(type->bits == 16 ? spv::CapabilityFloat16 : spv::CapabilityFloat64);
    return binary_.intern(spv::OpTypeFloat, {type->bits});
  }
  if (type->bits == 8) binary_.require(spv::CapabilityInt8);
  if (type->bits == 16) binary_.require(spv::CapabilityInt16);
  if (type->bits == 64) binary_.require(spv::CapabilityInt64);
  return binary_.intern(spv::OpTypeInt, {type->bits, type->holdsSigned() ? 1U : 0U});
}

Id Declarations::array(Id element, uint32_t count, uint32_t stride) {
  Id& id = arrays_[{element, count, stride}];
  if (id != 0) return id;
  id = count == 0 ? binary_.declare(spv::OpTypeRuntimeArray, {element})
                  : binary_.declare(spv::OpTypeArray, {element, u32(count)});
  if (stride != 0) binary_.decorate(id, spv::DecorationArrayStride, {stride});
  return id;
}

Id Declarations::structure(const Type* type, const Layout* layout, const GlobalInfo* blockOf) {
  const bool readOnly = blockOf != nullptr && blockOf->readOnly;
  const bool writeOnly = blockOf != nullptr && blockOf->writeOnly;
  Words members;
  Words placement = {blockOf != nullptr, readOnly, writeOnly};
  for (uint32_t i = 0; i < type->childCount(); ++i) {
    members.push_back(this->type(type->child(i), layout != nullptr ? &layout->children[i] : nullptr));
    if (layout == nullptr) continue;
    const Layout& inner = innermostLayout(type->child(i), layout->children[i]);
    placement.insert(placement.end(), {layout->children[i].offset, inner.stride, inner.rowMajor});
  }
  Id& id = structures_[{type, members + placement}];
  if (id != 0) return id;

  id = binary_.declare(spv::OpTypeStruct, members);
  binary_.name(id, type->name);
  if (blockOf != nullptr) binary_.decorate(id, spv::DecorationBlock);
  for (uint32_t i = 0; i < type->childCount(); ++i) {
    append(binary_[Section::Names], spv::OpMemberName, Words{id, i} + literal(type->members[i].name));
    if (layout != nullptr) decorateMember(id, i, type->child(i), layout->children[i]);
    if (readOnly) binary_.decorateMember(id, i, spv::DecorationNonWritable);
    if (writeOnly) binary_.decorateMember(id, i, spv::DecorationNonReadable);
  }
  return id;
}

void Declarations::decorateMember(Id id, uint32_t index, const Type* member, const Layout& layout) {
  binary_.decorateMember(id, index, spv::DecorationOffset, {layout.offset});
  if (!innermost(member)->is(TypeKind::Matrix)) return;
  const Layout& matrix = innermostLayout(member, layout);
  binary_.decorateMember(id, index, matrix.rowMajor ? spv::DecorationRowMajor : spv::DecorationColMajor);
  binary_.decorateMember(id, index, spv::DecorationMatrixStride, {matrix.stride});
}

const Type* Declarations::texelScalar(const Type* image) {
  const Type* scalar = image->element;
  return scalar->holdsIntegers() && scalar->bits == 64
             ? scalar
             : module_.types.number(scalar->holdsBools() ? TypeKind::Uint : scalar->kind, 32);
}

Id Declarations::image(const Type* type) {
  const ImageShape& shape = type->image;
  const spv::ImageFormat format = imageFormat(shape);
  requireImageCapabilities(shape, format);
  if (texelScalar(type)->bits == 64) {
    binary_.require(spv::CapabilityInt64ImageEXT);
    binary_.requireExtension("SPV_EXT_shader_image_int64");
  }
  constexpr uint32_t kNotDepth = 0;
  return binary_.intern(spv::OpTypeImage,
                        {this->type(texelScalar(type)), kDimensions[static_cast<size_t>(shape.dimension)], kNotDepth,
                         shape.arrayed, shape.multisampled, shape.storage ? 2U : 1U, format});
}

void Declarations::requireImageCapabilities(const ImageShape& shape, spv::ImageFormat format) {
  const auto require = [&](spv::Capability ifStorage, spv::Capability ifSampled) {
    binary_.require(shape.storage ? ifStorage : ifSampled);
  };
  if (shape.dimension == ImageDimension::D1) require(spv::CapabilityImage1D, spv::CapabilitySampled1D);
  if (shape.dimension == ImageDimension::Buffer) require(spv::CapabilityImageBuffer, spv::CapabilitySampledBuffer);
  if (shape.dimension == ImageDimension::Cube && shape.arrayed)
    require(spv::CapabilityImageCubeArray, spv::CapabilitySampledCubeArray);
  if (shape.multisampled && shape.storage) {
    binary_.require(spv::CapabilityStorageImageMultisample);
    if (shape.arrayed) binary_.require(spv::CapabilityImageMSArray);
  }
  if (isExtended(format)) binary_.require(spv::CapabilityStorageImageExtendedFormats);
}

}  // namespace shadeport::spirv::writer
