#include "run/sim/memory.h"

#include <fmt/format.h>

#include <algorithm>
#include <tuple>

namespace shadeport::run::sim {
namespace {

/// Far from any number that a kernel would take for a handle by mistake.
constexpr ShadeportHandle kFirstHandle = 0x7e57'0000'0000;

bool isWritable(const Kernel& kernel, Binding binding) {
  bool isDeclared = false;
  for (const Resource& resource : kernel.reflection.resources) {
    if (resource.set != binding.set || resource.binding != binding.binding) continue;
    if (resource.access != Access::Read) return true;
    isDeclared = true;
  }
  return !isDeclared || std::ranges::count(kernel.job->addresses, binding, &Address::target) != 0;
}

std::string nameOf(const Kernel& kernel, Binding binding) {
  for (const Parameter& parameter : kernel.reflection.parameters) {
    if (bufferOf(parameter) == binding) return parameter.name;
  }
  const Resource* resource = declarationOf(kernel.reflection, *kernel.job, binding);
  if (!resource) return "binding " + toString(binding);
  return resource->count == 1 ? resource->name : fmt::format("{}[{}]", resource->name, binding.element);
}

bool operator==(const ShadeportSampler& a, const ShadeportSampler& b) {
  const auto scalars = [](const ShadeportSampler& s) {
    return std::tie(s.minFilter, s.magFilter, s.levelFilter, s.comparison, s.compares, s.inTexels, s.minLevel,
                    s.maxLevel, s.levelBias);
  };
  return scalars(a) == scalars(b) && std::ranges::equal(a.address, b.address) && std::ranges::equal(a.border, b.border);
}

}  // namespace

Memory::Memory(const Kernel& kernel) : kernel_(kernel), arena_(kernel.job->lenient) {
  for (const Parameter& parameter : kernel.reflection.parameters) {
    if (const std::optional<Binding> buffer = bufferOf(parameter)) {
      arguments_.push_back(&bufferAt(*buffer));
      continue;
    }
    const Bytes bytes = argumentBytes(parameter, kernel, *this);
    blocks_.emplace_back(arena_, parameter.name, bytes.size()).fill(bytes, false);
    arguments_.push_back(&blocks_.back());
  }
}

// A buffer has its place before it is filled, since addresses may lead back to it.
GuardedBuffer& Memory::bufferAt(Binding binding) {
  if (const auto found = buffers_.find(binding); found != buffers_.end()) return *found->second;
  GuardedBuffer& buffer = blocks_.emplace_back(arena_, nameOf(kernel_, binding), sizeOfBuffer(*kernel_.job, binding));
  buffers_[binding] = &buffer;
  buffer.fill(initialBytes(*kernel_.job, binding, *this), isWritable(kernel_, binding));
  return buffer;
}

uint64_t Memory::addressOf(Binding buffer) { return reinterpret_cast<uintptr_t>(bufferAt(buffer).data()); }

uint64_t Memory::imageHandle(Binding image, ParameterKind kind, const ImageLayout& layout,
                             const std::optional<Sampler>& sampler) {
  constexpr auto kBorder = static_cast<unsigned>(AddressMode::Border);
  const ShadeportSampler forFetching{.address = {kBorder, kBorder, kBorder}, .inTexels = true, .maxLevel = 1000};
  return add({Texture{layout, reinterpret_cast<uint8_t*>(bufferAt(image).data())},
              sampler ? stateOf(*sampler) : forFetching, kind == ParameterKind::StorageImage});
}

uint64_t Memory::samplerHandle(const Sampler& sampler) { return handleOf(stateOf(sampler)); }

ShadeportHandle Memory::handleOf(const ShadeportSampler& state) {
  const auto found = std::ranges::find_if(
      handled_, [&](const Handled& each) { return !each.texture && each.sampler && *each.sampler == state; });
  return found == handled_.end() ? add({.sampler = state}) : kFirstHandle + (found - handled_.begin());
}

ShadeportHandle Memory::add(Handled handled) {
  handled_.push_back(std::move(handled));
  return kFirstHandle + handled_.size() - 1;
}

const Handled* Memory::find(ShadeportHandle handle) const {
  return handle - kFirstHandle < handled_.size() ? &handled_[handle - kFirstHandle] : nullptr;
}

std::optional<std::string> Memory::explain(const void* address) const {
  for (const GuardedBuffer& block : blocks_) {
    if (auto explanation = block.explain(address)) return explanation;
  }
  return std::nullopt;
}

Outcome Memory::outcome() const {
  Buffers changed;
  for (const auto& [binding, buffer] : buffers_) changed[binding] = buffer->contents();
  return outcomeOf(kernel_, std::move(changed));
}

}  // namespace shadeport::run::sim
