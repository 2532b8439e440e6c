#pragma once

#include <string>

#include "backend/cuda/cuda_support.h"
#include "ir/type.h"

// Surfaces and plain memory hold bytes, so the kernel converts texels itself.
namespace shadeport::backend {

/// How an image's texels are kept. With no declared format, the host describes it at run time.
class TexelFormat {
 public:
  explicit TexelFormat(const ir::Type* image);

  bool isDeclared() const { return channels_ != 0; }
  /// What tells the image's type from those of other formats.
  std::string tag() const;
  /// The type of a texel's bytes.
  std::string storedType() const;
  /// The list of the four channels of the stored texel `v`.
  std::string decode(CudaSupport& support) const;
  /// The stored texel for the four channels `v`.
  std::string encode(CudaSupport& support) const;

 private:
  enum class Encoding { Unorm, Snorm, Unsigned, Signed, Float };

  bool isPacked() const { return bits_ == 10 || bits_ == 11; }
  uint32_t bitsOf(uint32_t channel) const;
  /// The largest integer that a channel holds.
  uint64_t largestIn(uint32_t channel) const;
  std::string storedScalar() const;
  std::string decodeChannel(uint32_t channel, CudaSupport& support) const;
  std::string encodeChannel(uint32_t channel, CudaSupport& support) const;

  std::string scalar_;  ///< Of the channels, as the shader has them.
  std::string name_;
  uint32_t channels_ = 0;
  uint32_t bits_ = 0;
  Encoding encoding_ = Encoding::Unorm;
};

/// Define `load_described<T>(image, p)` and `store_described(image, p, v)` for texels of this scalar. They call
/// `read_stored` and `write_stored`, which must come first.
void addDescribedLoad(const ir::Type* scalar, CudaSupport& support);
void addDescribedStore(const ir::Type* scalar, CudaSupport& support);

}  // namespace shadeport::backend
