#include "run/arguments.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstring>

#include "run/cuda/descriptors.h"
#include "run/print.h"
#include "run/stop.h"

namespace shadeport::run {
namespace {

constexpr uint32_t kAddressBytes = 8;

bool isTessellationData(ParameterKind kind) {
  return kind >= ParameterKind::InputPoints && kind <= ParameterKind::Vertices;
}

bool isForStorage(const Resource& resource) {
  return resource.kind == ResourceKind::StorageImage || resource.kind == ResourceKind::StorageTexelBuffer;
}

/// One past the last element that the job has at a binding.
template <typename Value>
uint32_t extentOf(const std::map<Binding, Value>& values, const Parameter& parameter) {
  const auto end = values.upper_bound({parameter.set, parameter.binding, UINT32_MAX});
  if (end == values.lower_bound({parameter.set, parameter.binding})) return 0;
  return std::min(std::prev(end)->first.element, kMostDescriptors) + 1;
}

/// Makes the entries of one parameter.
class Entries {
 public:
  Entries(const Parameter& parameter, const Kernel& kernel, Placement& placement)
      : parameter_(parameter),
        kind_(parameter.element.value_or(parameter.kind)),
        reflection_(kernel.reflection),
        job_(*kernel.job),
        placement_(placement) {}

  Bytes all() {
    const uint32_t given = std::max({extentOf(job_.buffers, parameter_), extentOf(job_.samplers, parameter_), 1U});
    const uint32_t count = parameter_.count == 0 ? given : parameter_.count;
    if (count > kMostDescriptors) tooManyDescriptors(parameter_.name);
    Bytes bytes;
    for (uint32_t element = 0; element < count; ++element) {
      const Bytes entry = entryFor({parameter_.set, parameter_.binding, element});
      bytes.insert(bytes.end(), entry.begin(), entry.end());
    }
    return bytes;
  }

 private:
  Bytes entryFor(Binding binding) {
    const bool isCuda = reflection_.target == Target::Cuda;
    if (kind_ == ParameterKind::Sampler) {
      const Sampler sampler = samplerAt(job_, binding);
      return isCuda ? describeSampler(sampler) : bytesOf(placement_.samplerHandle(sampler));
    }
    const bool isAbsent = parameter_.count != 1 && !job_.buffers.contains(binding);
    const Resource* resource = isAbsent ? nullptr : declarationOf(reflection_, job_, binding);
    if (kind_ == ParameterKind::BufferSize)
      return bytesOf(resource ? static_cast<uint32_t>(bytesAt(job_, binding, *resource).size()) : 0);
    if (isCuda && kind_ != ParameterKind::Buffer)
      return resource && resource->image ? cudaImage(binding, *resource) : Bytes(parameter_.size);
    if (!resource) return Bytes(kAddressBytes);
    // A heap's table holds each element as what it is.
    if (!resource->image || (kind_ == ParameterKind::Buffer && (isCuda || !declaresBuffer())))
      return bytesOf(placement_.addressOf(binding));
    const ParameterKind own = isForStorage(*resource) ? ParameterKind::StorageImage : ParameterKind::Texture;
    return bytesOf(placement_.imageHandle(binding, parameter_.count == 1 ? kind_ : own,
                                          layOutImage(job_, binding, *resource), std::nullopt));
  }

  Bytes cudaImage(Binding binding, const Resource& resource) {
    const ImageLayout layout = layOutImage(job_, binding, resource);
    const bool isTexelBuffer = layout.dimension == ShadeportDimension::Buffer;
    const bool isTexture = !isTexelBuffer && !isForStorage(resource);
    // A heap has a table for each kind.
    if (parameter_.count != 1 && isTexture != (kind_ == ParameterKind::Texture)) return Bytes(parameter_.size);
    if (kind_ == ParameterKind::Texture) {
      const auto object = [&](Filter filter) {
        return placement_.imageHandle(binding, kind_, layout, Sampler{.minFilter = filter, .magFilter = filter});
      };
      return describeTexture(layout, object(Filter::Nearest),
                             layout.format->holdsIntegers() ? 0 : object(Filter::Linear));
    }
    if (parameter_.linearMemory || isTexelBuffer) return describeStorageImage(layout, 0, placement_.addressOf(binding));
    return describeStorageImage(layout, placement_.imageHandle(binding, kind_, layout, std::nullopt), 0);
  }

