#include "run/kernel.h"

#include <fmt/format.h>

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
