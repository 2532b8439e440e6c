#pragma once

#include <functional>
#include <map>
#include <vector>

#include "run/arguments.h"
#include "run/cuda/device.h"
#include "run/cuda/driver_types.h"

namespace shadeport::run::cuda {

/// One job's buffers, arrays and objects on the device, until the end of the scope.
class GpuMemory final : public Placement {
 public:
  GpuMemory(const Device& device, const Job& job) : device_(device), job_(job) {}
  ~GpuMemory() override;
  GpuMemory(const GpuMemory&) = delete;
  GpuMemory& operator=(const GpuMemory&) = delete;

  uint64_t addressOf(Binding buffer) override;
  uint64_t imageHandle(Binding image, ParameterKind kind, const ImageLayout& layout,
                       const std::optional<Sampler>& sampler) override;
  /// CUDA has no such thing: a kernel takes a sampler as plain data.
  uint64_t samplerHandle(const Sampler& sampler) override;

  /// A copy of the bytes in device memory.
  DevicePointer upload(const Bytes& bytes);
  /// The buffers and the images of the surfaces, as they are now.
  Buffers readBack() const;

 private:
  struct Array {
    void* handle = nullptr;
    ImageLayout layout;  ///< With the format that the array has.
  };

  DevicePointer allocate(size_t size);
  void fill(DevicePointer address, const Bytes& bytes) const;
  const Array& arrayFor(Binding image, const ImageLayout& layout, bool isSurface);
  void* levelOf(const Array& array, unsigned level) const;
  /// Between a level and its texels, which start at `texels`.
  void copyLevel(const Array& array, unsigned level, uint8_t* texels, bool toDevice) const;

  const Device& device_;
  const Job& job_;
  std::map<Binding, DevicePointer> buffers_;
  std::map<Binding, Array> textures_;
  std::map<Binding, Array> surfaces_;
  std::vector<std::function<void()>> releases_;
};

}  // namespace shadeport::run::cuda