  bool declaresBuffer() const {
    return std::ranges::any_of(reflection_.resources, [&](const Resource& resource) {
      return resource.set == parameter_.set && resource.binding == parameter_.binding && !resource.image;
    });
  }

  const Parameter& parameter_;
  const ParameterKind kind_;
  const Reflection& reflection_;
  const Job& job_;
  Placement& placement_;
};

Bytes withAddresses(Bytes bytes, const std::optional<Binding>& holder, const Job& job, BufferPlacement& placement) {
  for (const Address& address : job.addresses) {
    if (address.holder != holder) continue;
    const uint64_t value = placement.addressOf(address.target) + address.targetOffset;
    std::memcpy(&bytes.at(address.offset), &value, sizeof value);
  }
  return bytes;
}

}  // namespace

void tooManyDescriptors(const std::string& name) {
  throw Stop(Status::Unavailable, fmt::format("'{}' has more than the limit of {} elements", name, kMostDescriptors));
}

std::optional<Binding> bufferOf(const Parameter& parameter) {
  if (parameter.kind == ParameterKind::Buffer && parameter.count == 1) return Binding{parameter.set, parameter.binding};
  if (parameter.kind == ParameterKind::PrintBuffer || isTessellationData(parameter.kind))
    return bindingOf(parameter.kind);
  return std::nullopt;
}

Bytes argumentBytes(const Parameter& parameter, const Kernel& kernel, Placement& placement) {
  switch (parameter.kind) {
    case ParameterKind::Buffer:
    case ParameterKind::BufferSize:
    case ParameterKind::Texture:
    case ParameterKind::StorageImage:
    case ParameterKind::Sampler:
    case ParameterKind::DescriptorTable: return Entries(parameter, kernel, placement).all();
    case ParameterKind::PushConstants: {
      Bytes bytes = initialPushConstants(*kernel.job, placement);
      bytes.resize(parameter.size);
      return bytes;
    }
    default: return valueOf(parameter, *kernel.job);
  }
}

bool isPassedByAddress(const Parameter& parameter) {
  return bufferOf(parameter) || parameter.kind == ParameterKind::DescriptorTable || parameter.count != 1;
}

size_t sizeOfBuffer(const Job& job, Binding buffer) {
  if (buffer == bindingOf(ParameterKind::PrintBuffer)) return kPrintBufferBytes;
  const auto found = job.buffers.find(buffer);
  if (found == job.buffers.end()) throw Stop(Status::Failed, "the job has no buffer at binding " + toString(buffer));
  return found->second.size();
}

Bytes initialBytes(const Job& job, Binding buffer, BufferPlacement& placement) {
  if (buffer == bindingOf(ParameterKind::PrintBuffer)) return emptyPrintBuffer();
  return withAddresses(job.buffers.at(buffer), buffer, job, placement);
}

Bytes initialPushConstants(const Job& job, BufferPlacement& placement) {
  return withAddresses(job.pushConstants, std::nullopt, job, placement);
}

Outcome outcomeOf(const Kernel& kernel, Buffers changed) {
  const Job& job = *kernel.job;
  Outcome outcome{Status::Ran};
  if (const auto print = changed.extract(bindingOf(ParameterKind::PrintBuffer)))
    outcome.printed = readPrintBuffer(print.mapped(), kernel.reflection.printFormats);
  changed.insert(job.buffers.begin(), job.buffers.end());
  for (const Address& address : job.addresses) {
    if (!address.holder) continue;
    std::copy_n(job.buffers.at(*address.holder).begin() + address.offset, kAddressBytes,
                changed.at(*address.holder).begin() + address.offset);
  }
  outcome.buffers = std::move(changed);
  return outcome;
}

}  // namespace shadeport::run
