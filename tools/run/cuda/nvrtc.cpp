#include "run/cuda/nvrtc.h"

#include <fmt/format.h>

#include <cstdlib>

#include "run/cuda/library.h"
#include "run/process.h"

namespace shadeport::run {
namespace {

namespace fs = std::filesystem;

std::vector<fs::path> toolkitFolders() {
  std::vector<fs::path> folders;
  for (const char* variable : {"CUDA_HOME", "CUDA_PATH"}) {
    if (const char* folder = std::getenv(variable)) folders.emplace_back(folder);
  }
  if (const auto nvcc = findProgram("nvcc")) folders.push_back(nvcc->parent_path().parent_path());
  folders.emplace_back("/usr/local/cuda");
  return folders;
}

std::vector<std::string> candidates() {
  std::vector<std::string> paths;
  for (const char* name : {"libnvrtc.so", "libnvrtc.so.13", "libnvrtc.so.12"}) {
    paths.emplace_back(name);
    for (const fs::path& folder : toolkitFolders())
      paths.insert(paths.end(), {folder / "lib64" / name, folder / "lib" / name});
  }
  return paths;
}

const cuda::Library& nvrtc() {
  static const cuda::Library library(candidates());
  return library;
}

bool hasCache() {
  std::pair<int, int> version;
  nvrtc().call("nvrtcVersion", &version.first, &version.second);
  return version >= std::pair(12, 9);
}

std::string fetch(void* program, const char* getSize, const char* getBytes) {
  size_t size = 0;
  nvrtc().call(getSize, program, &size);
  std::string bytes(size, '\0');
  if (size != 0) nvrtc().call(getBytes, program, bytes.data());
  return bytes;
}

}  // namespace

NvrtcResult compileWithNvrtc(const std::string& code, int architecture, bool flushDenormals) {
  if (!nvrtc()) return {Status::Unavailable, "NVRTC was not found; set CUDA_HOME to the CUDA toolkit's folder"};
  const std::string target = fmt::format("--gpu-architecture=sm_{}", architecture);
  std::vector options = {target.c_str(), "--std=c++17"};
  if (flushDenormals) options.push_back("--ftz=true");
  // The cache starts the driver in this process, and then no child of it could use the GPU.
  if (hasCache()) options.push_back("--no-cache");

  void* program = nullptr;
  const char* const* none = nullptr;
  int status = nvrtc().call("nvrtcCreateProgram", &program, code.c_str(), "kernel.cu", 0, none, none);
  NvrtcResult result;
  if (status == 0) {
    status = nvrtc().call("nvrtcCompileProgram", program, static_cast<int>(options.size()), options.data());
    result.log = fetch(program, "nvrtcGetProgramLogSize", "nvrtcGetProgramLog");
    result.log.erase(result.log.find_last_not_of('\0') + 1);
    if (status == 0) result = {Status::Ran, result.log, fetch(program, "nvrtcGetCUBINSize", "nvrtcGetCUBIN")};
    nvrtc().call("nvrtcDestroyProgram", &program);
  }
  if (status != 0 && result.log.empty()) result.log = nvrtc().call<const char*>("nvrtcGetErrorString", status);
  return result;
}

}  // namespace shadeport::run
