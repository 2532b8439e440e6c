#include "backend/hlsl/hlsl_registers.h"

#include <algorithm>

#include "backend/common/slots.h"
#include "backend/slot_options.h"

namespace shadeport::backend {
namespace {

using namespace ir;

constexpr uint32_t kGroupCountBytes = 12;

std::string registerClass(const Inst* global) {
  const Type* resource = declared(global).resource;
  if (resource->is(TypeKind::Sampler)) return "s";
  if (resource->isHandle()) return resource->image.storage ? "u" : "t";
  if (global->type->space != Space::Storage) return "b";
  return global->global->readOnly ? "t" : "u";
}

void describe(Argument& argument, const Reflection& reflection) {
  const Inst* global = argument.value;
  Parameter& parameter = argument.parameter;
  parameter.slot = {registerClass(global), global->global->binding, global->global->set};
  parameter.count = 1;
  for (const uint32_t size : declared(global).sizes) parameter.count *= size;
  if (global->type->space == Space::Handle) parameter.name = global->name;
  if (parameter.kind == ParameterKind::GroupCount) parameter.size = kGroupCountBytes;
  if (parameter.kind == ParameterKind::PushConstants && reflection.pushConstants) {
    parameter.size = reflection.pushConstants->size;
  }
}

/// Single resources go first, so that no array pushes one from its register.
void separate(std::vector<Argument>& arguments) {
  std::vector<Parameter*> parameters;
  uint32_t freeSpace = 0;
  for (Argument& argument : arguments) {
    parameters.push_back(&argument.parameter);
    freeSpace = std::max(freeSpace, argument.parameter.slot.space + 1);
  }
  std::stable_partition(parameters.begin(), parameters.end(), [](const Parameter* each) { return each->count == 1; });
  for (auto next = parameters.begin(); next != parameters.end(); ++next) {
    const auto isInTheWay = [&](const Parameter* placed) { return overlap(*placed, **next); };
    if (std::any_of(parameters.begin(), next, isInTheWay)) (*next)->slot = {(*next)->slot.kind, 0, freeSpace++};
  }
}

void reflectDeclaration(const Argument& argument, Reflection& reflection) {
  const GlobalInfo& info = *argument.value->global;
  for (Resource& resource : reflection.resources) {
    if (!standsFor(argument.parameter, resource)) continue;
    if (resource.name == argument.parameter.name) resource.slot = argument.parameter.slot;
    if (argument.value->type->space == Space::Storage && !info.raw) resource.structureStride = info.layout.stride;
  }
}

}  // namespace

Declared declared(const Inst* global) {
  Declared found{global->pointee()};
  const bool isStorage = global->type->space == Space::Storage;
  // A storage buffer is itself an array, and never one of arrays.
  while ((isStorage ? found.resource->element : found.resource)->is(TypeKind::Array)) {
    found.sizes.push_back(found.resource->count);
    found.resource = found.resource->element;
  }
  return found;
}

Registers assignRegisters(const Job& job) {
  std::vector<Argument> arguments = listArguments(job);
  for (Argument& argument : arguments) describe(argument, job.reflection);
  separate(arguments);
  placeArguments(job, arguments);
  Registers registers;
  for (const Argument& argument : arguments) {
    reflectDeclaration(argument, job.reflection);
    registers[argument.value] = argument.parameter.slot;
  }
  return registers;
}

}  // namespace shadeport::backend
