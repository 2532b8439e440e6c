#pragma once

#include <map>
#include <unordered_map>

#include "ir/module.h"
#include "spirv/writer/binary.h"

namespace shadeport::spirv::writer {

inline bool isBufferSpace(ir::Space space) {
  return space == ir::Space::Storage || space == ir::Space::Uniform || space == ir::Space::PushConstant ||
         space == ir::Space::Device;
}

/// What is inside all the arrays of a type.
inline const ir::Type* innermost(const ir::Type* type) {
  return type->is(ir::TypeKind::Array) ? innermost(type->element) : type;
}

/// Declares types, constants and global variables when they are first asked for, with the capabilities that they need.
class Declarations {
 public:
  Declarations(ir::Module& module, Binary& binary) : module_(module), binary_(binary) {}

  /// With a layout, the type as it is in a buffer: with offsets and strides, and with 32-bit integers for bools.
  Id type(const ir::Type* type, const ir::Layout* layout = nullptr);
  Id pointer(ir::Space space, Id pointee);
  /// The type of a buffer's own struct.
  Id block(const ir::Inst* global);
  /// The scalar that SPIR-V reads from an image. Narrow texels come as 32 bits. Unless the format has 64-bit channels,
  /// a 64-bit number takes two 32-bit unsigned ones, as it does on Direct3D.
  const ir::Type* texelScalar(const ir::Type* image);

  /// A constant, specialisation constant or global variable.
  Id value(const ir::Inst* inst);
  Id u32(uint32_t number) { return value(module_.scalarConstant(module_.types.u32(), number)); }
  Id scope(spv::Scope which) { return u32(word(which)); }
  /// The Input variable behind Op::Builtin.
  Id builtin(ir::Builtin which);
  void requireNarrowStorage(ir::Space space, const ir::Type* pointee);

 private:
  Id number(const ir::Type* type);
  Id array(Id element, uint32_t count, uint32_t stride);
  Id structure(const ir::Type* type, const ir::Layout* layout, const ir::GlobalInfo* blockOf = nullptr);
  void decorateMember(Id id, uint32_t index, const ir::Type* member, const ir::Layout& layout);
  Id image(const ir::Type* type);
  void requireImageCapabilities(const ir::ImageShape& shape, spv::ImageFormat format);

  Id constant(const ir::Inst* inst);
  Id specConstant(const ir::Inst* inst);
  Id global(const ir::Inst* inst);
  Id globalPointee(const ir::Inst* inst);
  void decorateResource(Id id, const ir::Inst* inst);
  void decorateBuiltin(Id id, ir::Builtin which);

  ir::Module& module_;
  Binary& binary_;
  std::map<std::pair<const ir::Type*, const ir::Layout*>, Id> types_;
  std::map<Words, Id> arrays_;
  std::map<std::pair<const ir::Type*, Words>, Id> structures_;
  std::unordered_map<const ir::Inst*, Id> values_;
  std::map<ir::Builtin, Id> builtins_;
};

spv::StorageClass storageClass(ir::Space space);

/// The words of a number of this type, as a constant or a switch label has them.
Words numberWords(const ir::Type* type, uint64_t bits);

}  // namespace shadeport::spirv::writer
