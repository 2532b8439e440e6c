#include "ir/type.h"

#include <fmt/format.h>

#include <array>
#include <functional>

#include "ir/text_words.h"

namespace shadeport::ir {
namespace {

size_t hashOf(const Type& type) {
  size_t hash = static_cast<size_t>(type.kind) + (size_t{type.bits} << 8) + (size_t{type.count} << 16);
  hash = hash * 31 + std::hash<const Type*>()(type.element);
  for (const StructMember& member : type.members) hash = hash * 31 + std::hash<const Type*>()(member.type);
  return type.name.empty() ? hash : hash * 31 + std::hash<std::string>()(type.name);
}

std::string imageText(const Type* type) {
  const ImageShape& shape = type->image;
  return fmt::format("image<{}, {}{}{}{}{}{}{}>", toString(type->element),
                     words::kDimensions[static_cast<size_t>(shape.dimension)], shape.arrayed ? ", arrayed" : "",
                     shape.multisampled ? ", multisampled" : "", shape.storage ? ", storage" : "",
                     shape.depth ? ", depth" : "", shape.format.empty() ? "" : ", ", shape.format);
}

}  // namespace

Types::Types()
    : void_(intern({})),
      bool_(intern({.kind = TypeKind::Bool})),
      i32_(number(TypeKind::Int, 32)),
      u32_(number(TypeKind::Uint, 32)),
      f32_(number(TypeKind::Float, 32)) {}

const Type* Types::intern(Type type) {
  const size_t hash = hashOf(type);
  for (auto [known, end] = byHash_.equal_range(hash); known != end; ++known) {
    if (*known->second == type) return known->second;
  }
  return byHash_.emplace(hash, &storage_.emplace_back(std::move(type)))->second;
}

const Type* Types::number(TypeKind kind, uint32_t bits) {
  return kind == TypeKind::Bool ? bool_ : intern({.kind = kind, .bits = static_cast<uint8_t>(bits)});
}

const Type* Types::vector(const Type* scalar, uint32_t count) {
  return count == 1 ? scalar : intern({.kind = TypeKind::Vector, .count = count, .element = scalar});
}

const Type* Types::packedVector(const Type* scalar, uint32_t count) {
  return intern({.kind = TypeKind::Vector, .packed = true, .count = count, .element = scalar});
}

const Type* Types::matrix(const Type* column, uint32_t columns) {
  return intern({.kind = TypeKind::Matrix, .count = columns, .element = column});
}

const Type* Types::array(const Type* element, uint32_t count, const Inst* length) {
  return intern({.kind = TypeKind::Array, .count = count, .element = element, .length = length});
}

const Type* Types::structure(std::string name, std::vector<StructMember> members) {
  return intern({.kind = TypeKind::Struct, .name = std::move(name), .members = std::move(members)});
}

const Type* Types::pointer(Space space, const Type* pointee) {
  return intern({.kind = TypeKind::Pointer, .space = space, .element = pointee});
}

const Type* Types::image(const Type* scalar, ImageShape shape) {
  return intern({.kind = TypeKind::Image, .element = scalar, .image = std::move(shape)});
}

const Type* Types::sampler(bool compares) { return intern({.kind = TypeKind::Sampler, .image = {.depth = compares}}); }

const Type* Types::sampledImage(const Type* image) {
  return intern({.kind = TypeKind::SampledImage, .element = image});
}

const Type* Types::withScalar(const Type* shape, const Type* scalar) {
  if (shape->is(TypeKind::Matrix)) return matrix(withScalar(shape->element, scalar), shape->count);
  return vector(scalar, shape->width());
}

const Type* Types::withKind(const Type* shape, TypeKind kind) {
  return shape->scalar()->is(kind) ? shape : withScalar(shape, number(kind, shape->scalar()->bits));
}

std::string_view toString(Space space) {
  constexpr std::array kNames = {"function",      "private", "constant", "workgroup", "storage", "uniform",
                                 "push_constant", "handle",  "texel",    "input",     "output",  "device"};
  return kNames[static_cast<size_t>(space)];
}

std::string toString(const Type* type) {
  switch (type->kind) {
    case TypeKind::Void: return "void";
    case TypeKind::Bool: return "bool";
    case TypeKind::Int: return fmt::format("i{}", type->bits);
    case TypeKind::Uint: return fmt::format("u{}", type->bits);
    case TypeKind::Float: return fmt::format("f{}", type->bits);
    case TypeKind::Vector:
      return fmt::format("{}{}<{}>", type->packed ? "packed" : "vec", type->count, toString(type->element));
    case TypeKind::Matrix: return fmt::format("mat{}<{}>", type->count, toString(type->element));
    case TypeKind::Array: return fmt::format("array<{}, {}>", toString(type->element), type->count);
    case TypeKind::Struct: return type->name;
    case TypeKind::Pointer: return fmt::format("ptr<{}, {}>", toString(type->space), toString(type->element));
    case TypeKind::Image: return imageText(type);
    case TypeKind::Sampler: return type->image.depth ? "comparison_sampler" : "sampler";
    case TypeKind::SampledImage: return fmt::format("sampled<{}>", toString(type->element));
  }
  return {};
}

}  // namespace shadeport::ir
