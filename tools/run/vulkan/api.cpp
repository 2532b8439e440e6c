#include "run/vulkan/api.h"

#include <dlfcn.h>
#include <fmt/format.h>

#include <cstdlib>
#include <filesystem>
#include <string>

#include "run/stop.h"

namespace shadeport::run::vulkan {
namespace {

namespace fs = std::filesystem;

#ifdef __APPLE__
constexpr const char* kLoaderName = "libvulkan.1.dylib";
#else
constexpr const char* kLoaderName = "libvulkan.so.1";
#endif

#ifndef SHADEPORT_DEPENDENCY_PREFIX
#define SHADEPORT_DEPENDENCY_PREFIX "/usr"
#endif

/// Names the lavapipe among the project's dependencies, if there is one. The loader otherwise finds the system's.
void selectBundledLavapipe() {
  std::error_code absent;
  for (const auto& entry :
       fs::directory_iterator(fs::path(SHADEPORT_DEPENDENCY_PREFIX) / "share/vulkan/icd.d", absent)) {
    if (entry.path().filename().string().starts_with("lvp_icd")) setenv("VK_DRIVER_FILES", entry.path().c_str(), 1);
  }
}

void configureLavapipe(std::optional<uint32_t> wave) {
  // Its cache of compiled shaders would fill the user's home folder with kernels that run once.
  setenv("MESA_SHADER_CACHE_DISABLE", "true", 0);
  // It accepts wider vectors than these, but then computes wave operations wrongly.
  const uint32_t lanes = wave.value_or(0);
  if (lanes == 4 || lanes == 8 || lanes == 16) setenv("LP_NATIVE_VECTOR_WIDTH", std::to_string(lanes * 32).c_str(), 1);
}

PFN_vkGetInstanceProcAddr openLoader() {
  const fs::path bundled = fs::path(SHADEPORT_DEPENDENCY_PREFIX) / "lib" / kLoaderName;
  void* library = dlopen(fs::exists(bundled) ? bundled.c_str() : kLoaderName, RTLD_NOW | RTLD_LOCAL);
  if (library == nullptr) throw Stop(Status::Unavailable, fmt::format("the Vulkan loader is missing: {}", dlerror()));
  return reinterpret_cast<PFN_vkGetInstanceProcAddr>(dlsym(library, "vkGetInstanceProcAddr"));
}

}  // namespace

Api loadApi(std::optional<uint32_t> wave) {
  Api api;
  api.driverChosenByUser = std::getenv("VK_DRIVER_FILES") != nullptr || std::getenv("VK_ICD_FILENAMES") != nullptr;
  if (!api.driverChosenByUser) selectBundledLavapipe();
  configureLavapipe(wave);

  api.find = openLoader();
  const VkApplicationInfo application{.sType = VK_STRUCTURE_TYPE_APPLICATION_INFO,
                                      .pApplicationName = "shadeport-run",
                                      .apiVersion = VK_API_VERSION_1_3};
  const VkInstanceCreateInfo info{.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO, .pApplicationInfo = &application};
  const auto create = api.load<PFN_vkCreateInstance>("vkCreateInstance");
  if (create(&info, nullptr, &api.instance) != VK_SUCCESS) {
    throw Stop(Status::Unavailable,
               "no Vulkan driver was found; install lavapipe, or name a driver in VK_DRIVER_FILES");
  }
#define FUNCTION(name) api.name = api.load<PFN_##name>(#name);
#include "run/vulkan/functions.def"
#undef FUNCTION
  return api;
}

void check(VkResult result, std::string_view action) {
  if (result == VK_SUCCESS) return;
  throw Stop(Status::Failed, fmt::format("Vulkan could not {} (VkResult {})", action, static_cast<int>(result)));
}

}  // namespace shadeport::run::vulkan
