#include "driver/reflect.h"

#include <fmt/format.h>

#include <algorithm>

#include "ir/constant.h"
#include "ir/text_words.h"

namespace shadeport::driver {
namespace {

using namespace ir;

uint32_t sizeOf(const Type* type, const Layout& layout) {
  uint64_t size = type->is(TypeKind::Array) ? uint64_t{type->count} * layout.stride : extent(type, layout);
  return static_cast<uint32_t>(std::min<uint64_t>(size, UINT32_MAX));
}

std::vector<Member> membersOf(const Type* structure, const Layout& structLayout) {
  std::vector<Member> members;
  for (size_t i = 0; i < structure->members.size(); ++i) {
    const Type* type = structure->members[i].type;
    const Layout* layout = &structLayout.children[i];
    Member member{.name = structure->members[i].name, .offset = layout->offset, .size = sizeOf(type, *layout)};
    for (; type->is(TypeKind::Array); type = type->element, layout = layout->children.data()) {
      member.arraySizes.push_back(type->count);
      member.arrayStrides.push_back(layout->stride);
    }
    member.type = typeName(type);
    member.matrixStride = layout->stride;
    member.rowMajor = layout->rowMajor;
    member.members = membersOf(type, *layout);
    members.push_back(std::move(member));
  }
  return members;
}

void describeHandle(const Type* type, Resource& resource) {
  resource.kind = ResourceKind::Sampler;
  if (type->is(TypeKind::Sampler)) return;
  const Type* image = type->is(TypeKind::SampledImage) ? type->element : type;
  const ImageShape& shape = image->image;
  if (shape.dimension == ImageDimension::Buffer) {
    resource.kind = shape.storage ? ResourceKind::StorageTexelBuffer : ResourceKind::UniformTexelBuffer;
  } else if (image != type) {
    resource.kind = ResourceKind::CombinedImageSampler;
  } else {
    resource.kind = shape.storage ? ResourceKind::StorageImage : ResourceKind::SampledImage;
  }
  resource.image = {std::string(words::kDimensions[static_cast<size_t>(shape.dimension)]), shape.arrayed,
                    shape.multisampled, typeName(image->element), shape.format};
}

Resource describeResource(const Inst* global) {
  const GlobalInfo& info = *global->global;
  Resource resource{.name = global->name, .set = info.set, .binding = info.binding};
  resource.slot = {"binding", info.binding, info.set};
  const Type* type = global->pointee();
  for (; type->is(TypeKind::Array); type = type->element) resource.count *= type->count;
  if (resource.name.empty()) resource.name = type->name;

  if (type->isHandle()) {
    describeHandle(type, resource);
  } else {
    resource.kind = global->type->space == Space::Storage ? ResourceKind::StorageBuffer : ResourceKind::UniformBuffer;
    resource.size = sizeOf(type, info.layout);
    resource.members = membersOf(type, info.layout);
  }
  const bool isWritable = (global->type->space == Space::Storage || type->image.storage) && !info.readOnly;
  if (isWritable) resource.access = info.writeOnly ? Access::Write : Access::ReadWrite;
  return resource;
}

SpecConstant describeConstant(const Inst* constant) {
  SpecConstant described{constant->literals[0], constant->name, typeName(constant->type), constant->bits};
  if (constant->type->holdsBools()) described.value = constant->bits != 0;
  if (constant->type->holdsSigned()) described.value = signedValue(constant);
  if (constant->type->holdsFloats()) described.value = floatValue(constant);
  return described;
}

}  // namespace

std::string typeName(const Type* type) {
  switch (type->kind) {
    case TypeKind::Bool: return "bool";
    case TypeKind::Float: return type->bits == 32 ? "float" : type->bits == 16 ? "half" : "double";
    case TypeKind::Int:
    case TypeKind::Uint: {
      const char* name = type->is(TypeKind::Int) ? "int" : "uint";
      return type->bits == 32 ? name : fmt::format("{}{}_t", name, type->bits);
    }
    case TypeKind::Vector: return fmt::format("{}{}", typeName(type->element), type->count);
    case TypeKind::Matrix: return fmt::format("{}{}x{}", typeName(type->scalar()), type->count, type->element->count);
    default: return type->name;
  }
}

Reflection reflect(const Module& interface, const frontend::Module& source) {
  const EntryPoint& entry = interface.entry();
  Reflection reflection{.stage = entry.stage,
                        .entry = entry.name,
                        .function = entry.name,
                        .workgroupSize = entry.workgroupSize,
                        .allowsFastMath = !entry.strictFloats};
  if (source.attributes.contains(entry.name)) reflection.attributes = source.attributes.at(entry.name);
  if (entry.stage == Stage::Compute) {
    const auto [x, y, z] = entry.workgroupSize;
    reflection.attributes["numthreads"] = {int64_t{x}, int64_t{y}, int64_t{z}};
  }
  for (size_t axis = 0; axis < 3; ++axis) {
    const Inst* size = entry.workgroupSizeValues[axis];
    if (size != nullptr && size->is(Op::SpecConstant)) reflection.workgroupSizeIds[axis] = size->literals[0];
  }
  reflection.printFormats = interface.printFormats;
  uint32_t overlaidBytes = 0;
  for (const Inst* global : interface.globals) {
    if (global->has(kSpecialized)) continue;
    if (global->is(Op::SpecConstant)) {
      reflection.specConstants.push_back(describeConstant(global));
    } else if (global->global->overlaid) {
      overlaidBytes = std::max(overlaidBytes, sizeOf(global->pointee(), global->global->layout));
    } else if (global->type->space == Space::Workgroup) {
      reflection.sharedMemoryBytes += static_cast<uint32_t>(tightSize(global->pointee()));
    } else if (Resource resource = describeResource(global); global->type->space == Space::PushConstant) {
      reflection.pushConstants = {resource.name, resource.size, resource.members};
    } else {
      if (source.counters.contains(resource.name)) resource.counterOf = source.counters.at(resource.name);
      reflection.resources.push_back(std::move(resource));
    }
  }
  reflection.sharedMemoryBytes += overlaidBytes;
  std::ranges::stable_sort(reflection.resources, {},
                           [](const Resource& each) { return std::pair(each.set, each.binding); });
  std::ranges::stable_sort(reflection.specConstants, {}, &SpecConstant::id);
  return reflection;
}

}  // namespace shadeport::driver
