#pragma once

#include <cstdint>
#include <span>
#include <string_view>

#include "frontend/hlsl/builtin_types.h"
#include "ir/op.h"

namespace shadeport::hlsl {

enum class Intrinsic : uint8_t {
  Direct,
#define DIRECT(...)
#define FUNCTION(id, ...) id,
#define ALIAS(...)
#define METHOD(id, ...) id,
#define METHOD_ALIAS(...)
#include "frontend/hlsl/sema/intrinsics.def"
};

inline bool isAtomic(Intrinsic id) { return id >= Intrinsic::AtomicAdd && id <= Intrinsic::AtomicCompare; }
/// Gives only a value, and the same one wherever it runs.
inline bool isPure(Intrinsic id) {
  return id < Intrinsic::Ddx || (id >= Intrinsic::All && id <= Intrinsic::PackClampUnsigned);
}

/// The scalars that T may be in a signature. Float leaves out double.
enum class ScalarClass : uint8_t { Any, Numeric, Float, AnyFloat, Integer, Bits32, Bits16 };

/// One row of intrinsics.def.
struct IntrinsicRow {
  Intrinsic id;
  std::string_view name;
  std::string_view signature;
  ScalarClass scalars = ScalarClass::Any;
  ir::Op direct = ir::Op::Constant;
  uint16_t resources = 0;  ///< Zero for a function.

  bool isMethodOf(const ResourceInfo& resource) const;
  bool takesMask() const { return name.starts_with("WaveMask"); }
};

std::span<const IntrinsicRow> allIntrinsics();
/// The first function with this name, or null.
const IntrinsicRow* findIntrinsic(std::string_view name);

}  // namespace shadeport::hlsl
