#include "backend/slot_options.h"

#include <fmt/format.h>

#include <algorithm>

#include "support/diagnostics.h"

namespace shadeport::backend {
namespace {

constexpr uint64_t kSlotCount = uint64_t{1} << 32;

bool passesResource(ParameterKind kind) {
  return kind == ParameterKind::Buffer || kind == ParameterKind::Texture || kind == ParameterKind::StorageImage ||
         kind == ParameterKind::Sampler || kind == ParameterKind::DescriptorTable;
}

bool isNamedBy(const SlotMapping& mapping, const Parameter& parameter, std::span<const Parameter> all,
               const Reflection& reflection) {
  // One resource may take two slots of a kind, as a table of textures with its table of samplers does.
  const bool isSecond = std::any_of(all.data(), &parameter, [&](const Parameter& each) {
    return passesResource(each.kind) && passesResource(parameter.kind) && each.set == parameter.set &&
           each.binding == parameter.binding && each.slot.kind == parameter.slot.kind;
  });
  if (const auto named = std::ranges::find(all, mapping.resource, &Parameter::name); named != all.end()) {
    const bool isItsSampler = parameter.kind == ParameterKind::Sampler && named->kind == ParameterKind::Texture &&
                              parameter.set == named->set && parameter.binding == named->binding;
    return &parameter == &*named || (isItsSampler && !isSecond);
  }
  return !isSecond && std::ranges::any_of(reflection.resources, [&](const Resource& resource) {
    const bool isNamed =
        mapping.resource == resource.name || mapping.resource == fmt::format("{}.{}", resource.set, resource.binding);
    return isNamed && standsFor(parameter, resource);
  });
}

/// One past the last index that the parameter takes.
uint64_t endOf(const Parameter& parameter) {
  const bool takesOne = parameter.kind == ParameterKind::DescriptorTable || parameter.slot.kind == "binding";
  if (takesOne) return uint64_t{parameter.slot.index} + 1;
  return parameter.count == 0 ? kSlotCount : uint64_t{parameter.slot.index} + parameter.count;
}

/// Gives true if an option applied.
bool move(Parameter& parameter, std::span<const Parameter> all, const Options& options, const Reflection& reflection,
          Location location) {
  Slot& slot = parameter.slot;
  // The last word holds, so that a later option overrides a default.
  for (auto mapping = options.slotMappings.rbegin(); mapping != options.slotMappings.rend(); ++mapping) {
    if (mapping->target != reflection.target || !isNamedBy(*mapping, parameter, all, reflection)) continue;
    if (mapping->space.value_or(0) != 0 && reflection.target == Target::Msl) {
      throw CompileError(location,
                         fmt::format("'{}' is mapped to a space, and Metal has only indices", parameter.name));
    }
    slot = {slot.kind, mapping->index, mapping->space.value_or(slot.space)};
    return true;
  }
  for (auto shift = options.slotShifts.rbegin(); shift != options.slotShifts.rend(); ++shift) {
    if (shift->target != reflection.target || shift->kind != slot.kind) continue;
    if (uint64_t{slot.index} + shift->amount >= kSlotCount) {
      throw CompileError(location,
                         fmt::format("a shift of {} moves '{}' past the last slot", shift->amount, parameter.name));
    }
    slot.index += shift->amount;
    return true;
  }
  return false;
}

}  // namespace

bool overlap(const Parameter& a, const Parameter& b) {
  return a.slot.kind == b.slot.kind && a.slot.space == b.slot.space && a.slot.index < endOf(b) &&
         b.slot.index < endOf(a);
}

bool standsFor(const Parameter& parameter, const Resource& resource) {
  return passesResource(parameter.kind) && parameter.set == resource.set && parameter.binding == resource.binding;
}

void applySlotOptions(const Options& options, const Reflection& reflection, std::span<Parameter> parameters,
                      std::span<const Location> locations) {
  std::vector<size_t> moved;
  for (size_t i = 0; i < parameters.size(); ++i) {
    if (move(parameters[i], parameters, options, reflection, locations[i])) moved.push_back(i);
  }
  for (const size_t i : moved) {
    const Parameter& parameter = parameters[i];
    if (reflection.target == Target::Cuda) {
      throw CompileError(locations[i], fmt::format("'{}' cannot be given a slot: a CUDA kernel takes its arguments in "
                                                   "the order of their sets and bindings",
                                                   parameter.name));
    }
    for (const Parameter& other : parameters) {
      if (&other == &parameter || !overlap(parameter, other)) continue;
      throw CompileError(locations[i],
                         fmt::format("the slot options put '{}' and '{}' both at {} {} in {} output", parameter.name,
                                     other.name, parameter.slot.kind, std::max(parameter.slot.index, other.slot.index),
                                     toString(reflection.target)));
    }
  }
}

}  // namespace shadeport::backend
