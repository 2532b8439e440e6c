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
  if (!shape.storage) return spv::ImageFormat::Unknown;
  const auto found = std::ranges::find(kImageFormats, shape.format);
  if (found == kImageFormats.end()) throw InternalError(fmt::format("no image format is called '{}'", shape.format));
  return static_cast<spv::ImageFormat>(found - kImageFormats.begin());
}

bool isExtended(spv::ImageFormat format) {
  return (format >= spv::ImageFormat::Rg32f && format <= spv::ImageFormat::R8Snorm) ||
         (format >= spv::ImageFormat::Rg32i && format <= spv::ImageFormat::R8i) ||
         (format >= spv::ImageFormat::Rgb10a2ui && format <= spv::ImageFormat::R8ui);
}

}  // namespace

spv::StorageClass storageClass(Space space) {
  switch (space) {
    case Space::Function: return spv::StorageClass::Function;
    case Space::Private:
    case Space::Constant: return spv::StorageClass::Private;
    case Space::Workgroup: return spv::StorageClass::Workgroup;
    case Space::Storage: return spv::StorageClass::StorageBuffer;
    case Space::Uniform: return spv::StorageClass::Uniform;
    case Space::PushConstant: return spv::StorageClass::PushConstant;
    case Space::Handle: return spv::StorageClass::UniformConstant;
    case Space::Texel: return spv::StorageClass::Image;
    case Space::Device: return spv::StorageClass::PhysicalStorageBuffer;
    case Space::Input: return spv::StorageClass::Input;
    case Space::Output: break;
  }
  return spv::StorageClass::Output;
}

Id Declarations::type(const Type* type, const Layout* layout) {
  Id& id = types_[{type, layout}];
  if (id != 0) return id;
  switch (type->kind) {
    case TypeKind::Void: return id = binary_.intern(spv::Op::OpTypeVoid, {});
    case TypeKind::Bool:
      return id = layout != nullptr ? number(module_.types.u32()) : binary_.intern(spv::Op::OpTypeBool, {});
    case TypeKind::Int:
    case TypeKind::Uint:
    case TypeKind::Float: return id = number(type);
    case TypeKind::Vector:
      return id = binary_.intern(spv::Op::OpTypeVector, {this->type(type->element, layout), type->count});
    case TypeKind::Matrix: return id = binary_.intern(spv::Op::OpTypeMatrix, {this->type(type->element), type->count});
    case TypeKind::Array:
      if (layout == nullptr) return id = array(this->type(type->element), type->count, 0);
      return id = array(this->type(type->element, layout->children.data()), type->count, layout->stride);
    case TypeKind::Struct: return id = structure(type, layout);
    case TypeKind::Pointer: return id = pointer(type->space, this->type(type->element));
    case TypeKind::Image: return id = image(type);
    case TypeKind::Sampler: return id = binary_.intern(spv::Op::OpTypeSampler, {});
    case TypeKind::SampledImage: break;
  }
  return id = binary_.intern(spv::Op::OpTypeSampledImage, {this->type(type->element)});
}

Id Declarations::pointer(Space space, Id pointee) {
  return binary_.intern(spv::Op::OpTypePointer, {word(storageClass(space)), pointee});
}

Id Declarations::block(const Inst* global) {
  return structure(innermost(global->pointee()), &global->global->layout, global->global);
}

Id Declarations::number(const Type* type) {
  if (type->holdsFloats()) {
    if (type->bits != 32) binary_.require(type->bits == 16 ? spv::Capability::Float16 : spv::Capability::Float64);
    return binary_.intern(spv::Op::OpTypeFloat, {type->bits});
  }
  if (type->bits == 8) binary_.require(spv::Capability::Int8);
  if (type->bits == 16) binary_.require(spv::Capability::Int16);
  if (type->bits == 64) binary_.require(spv::Capability::Int64);
  return binary_.intern(spv::Op::OpTypeInt, {type->bits, type->holdsSigned() ? 1U : 0U});
}

Id Declarations::array(Id element, uint32_t count, uint32_t stride) {
  Id& id = arrays_[{element, count, stride}];
  if (id != 0) return id;
  id = count == 0 ? binary_.declare(spv::Op::OpTypeRuntimeArray, {element})
                  : binary_.declare(spv::Op::OpTypeArray, {element, u32(count)});
  if (stride != 0) binary_.decorate(id, spv::Decoration::ArrayStride, {stride});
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

  id = binary_.declare(spv::Op::OpTypeStruct, members);
  binary_.name(id, type->name);
  if (blockOf != nullptr) binary_.decorate(id, spv::Decoration::Block);
  for (uint32_t i = 0; i < type->childCount(); ++i) {
    append(binary_[Section::Names], spv::Op::OpMemberName, Words{id, i} + literal(type->members[i].name));
    if (layout != nullptr) decorateMember(id, i, type->child(i), layout->children[i]);
    if (readOnly) binary_.decorateMember(id, i, spv::Decoration::NonWritable);
    if (writeOnly) binary_.decorateMember(id, i, spv::Decoration::NonReadable);
  }
  return id;
}

void Declarations::decorateMember(Id id, uint32_t index, const Type* member, const Layout& layout) {
  binary_.decorateMember(id, index, spv::Decoration::Offset, {layout.offset});
  if (!innermost(member)->is(TypeKind::Matrix)) return;
  const Layout& matrix = innermostLayout(member, layout);
  binary_.decorateMember(id, index, matrix.rowMajor ? spv::Decoration::RowMajor : spv::Decoration::ColMajor);
  binary_.decorateMember(id, index, spv::Decoration::MatrixStride, {matrix.stride});
}

const Type* Declarations::texelScalar(const Type* image) {
  const Type* scalar = image->element;
  if (image->image.format.starts_with("r64")) return scalar;
  return scalar->holdsBools() || scalar->bits == 64 ? module_.types.u32() : module_.types.number(scalar->kind, 32);
}

Id Declarations::image(const Type* type) {
  const ImageShape& shape = type->image;
  const spv::ImageFormat format = imageFormat(shape);
  requireImageCapabilities(shape, format);
  if (texelScalar(type)->bits == 64) {
    binary_.require(spv::Capability::Int64ImageEXT);
    binary_.requireExtension("SPV_EXT_shader_image_int64");
  }
  constexpr uint32_t kNotDepth = 0;
  return binary_.intern(spv::Op::OpTypeImage,
                        {this->type(texelScalar(type)), word(kDimensions[word(shape.dimension)]), kNotDepth,
                         shape.arrayed, shape.multisampled, shape.storage ? 2U : 1U, word(format)});
}

void Declarations::requireImageCapabilities(const ImageShape& shape, spv::ImageFormat format) {
  const auto require = [&](spv::Capability ifStorage, spv::Capability ifSampled) {
    binary_.require(shape.storage ? ifStorage : ifSampled);
  };
  if (shape.dimension == ImageDimension::D1) require(spv::Capability::Image1D, spv::Capability::Sampled1D);
  if (shape.dimension == ImageDimension::Buffer) require(spv::Capability::ImageBuffer, spv::Capability::SampledBuffer);
  if (shape.dimension == ImageDimension::Cube && shape.arrayed)
    require(spv::Capability::ImageCubeArray, spv::Capability::SampledCubeArray);
  if (shape.multisampled && shape.storage) {
    binary_.require(spv::Capability::StorageImageMultisample);
    if (shape.arrayed) binary_.require(spv::Capability::ImageMSArray);
  }
  if (isExtended(format)) binary_.require(spv::Capability::StorageImageExtendedFormats);
}

}  // namespace shadeport::spirv::writer
