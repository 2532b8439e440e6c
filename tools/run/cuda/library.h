#pragma once

#include <dlfcn.h>

#include <stdexcept>
#include <string>
#include <vector>

namespace shadeport::run::cuda {

/// A shared library that is opened at run time and never closed, so that the build needs none of CUDA.
class Library {
 public:
  /// Opens the first of the candidates that exists.
  explicit Library(const std::vector<std::string>& candidates) {
    for (const std::string& candidate : candidates) {
      if (!handle_) handle_ = dlopen(candidate.c_str(), RTLD_NOW | RTLD_LOCAL);
    }
  }

  explicit operator bool() const { return handle_ != nullptr; }

  /// Calls a function that returns a status. The arguments must have exactly the parameters' types.
  template <typename Result = int, typename... Arguments>
  Result call(const char* name, Arguments... arguments) const {
    void* function = dlsym(handle_, name);
    if (!function) throw std::runtime_error(std::string("this version of CUDA lacks ") + name);
    return reinterpret_cast<Result (*)(Arguments...)>(function)(arguments...);
  }

 private:
  void* handle_ = nullptr;
};

}  // namespace shadeport::run::cuda
