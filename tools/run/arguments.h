#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "run/images.h"
#include "run/kernel.h"

namespace shadeport::run {

inline constexpr uint32_t kMostDescriptors = 1U << 20;
[[noreturn]] void tooManyDescriptors(const std::string& name);

/// Where an executor has put a job's buffers. It makes each when it is first asked for it, and knows its address before
/// it fills it, since addresses may form a cycle.
class BufferPlacement {
 public:
  virtual ~BufferPlacement() = default;
  virtual uint64_t addressOf(Binding buffer) = 0;
};

/// The same for images and samplers too.
class Placement : public BufferPlacement {
 public:
  /// `kind` is Texture or StorageImage. A texture's handle carries the state of `sampler`, if there is one.
  virtual uint64_t imageHandle(Binding image, ParameterKind kind, const ImageLayout& layout,
                               const std::optional<Sampler>& sampler) = 0;
  virtual uint64_t samplerHandle(const Sampler& sampler) = 0;
};

/// The buffer that a parameter points at, if it is one of the job's or the print buffer.
std::optional<Binding> bufferOf(const Parameter& parameter);

/// The bytes of any other parameter. A descriptor array or table has an entry for each element: an address or a handle
/// of 8 bytes, a size of 4, or one of CUDA's structs. An element that the job lacks is zeros.
Bytes argumentBytes(const Parameter& parameter, const Kernel& kernel, Placement& placement);

/// True if a CUDA kernel takes the parameter as a pointer, and false if by value.
bool isPassedByAddress(const Parameter& parameter);

/// Stops the job if it has no such buffer.
size_t sizeOfBuffer(const Job& job, Binding buffer);
/// The bytes that a buffer starts with, the job's addresses included.
Bytes initialBytes(const Job& job, Binding buffer, BufferPlacement& placement);
/// The same for the push constants.
Bytes initialPushConstants(const Job& job, BufferPlacement& placement);

/// The outcome of a good run. `changed` has the buffers that the executor made. The print buffer becomes text, and each
/// address gives way to the job's bytes again, so that executors can be compared.
Outcome outcomeOf(const Kernel& kernel, Buffers changed);

}  // namespace shadeport::run
