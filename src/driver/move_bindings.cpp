#include "driver/move_bindings.h"

#include <algorithm>
#include <map>

#include "backend/slot_options.h"
#include "spirv/edit.h"

namespace shadeport::driver {
namespace {

using Moves = std::map<Descriptor, Descriptor>;

/// The entry points share their decorations, so all their resources are placed together.
Moves planMoves(std::span<const Reflection> reflections, const Options& options) {
  Reflection all{.target = Target::Spirv};
  for (const Reflection& each : reflections)
    all.resources.insert(all.resources.end(), each.resources.begin(), each.resources.end());
  std::vector<Parameter> bindings;
  for (const Resource& resource : all.resources) {
    if (std::ranges::any_of(bindings, [&](const Parameter& each) { return backend::standsFor(each, resource); }))
      continue;
    bindings.push_back({ParameterKind::Buffer, resource.name, resource.set, resource.binding, resource.slot});
  }
  backend::applySlotOptions(options, all, bindings, std::vector<Location>(bindings.size()));
  Moves moves;
  for (const Parameter& each : bindings) moves[{each.set, each.binding}] = {each.slot.space, each.slot.index};
  return moves;
}

void redecorate(spirv::Words& words, const Moves& moves) {
  struct Decorations {
    uint32_t* set = nullptr;
    uint32_t* binding = nullptr;
  };
  std::map<spirv::Id, Decorations> variables;
  spirv::forEachInstruction(words, [&](spv::Op op, spirv::WordSpan operands) {
    if (op != spv::Op::OpDecorate || operands.size() != 3) return;
    uint32_t* value = &words[&operands[2] - words.data()];
    if (spv::Decoration{operands[1]} == spv::Decoration::DescriptorSet) variables[operands[0]].set = value;
    if (spv::Decoration{operands[1]} == spv::Decoration::Binding) variables[operands[0]].binding = value;
  });
  for (const auto& [id, at] : variables) {
    const auto move = at.set == nullptr || at.binding == nullptr ? moves.end() : moves.find({*at.set, *at.binding});
    if (move == moves.end()) continue;
    *at.set = move->second.set;
    *at.binding = move->second.binding;
  }
}

}  // namespace

void moveBindings(spirv::Words& words, std::span<Reflection> reflections, const Options& options) {
  if (options.slotShifts.empty() && options.slotMappings.empty()) return;
  const Moves moves = planMoves(reflections, options);
  redecorate(words, moves);
  for (Reflection& reflection : reflections) {
    for (Resource& resource : reflection.resources) {
      const auto [set, binding] = moves.at({resource.set, resource.binding});
      resource.slot.space = resource.set = set;
      resource.slot.index = resource.binding = binding;
    }
    std::ranges::stable_sort(reflection.resources, {}, [](const Resource& each) {
      return Descriptor{each.set, each.binding};
    });
  }
}

}  // namespace shadeport::driver
