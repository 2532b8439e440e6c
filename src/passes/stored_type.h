#pragma once

#include <optional>
#include <vector>

#include "ir/layout.h"
#include "ir/type.h"

// A buffer's offsets and strides are given, and each target has its own rules for laying out a struct. This finds a
// type that the target lays out at the given offsets. For std430's
//
//   struct Tail { vec3 v; uint s; float rest[2]; vec4 w; }      offsets 0, 12, 16, 32
//
// Metal needs `packed_float3 v`, as its float3 takes 16 bytes; HLSL needs two words of padding before `w`; and CUDA
// takes the struct as it is.
namespace shadeport::passes {

enum class Packing { Metal, Cuda, HlslStructured, HlslConstant };

struct PackingRules {
  Packing packing = Packing::Cuda;
  bool isWritable = false;
  /// HLSL: Vulkan's layout rules must give the same offsets as Direct3D's.
  bool portable = false;
  /// HLSL: and so must the rules for a structured buffer, which compilers use for push constants.
  bool fillsRegisters = false;
  uint32_t narrowestBits = 8;  ///< The target has no narrower number.
  uint32_t alignment = 16;     ///< Of the value's address.
};

/// How one type lies in a buffer.
struct StoredType {
  const ir::Type* type = nullptr;
  uint32_t size = 0;  ///< By the target's rules.
  uint32_t alignment = 1;
  bool isLogical = true;              ///< A load gives the shader's own type, with nothing to convert.
  bool isDense = true;                ///< A store touches no padding.
  bool transposed = false;            ///< A matrix whose lines are rows.
  bool wrapped = false;               ///< Each element or line is the first member of a padded struct.
  std::vector<StoredType> children;   ///< By the logical member; or the one element, line or component.
  std::vector<uint32_t> memberIndex;  ///< For each logical member, its place in `type`.
  /// Set where `type` is a plain array of words, to be addressed by this layout.
  std::optional<ir::Layout> asWords;
  bool endsWithData = false;  ///< A struct that can be copied without reading past its last member.
};

bool holdsNumbersBelow(const ir::Type* type, uint32_t bits);

/// Nothing if the target has no such type.
std::optional<StoredType> findStoredType(ir::Types& types, const ir::Type* type, const ir::Layout& layout,
                                         const PackingRules& rules);

}  // namespace shadeport::passes
