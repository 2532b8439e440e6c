#pragma once

#include <array>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "run/offload/values.h"
#include "run/runner.h"

namespace shadeport::run::offload {

struct Buffer {
  const DataFormat* format = nullptr;
  uint32_t channels = 1;
  std::vector<Bytes> elements;  ///< One for each descriptor.
  Image image;                  ///< Without its format.
};

struct ResourceKindInfo {
  std::string_view name;
  char registerClass;
  ResourceKind descriptor;

  bool hasSampler() const {
    return descriptor == ResourceKind::Sampler || descriptor == ResourceKind::CombinedImageSampler;
  }
  bool hasTexels() const {
    return descriptor != ResourceKind::StorageBuffer && descriptor != ResourceKind::UniformBuffer;
  }
};

/// A buffer or sampler, by name, and where the shader finds it.
struct BoundResource {
  std::string name;
  const ResourceKindInfo* kind = nullptr;
  Binding directX;  ///< The space and the register.
  std::optional<Binding> vulkan;
  std::optional<uint32_t> heapIndex;  ///< In place of both bindings.
};

struct ResultCheck {
  std::string name;
  std::string actual;
  std::string expected;
  Tolerance tolerance;
  uint32_t line = 0;
};

/// The YAML part of a test file. Every name in it leads to a buffer or sampler.
struct Pipeline {
  std::string entry;
  std::map<uint32_t, std::string> specConstants;
  std::array<uint32_t, 3> groups = {1, 1, 1};
  Bytes pushConstants;
  std::map<std::string, Buffer> buffers;
  std::map<std::string, Sampler> samplers;
  std::vector<BoundResource> resources;
  std::vector<ResultCheck> results;
};

/// Throws FileError.
Pipeline readPipeline(const std::string& text);

}  // namespace shadeport::run::offload
