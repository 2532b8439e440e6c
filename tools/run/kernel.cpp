#include "run/kernel.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstring>

namespace shadeport::run {
namespace {

template <typename T>
Bytes bytesOf(const T& value) {
  Bytes bytes(sizeof value);
  std::memcpy(bytes.data(), &value, sizeof value);
  return bytes;
}

}  // namespace

std::string toString(Binding binding) {
  if (binding.element != 0) return fmt::format("{}.{}.{}", binding.set, binding.binding, binding.element);
  return binding.set == 0 ? std::to_string(binding.binding) : fmt::format("{}.{}", binding.set, binding.binding);
}

std::optional<std::string> findMissingInput(const Reflection& reflection, const Job& job) {
  for (const Resource& resource : reflection.resources) {
    if (resource.kind != ResourceKind::StorageBuffer && resource.kind != ResourceKind::UniformBuffer) continue;
    const Binding binding{resource.set, resource.binding};
    // An unbounded array may have gaps.
    if (resource.count != 0 && !job.buffers.contains(binding)) {
      return fmt::format("the shader needs a buffer for '{}' at binding {}", resource.name, toString(binding));
    }
  }
  if (reflection.pushConstants && job.pushConstants.size() < reflection.pushConstants->size) {
    return fmt::format("the shader needs {} bytes of push constants for '{}', and got {}",
                       reflection.pushConstants->size, reflection.pushConstants->name, job.pushConstants.size());
  }
  return std::nullopt;
}

std::optional<uint32_t> waveOf(const Kernel& kernel, uint32_t usual) {
  const auto attribute = kernel.reflection.attributes.find("wavesize");
  if (kernel.job->wave || attribute == kernel.reflection.attributes.end()) return kernel.job->wave;
  const std::vector<AttributeArgument>& sizes = attribute->second;
  const int64_t least = std::get<int64_t>(sizes.at(0));
  const int64_t most = sizes.size() > 1 ? std::get<int64_t>(sizes[1]) : least;
  return static_cast<uint32_t>(std::max(least, std::min<int64_t>(usual, most)));
}

Bytes valueOf(const Parameter& parameter, const Job& job) {
  Bytes bytes = job.pushConstants;
  if (parameter.kind == ParameterKind::BufferSize) {
    bytes = bytesOf(static_cast<uint32_t>(job.buffers.at({parameter.set, parameter.binding}).size()));
  } else if (parameter.kind == ParameterKind::GroupCount) {
    bytes = bytesOf(job.groups);
  }
  bytes.resize(parameter.size);
  return bytes;
}

}  // namespace shadeport::run
