#include "run/kernel.h"

#include <fmt/format.h>

#include <algorithm>

namespace shadeport::run {
namespace {

std::optional<std::string> findFaultIn(const Address& address, const Job& job) {
  const std::string holder = address.holder ? "binding " + toString(*address.holder) : "the push constants";
  if (address.holder && !job.buffers.contains(*address.holder))
    return fmt::format("an address is to go into {}, which has no buffer", holder);
  const size_t room = (address.holder ? job.buffers.at(*address.holder) : job.pushConstants).size();
  if (address.offset + sizeof(uint64_t) > room)
    return fmt::format("an address at byte {} does not fit the {} bytes of {}", address.offset, room, holder);
  const auto target = job.buffers.find(address.target);
  if (target == job.buffers.end())
    return fmt::format("an address leads to binding {}, which has no buffer", toString(address.target));
  if (address.targetOffset > target->second.size())
    return fmt::format("an address leads past the end of binding {}", toString(address.target));
  return std::nullopt;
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
  for (const Address& address : job.addresses) {
    if (auto fault = findFaultIn(address, job)) return fault;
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
  if (parameter.kind == ParameterKind::WorkCount) return job.buffers.at(bindingOf(parameter.kind));
  Bytes bytes;
  if (parameter.kind == ParameterKind::PushConstants) {
    bytes = job.pushConstants;
  } else if (parameter.kind == ParameterKind::BufferSize) {
    bytes = bytesOf(static_cast<uint32_t>(job.buffers.at({parameter.set, parameter.binding}).size()));
  } else if (parameter.kind == ParameterKind::GroupCount) {
    bytes = bytesOf(job.groups);
  }
  bytes.resize(parameter.size);
  return bytes;
}

}  // namespace shadeport::run
