#include "backend/common/slots.h"

#include <algorithm>
#include <tuple>

#include "backend/slot_options.h"

namespace shadeport::backend {
namespace {

using namespace ir;

bool isPassedByHost(const Inst* global) {
  if (!global->is(Op::Global) || global->global->viewOf != nullptr) return false;
  const Space space = global->type->space;
  return space == Space::Storage || space == Space::Uniform || space == Space::PushConstant || space == Space::Handle;
}

ParameterKind kindOf(const Inst* global) {
  if (global->global->added) return *global->global->added;
  if (global->type->space == Space::PushConstant) return ParameterKind::PushConstants;
  if (global->type->space != Space::Handle) return ParameterKind::Buffer;
  const Type* type = global->pointee();
  while (type->is(TypeKind::Array)) type = type->element;
  if (type->is(TypeKind::Sampler)) return ParameterKind::Sampler;
  return type->image.storage ? ParameterKind::StorageImage : ParameterKind::Texture;
}

Parameter describe(const Inst* global, const Reflection& reflection) {
  const GlobalInfo& info = *global->global;
  Parameter parameter{kindOf(global), global->name, info.set, info.binding};
  if (parameter.kind == ParameterKind::PushConstants) {
    return {.kind = parameter.kind,
            .name = reflection.pushConstants.value_or(PushConstants{}).name,
            .size = info.layout.stride};
  }
  const auto resource =
      std::ranges::find_if(reflection.resources, [&](const Resource& each) { return standsFor(parameter, each); });
  if (resource == reflection.resources.end()) return parameter;
  parameter.name = resource->name;
  parameter.count = resource->count;
  return parameter;
}

}  // namespace

std::vector<Inst*> globalsInOrder(const Module& module) {
  std::vector<Inst*> globals = module.globals;
  std::erase_if(globals, [](const Inst* global) { return !isPassedByHost(global); });
  std::ranges::stable_sort(globals, {}, [](const Inst* global) {
    const GlobalInfo& info = *global->global;
    if (info.added) return std::tuple(2 + static_cast<int>(*info.added), info.set, info.binding);
    return std::tuple(global->type->space == Space::PushConstant ? 1 : 0, info.set, info.binding);
  });
  return globals;
}

std::vector<Argument> listArguments(const Job& job) {
  std::vector<Argument> arguments;
  for (const Inst* global : globalsInOrder(job.module)) arguments.push_back({describe(global, job.reflection), global});
  for (const Inst* size : job.module.entry().function->parameters) {
    const GlobalInfo* buffer = size->global;
    if (buffer == nullptr) continue;
    arguments.push_back({{buffer->added.value_or(ParameterKind::BufferSize),
                          size->name,
                          buffer->set,
                          buffer->binding,
                          {},
                          sizeof(uint32_t)},
                         size});
  }
  return arguments;
}

void placeArguments(const Job& job, std::vector<Argument>& arguments) {
  Reflection& reflection = job.reflection;
  std::vector<Parameter>& parameters = reflection.parameters;
  std::vector<Location> locations;
  parameters.clear();
  for (const Argument& argument : arguments) {
    parameters.push_back(argument.parameter);
    locations.push_back(argument.value == nullptr ? Location{} : argument.value->location);
  }
  applySlotOptions(job.options, reflection, parameters, locations);
  for (size_t i = 0; i < arguments.size(); ++i) arguments[i].parameter.slot = parameters[i].slot;
  for (Resource& resource : reflection.resources) {
    const auto first =
        std::ranges::find_if(parameters, [&](const Parameter& each) { return standsFor(each, resource); });
    if (first != parameters.end()) resource.slot = first->slot;
  }
}

}  // namespace shadeport::backend
