#pragma once

#include <stdexcept>
#include <string>

#include "run/cuda/library.h"

namespace shadeport::run::cuda {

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
      throw std::runtime_error(std::string(name) + " failed: " + (text ? text : "unknown") + " (error " +
                               std::to_string(status) + ")");
    }
  }

  /// For freeing, which may fail after another call has.
  template <typename Handle>
  void release(const char* name, Handle handle) const {
    driver_.call(name, handle);
  }

 private:
  static constexpr int kComputeCapabilityMajor = 75;
  static constexpr int kComputeCapabilityMinor = 76;

  int attribute(int which) const {
    int value = 0;
    call("cuDeviceGetAttribute", &value, which, device_);
    return value;
  }

  Library driver_{{"libcuda.so.1"}};
  int device_ = 0;
};

}  // namespace shadeport::run::cuda
