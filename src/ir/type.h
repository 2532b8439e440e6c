#pragma once

#include <cstdint>
#include <map>
#include <span>
#include <string>
#include <vector>

#include "ir/arena.h"
#include "support/declared_texel.h"

namespace shadeport::ir {

enum class TypeKind : uint8_t {
  Void,
  Bool,
  Int,
  Uint,
  Float,
  Vector,
  Matrix,  ///< `count` columns of the float vector `element`.
  Array,   ///< A `count` of 0 is a runtime array.
  Struct,
  Pointer,
  Image,
  Sampler,
  SampledImage,
};

enum class Space : uint8_t {
  Function,
  Private,
  Constant,  ///< A table that is never written.
  Workgroup,
  Storage,
  Uniform,
  PushConstant,
  Handle,  ///< Images and samplers.
  Texel,   ///< One texel of a storage image, for an atomic operation.
  Input,
  Output,
  Device,  ///< Buffer memory that an address leads to: see Op::PointerAt.
};

enum class ImageDimension : uint8_t { D1, D2, D3, Cube, Buffer };

struct ImageShape {
  ImageDimension dimension = ImageDimension::D2;
  bool arrayed = false;
  bool multisampled = false;
  bool storage = false;
  std::string format;  ///< GLSL's spelling, such as "rgba32f"; empty when unknown.
  bool depth = false;  ///< It is sampled or gathered with a comparison.
  // Only a back end whose types hold these sets them.
  bool readOnly = false;
  bool writeOnly = false;
  bool coherent = false;
  DeclaredTexel texel;  ///< Of a storage image without a format.

  bool operator==(const ImageShape&) const = default;
};

struct Inst;
struct Type;

struct StructMember {
  std::string name;
  const Type* type = nullptr;

  bool operator==(const StructMember&) const = default;
};

/// Types are interned, so equal types are equal pointers. They hold no memory layout: see layout.h.
struct Type {
  TypeKind kind = TypeKind::Void;
  uint8_t bits = 0;               ///< Of a number.
  bool packed = false;            ///< A vector that is aligned like its scalars.
  Space space = Space::Function;  ///< Of a pointer.
  uint32_t count = 0;
  const Type* element = nullptr;  ///< Also a pointer's pointee, an image's scalar and a sampled image's image.
  std::string name;               ///< Of a struct.
  std::vector<StructMember> members;
  ImageShape image;
  /// The specialised integer that is an array's length, if one is; `count` is then its default. Such an array is never
  /// in a buffer or a stage's interface, is never constructed, and has no constant but zero.
  const Inst* length = nullptr;
  uint32_t id = 0;  ///< Dense in its module, for side tables.

  bool operator==(const Type&) const = default;

  bool is(TypeKind other) const { return kind == other; }
  bool isScalar() const { return kind >= TypeKind::Bool && kind <= TypeKind::Float; }
  bool isScalarOrVector() const { return isScalar() || is(TypeKind::Vector); }
  bool isComposite() const { return kind >= TypeKind::Vector && kind <= TypeKind::Struct; }
  bool isHandle() const { return kind >= TypeKind::Image; }
  bool isRuntimeArray() const { return is(TypeKind::Array) && count == 0; }

  /// The scalar in a vector or matrix; any other type gives itself.
  const Type* scalar() const { return is(TypeKind::Vector) || is(TypeKind::Matrix) ? element->scalar() : this; }
  bool holdsBools() const { return scalar()->is(TypeKind::Bool); }
  bool holdsFloats() const { return scalar()->is(TypeKind::Float); }
  bool holdsHalves() const { return holdsFloats() && scalar()->bits == 16; }
  bool holdsDoubles() const { return holdsFloats() && scalar()->bits == 64; }
  bool holdsSigned() const { return scalar()->is(TypeKind::Int); }
  bool holdsUnsigned() const { return scalar()->is(TypeKind::Uint); }
  bool holdsIntegers() const { return holdsSigned() || holdsUnsigned(); }
  /// A vector's components; 1 for any other type.
  uint32_t width() const { return is(TypeKind::Vector) ? count : 1; }

  uint32_t childCount() const { return is(TypeKind::Struct) ? static_cast<uint32_t>(members.size()) : count; }
  const Type* child(uint32_t index) const { return is(TypeKind::Struct) ? members[index].type : element; }
};

/// True if `test` holds for the type or for any type inside it.
template <typename Test>
bool contains(const Type* type, const Test& test) {
  if (test(type) || (type->element != nullptr && contains(type->element, test))) return true;
  for (const StructMember& member : type->members) {
    if (contains(member.type, test)) return true;
  }
  return false;
}

/// Owns and interns the types of one module.
class Types {
 public:
  Types();
  Types(const Types&) = delete;
  Types& operator=(const Types&) = delete;

  const Type* voidType() const { return void_; }
  const Type* boolean() const { return bool_; }
  const Type* i32() const { return i32_; }
  const Type* u32() const { return u32_; }
  const Type* f32() const { return f32_; }
  const Type* number(TypeKind kind, uint32_t bits);
  /// A `count` of 1 gives the scalar itself.
  const Type* vector(const Type* scalar, uint32_t count);
  const Type* packedVector(const Type* scalar, uint32_t count);
  const Type* matrix(const Type* column, uint32_t columns);
  const Type* array(const Type* element, uint32_t count, const Inst* length = nullptr);
  /// An array as long as `shape`, of another element.
  const Type* withElement(const Type* shape, const Type* element) {
    return array(element, shape->count, shape->length);
  }
  /// Structs with the same name and members are one type.
  const Type* structure(std::string name, std::vector<StructMember> members);
  const Type* pointer(Space space, const Type* pointee);
  const Type* image(const Type* scalar, ImageShape shape);
  /// `compares` is kept in `image.depth`. The reader never sets it.
  const Type* sampler(bool compares = false);
  const Type* sampledImage(const Type* image);

  /// The scalar, vector or matrix `shape` with another scalar in it.
  const Type* withScalar(const Type* shape, const Type* scalar);
  /// The same, with the scalar's bits kept.
  const Type* withKind(const Type* shape, TypeKind kind);

  /// The type that equals `type` but for its id. All that it refers to must be of this module.
  const Type* intern(Type type);
  /// In the order of their ids, so each comes after those inside it.
  const Arena<Type>& all() const { return storage_; }

 private:
  /// A type with nothing but these, which nearly all are.
  const Type* plain(TypeKind kind, uint32_t bits, Space space, uint32_t count, const Type* element);

  Arena<Type> storage_;
  std::multimap<size_t, const Type*> byHash_;
  const Type *void_, *bool_, *i32_, *u32_, *f32_;
};

/// The text form's spelling, such as `vec3<f32>`. A struct gives its name.
std::string toString(const Type* type);
std::string_view toString(Space space);

}  // namespace shadeport::ir
