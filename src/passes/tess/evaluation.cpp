#include <algorithm>

#include "ir/walk.h"
#include "passes/raise.h"
#include "passes/tess/functions.h"

namespace shadeport::tess {
namespace {

using namespace ir;

/// A quad or an isoline has two coordinates, and its third is zero.
void takeCoordinates(Module& module, TessDomain domain) {
  if (domain == TessDomain::Triangles) return;
  passes::passDown(module, {.builtin = [](Builtin each) { return each == Builtin::TessCoord; }, .stageInputs = false});
  Function& entry = *module.entry().function;
  if (entry.parameters.empty()) return;
  Inst* three = entry.parameters[0];
  Inst* two = entry.parameters[0] = module.create(Op::Parameter, module.types.vector(module.types.f32(), 2));
  two->name = three->name;
  two->literals = three->literals;
  rewrite(module, entry.body, [&](Builder& b, Inst* inst) -> Inst* {
    const bool needsOnlyTwo = inst->is(Op::Swizzle) && std::ranges::max(inst->literals) < 2;
    if (needsOnlyTwo && inst->operands[0] == three) return b.swizzle(two, inst->literals);
    for (Inst*& operand : inst->operands) {
      if (operand == three) operand = b.construct(three->type, {two, module.zero(module.types.f32())});
    }
    return nullptr;
  });
}

}  // namespace

void returnVertex(Module& module, TessDomain domain, const Interface& interface) {
  inlineFunctionsThat(module, touchesOutput);
  takeCoordinates(module, domain);
  Function& entry = *module.entry().function;
  entry.returnType = structOf(module.types, kVertexStruct, interface.vertex.fields);
  Body start;
  Inst* result = Builder(module, start, entry.location).var(entry.returnType, "output", module.zero(entry.returnType));
  Homes homes;
  addHomes(homes, interface.vertex, false, [=](Builder&, Inst*) { return result; });
  relocate(module, entry.body, homes);
  if (fallsThrough(entry.body)) Builder(module, entry.body, entry.location).ret();
  rewrite(module, entry.body, [&](Builder& b, Inst* inst) -> Inst* {
    if (inst->is(Op::Return)) inst->operands = {b.load(result)};
    return nullptr;
  });
  entry.body.insert(entry.body.begin(), start.begin(), start.end());
  removeFields(module, {.vertex = interface.vertex});
}

void gatherPatchInputs(Module& module, const Interface& interface) {
  Types& types = module.types;
  const Type* point = structOf(types, kControlPointStruct, interface.points.fields);
  Inst* patch = module.addGlobal("patch", Space::Input, structOf(types, kPatchStruct, interface.patch.fields));
  Inst* points =
      module.addGlobal("points", Space::Input, types.withElement(interface.points.globals[0]->pointee(), point));
  Homes homes;
  addHomes(homes, interface.patch, false, [=](Builder&, Inst*) { return patch; });
  addHomes(homes, interface.points, true, [=](Builder& b, Inst* index) { return b.access(points, {index}); });
  for (Function* function : module.functions) relocate(module, function->body, homes);
  removeFields(module, interface);
}

}  // namespace shadeport::tess
