#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string_view>

#include "ir/type.h"

// The names of the types that HLSL has without a declaration.
namespace shadeport::hlsl {

/// A number without a suffix has a literal type until it meets another type. Half and the Min16 types have 32 bits.
enum class Scalar : uint8_t {
  Bool,
  LiteralInt,
  Min16Int,
  Min16Uint,
  Int16,
  Uint16,
  Int,
  Uint,
  Int64,
  Uint64,
  LiteralFloat,
  Min16Float,
  Float16,
  Half,
  Float,
  Double,
};

struct ScalarInfo {
  std::string_view name;
  ir::TypeKind kind;
  uint8_t precision;  ///< The bits that decide which of two types is the wider.
  uint8_t bits;       ///< In memory.
};

const ScalarInfo& info(Scalar scalar);
inline bool isFloat(Scalar scalar) { return scalar >= Scalar::LiteralFloat; }
inline bool isInteger(Scalar scalar) { return scalar != Scalar::Bool && !isFloat(scalar); }
inline bool isUnsigned(Scalar scalar) { return info(scalar).kind == ir::TypeKind::Uint; }
inline bool isLiteral(Scalar scalar) { return scalar == Scalar::LiteralInt || scalar == Scalar::LiteralFloat; }
Scalar integerScalar(uint32_t bits, bool withoutSign);

struct Number {
  int64_t integer = 0;  ///< For a bool or an integer.
  double real = 0;
};

/// `float` has no rows and no columns, `float3` only columns.
struct NumericName {
  Scalar scalar;
  uint32_t rows = 0;
  uint32_t columns = 0;
};
std::optional<NumericName> findNumericName(std::string_view name);

enum class ResourceFamily : uint8_t {
  Sampler,
  ComparisonSampler,
  Image,
  Structured,
  Append,
  Consume,
  Bytes,
  Constants
};

struct ResourceInfo {
  std::string_view name;
  ResourceFamily family;
  char registerClass;
  ir::ImageDimension dimension = ir::ImageDimension::D1;
  bool arrayed = false;
  bool multisampled = false;
  bool combined = false;  ///< Has its own sampler. These are in the namespace `vk`.

  bool isWritable() const { return registerClass == 'u'; }
  bool isSampler() const { return family <= ResourceFamily::ComparisonSampler; }
  bool isBuffer() const { return family >= ResourceFamily::Structured; }
  bool hasElements() const { return family >= ResourceFamily::Structured && family <= ResourceFamily::Consume; }
  bool isCube() const { return dimension == ir::ImageDimension::Cube; }
  bool hasMips() const {
    return family == ResourceFamily::Image && !isWritable() && !multisampled && dimension != ir::ImageDimension::Buffer;
  }
  /// The components of a position within one layer.
  uint32_t axes() const;
  uint32_t coordinates() const { return axes() + (arrayed ? 1 : 0); }
  /// The components of the size, layers last.
  uint32_t extents() const { return coordinates() - (isCube() ? 1 : 0); }
};
std::span<const ResourceInfo> allResources();
const ResourceInfo* findResource(std::string_view name);

/// What a type, function or constant that we do not translate belongs to, such as "ray tracing"; else empty.
std::string_view unsupportedFeatureOf(std::string_view name);

bool isBuiltinTypeName(std::string_view name);

}  // namespace shadeport::hlsl
