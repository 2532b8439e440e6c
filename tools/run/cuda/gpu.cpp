#include "run/cuda/gpu.h"

#include <fmt/format.h>

#include "run/cuda/library.h"
#include "run/cuda/nvrtc.h"
#include "run/process.h"

namespace shadeport::run {
namespace {

constexpr int kComputeCapabilityMajor = 75;
constexpr int kComputeCapabilityMinor = 76;
constexpr uint32_t kWarpSize = 32;
constexpr size_t kLargestParameter = 32764;

using DevicePointer = unsigned long long;

/// The driver and the first device's primary context. The driver does not survive a fork, so only a child makes one.
class Device {
 public:
  Device() {
    if (!driver_) throw std::runtime_error("the NVIDIA driver (libcuda.so.1) was not found");
    call("cuInit", 0U);
    call("cuDeviceGet", &device_, 0);
  }

  int architecture() const { return 10 * attribute(kComputeCapabilityMajor) + attribute(kComputeCapabilityMinor); }

  void activate() const {
    void* context = nullptr;
    call("cuDevicePrimaryCtxRetain", &context, device_);
    call("cuCtxSetCurrent", context);
  }

  template <typename... Arguments>
  void call(const char* name, Arguments... arguments) const {
    if (const int status = driver_.call(name, arguments...); status != 0) {
      const char* text = nullptr;
      driver_.call("cuGetErrorString", status, &text);
      throw std::runtime_error(fmt::format("{} failed: {} (error {})", name, text ? text : "unknown", status));
    }
  }

 private:
  int attribute(int which) const {
    int value = 0;
    call("cuDeviceGetAttribute", &value, which, device_);
    return value;
  }

  cuda::Library driver_{{"libcuda.so.1"}};
  int device_ = 0;
};

void launch(const Device& device, void* function, const Kernel& kernel, std::map<Binding, DevicePointer>& memory) {
  const Job& job = *kernel.job;
  std::vector<Bytes> values;
  values.reserve(kernel.reflection.parameters.size());
  std::vector<void*> arguments;
  for (const Parameter& parameter : kernel.reflection.parameters) {
    if (parameter.kind == ParameterKind::Buffer) {
      arguments.push_back(&memory.at({parameter.set, parameter.binding}));
    } else {
      // The driver copies as many bytes as the kernel declares, whatever the reflection says.
      values.push_back(valueOf(parameter, job));
      values.back().resize(kLargestParameter);
      arguments.push_back(values.back().data());
    }
  }
  const auto& [x, y, z] = job.groups;
  const auto& block = kernel.reflection.workgroupSize;
  if (x == 0 || y == 0 || z == 0) return;
  device.call("cuLaunchKernel", function, x, y, z, block[0], block[1], block[2], 0U, static_cast<void*>(nullptr),
              arguments.data(), static_cast<void**>(nullptr));
  device.call("cuCtxSynchronize");
}

// After an error the process ends, so nothing needs freeing on that path.
Buffers dispatch(const Device& device, const Kernel& kernel, const std::string& binary) {
  void* module = nullptr;
  void* function = nullptr;
  device.call("cuModuleLoadData", &module, static_cast<const void*>(binary.data()));
  device.call("cuModuleGetFunction", &function, module, kernel.reflection.function.c_str());

  Buffers buffers = kernel.job->buffers;
  std::map<Binding, DevicePointer> memory;
  for (const auto& [binding, bytes] : buffers) {
    device.call("cuMemAlloc_v2", &memory[binding], std::max<size_t>(bytes.size(), 1));
    if (!bytes.empty())
      device.call("cuMemcpyHtoD_v2", memory[binding], static_cast<const void*>(bytes.data()), bytes.size());
  }
  launch(device, function, kernel, memory);
  for (auto& [binding, bytes] : buffers) {
    if (!bytes.empty()) device.call("cuMemcpyDtoH_v2", static_cast<void*>(bytes.data()), memory[binding], bytes.size());
    device.call("cuMemFree_v2", memory[binding]);
  }
  device.call("cuModuleUnload", module);
  return buffers;
}

/// The architecture is in the message.
Outcome probe() {
  return runIsolated(1, [](size_t) { return Outcome{Status::Ran, std::to_string(Device().architecture())}; })[0];
}

}  // namespace

std::vector<Outcome> runOnGpu(std::span<const Kernel> kernels) {
  static const Outcome gpu = probe();
  if (gpu.status != Status::Ran) return {kernels.size(), {Status::Unavailable, "no GPU for CUDA: " + gpu.message}};

  std::vector<NvrtcResult> compiled(kernels.size());
  forEachInParallel(kernels.size(), [&](size_t index) {
    const Kernel& kernel = kernels[index];
    compiled[index] = waveOf(kernel, kWarpSize).value_or(kWarpSize) == kWarpSize
                          ? compileWithNvrtc(kernel.code, std::stoi(gpu.message))
                          : NvrtcResult{Status::Unavailable, "cuda has only waves of 32 lanes"};
  });

  std::optional<Device> device;
  return runIsolated(kernels.size(), [&](size_t index) -> Outcome {
    if (compiled[index].status != Status::Ran) return {compiled[index].status, compiled[index].log};
    if (!device) device.emplace().activate();
    return {Status::Ran, "", dispatch(*device, kernels[index], compiled[index].binary)};
  });
}

}  // namespace shadeport::run
