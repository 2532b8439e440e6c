#include "passes/tess/kernels.h"

#include <algorithm>
#include <utility>

#include "passes/helpers.h"
#include "passes/raise.h"
#include "passes/tess/functions.h"
#include "passes/tess/plan.h"
#include "shadeport/reflection.h"

namespace shadeport::tess {
namespace {

using namespace ir;

/// A buffer that is one array of records.
Inst* addBuffer(Module& module, const char* name, ParameterKind kind, const Type* record, bool readOnly) {
  const Type* block = module.types.structure(record->name + "Buffer", {{name, module.types.array(record, 0)}});
  const GlobalInfo info{.layout = bufferLayoutOf(block), .readOnly = readOnly, .added = kind};
  return module.addGlobal(name, Space::Storage, block, info, module.entry().function->location);
}

/// A record's fields in a buffer.
struct Stored {
  const BoundRecord* record = nullptr;
  Inst* buffer = nullptr;
  /// For control points, of which a patch's follow each other, what to call the index of its first.
  const char* firstName = nullptr;
  Builtin index = Builtin::PrimitiveId;
};

std::vector<Stored> storePatch(Module& module, const Interface& interface, bool readOnly) {
  const Type* point = structOf(module.types, kControlPointStruct, interface.points.fields);
  const Type* patch = structOf(module.types, kPatchStruct, interface.patch.fields);
  return {{&interface.points, addBuffer(module, "points", ParameterKind::OutputPoints, point, readOnly), "first_point"},
          {&interface.patch, addBuffer(module, "patches", ParameterKind::PatchData, patch, readOnly)}};
}

void moveToBuffers(Module& module, const Interface& interface, const std::vector<Stored>& records) {
  for (Function* function : module.functions) {
    Body start;
    Builder prologue(module, start, function->location);
    Homes homes;
    for (const Stored& stored : records) {
      Inst* first = prologue.builtin(stored.index);
      if (stored.index == Builtin::InvocationId) first->name = "vertex";
      if (stored.firstName != nullptr) {
        first = prologue.mul(first, prologue.u32(stored.record->globals[0]->pointee()->count));
        first->name = stored.firstName;
      }
      addHomes(
          homes, *stored.record, stored.firstName != nullptr, [first, buffer = stored.buffer](Builder& b, Inst* point) {
            return b.access(buffer, {b.u32(0), point != nullptr ? b.add(first, b.bitcast(first->type, point)) : first});
          });
    }
    relocate(module, function->body, homes);
    function->body.insert(function->body.begin(), start.begin(), start.end());
  }
  removeFields(module, interface);
}

/// Starts the entry point with the test that ends surplus threads. `valueOf` then computes each of the stage's
/// built-ins from the thread's number.
void becomeKernel(Module& module, const char* countName, const char* threadName,
                  const std::function<Inst*(Builder&, Builtin, Inst* thread)>& valueOf) {
  passes::passDown(module, {.builtin = [](Builtin builtin) { return builtin >= Builtin::InvocationId; }});
  EntryPoint& entry = module.entry();
  entry.stage = Stage::Compute;
  entry.workgroupSize = {kKernelGroupSize, 1, 1};
  Function& function = *entry.function;
  const Operands builtins = std::exchange(function.parameters, {});
  Inst* count = module.addParameter(&function, countName, module.types.u32());
  count->global = module.addGlobalInfo({.added = ParameterKind::WorkCount});

  Body start;
  Builder b(module, start, function.location);
  Inst* thread = b.extract(b.builtin(Builtin::GlobalInvocationId), 0);
  thread->name = threadName;
  b.in(b.ifElse(b.op(Op::Ge, {thread, count}))->bodies[0]).ret();
  for (const Inst* builtin : builtins) {
    Inst* value = valueOf(b, builtin->literalAs<Builtin>(0), thread);
    if (value->name.empty()) value->name = builtin->name;
    forEachInst(function.body, [&](Inst* inst) { std::ranges::replace(inst->operands, builtin, value); });
  }
  function.body.insert(function.body.begin(), start.begin(), start.end());
}

/// Rounding to nearest would lose a segment at 3.0009, and a whole patch at 2e-8, so this rounds up.
Inst* toFactor(Builder& b, const Operands& parameters) {
  constexpr uint32_t kDroppedBits = 0x1fff;
  constexpr uint32_t kInfinity = 0x7f800000;
  Inst* level = parameters[0];
  const Type* half = b.types().number(TypeKind::Float, 16);
  // By its bits, as fast math may do anything with a NaN.
  Inst* isPositive = b.op(Op::Lt, {b.sub(b.bitcast(TypeKind::Uint, level), b.u32(1)), b.u32(kInfinity)});
  isPositive->name = "is_positive";
  Inst* clamped = b.op(Op::Clamp, {level, b.number(level->type, 1), b.number(level->type, 64)});
  Inst* roundedUp = b.bitAnd(b.add(b.bitcast(TypeKind::Uint, clamped), b.u32(kDroppedBits)), b.u32(~kDroppedBits));
  roundedUp->name = "rounded_up";
  return b.convert(half, b.select(isPositive, b.bitcast(TypeKind::Float, roundedUp), b.number(level->type, 0)));
}

void writeFactors(Builder& b, const Interface& interface, TessDomain domain) {
  Types& types = b.types();
  const Type* half = types.number(TypeKind::Float, 16);
  const std::array counts = {outerLevelsOf(domain), innerLevelsOf(domain)};
  const Type* record =
      types.structure("Factors", {{"edge", types.array(half, counts[0])}, {"inside", types.array(half, counts[1])}});
  Inst* factors = addBuffer(b.module(), "factors", ParameterKind::TessellationFactors, record, false);
  passes::Helpers helpers;
  for (uint32_t kind = 0; kind < 2; ++kind) {
    for (uint32_t i = 0; i < counts[kind]; ++i) {
      Inst* level = b.load(b.access(interface.patch.globals[kind], {b.u32(i)}));
      Inst* factor = helpers.call(b, "to_factor level", {level}, toFactor);
      b.store(b.access(factors, {b.u32(0), b.builtin(Builtin::PrimitiveId), b.u32(kind), b.u32(i)}), factor);
    }
  }
}

/// One thread runs the whole patch, so only a fence for the device orders anything.
void removeGroupFences(Module& module) {
  rewrite(module, [](Builder& b, const Inst* inst) -> Inst* {
    return inst->is(Op::Fence) && inst->literalAs<Scope>(1) != Scope::Device ? b.boolean(true) : nullptr;
  });
}

}  // namespace

void makeControlKernel(Module& module, const Interface& interface, std::optional<TessDomain> factorsFor) {
  Function& entry = *module.entry().function;
  const DependenceGraph graph(module, interface.points.globals[0]->pointee()->count);
  std::vector<Goal> goals;
  for (const Inst* inst : graph.instructions()) {
    if (isEffect(inst) || (inst->is(Op::Store) && touchesOutput(inst))) goals.push_back(goalForAll(graph, inst));
  }
  Body code;
  Builder b(module, code, entry.location);
  replay(b, graph, makePlan(graph, goals), nullptr);

  const Type* input = structOf(module.types, kInputPointStruct, interface.inputs.fields);
  Inst* inputs = addBuffer(module, "inputs", ParameterKind::InputPoints, input, true);
  std::vector<Stored> records = storePatch(module, interface, false);
  records.insert(records.begin(), {&interface.inputs, inputs, "first_input"});
  if (factorsFor) writeFactors(b, interface, *factorsFor);
  entry.body = std::move(code);
  entry.parameters.clear();
  removeGroupFences(module);
  moveToBuffers(module, interface, records);
  becomeKernel(module, "patch_count", "patch", [](Builder&, Builtin, Inst* thread) { return thread; });
}

void makeEvaluationKernel(Module& module, const Interface& interface) {
  Types& types = module.types;
  std::vector<Stored> records = storePatch(module, interface, true);
  const Type* point =
      types.structure("DomainPoint", {{"coordinates", types.vector(types.f32(), 3)}, {"patch", types.u32()}});
  Inst* domain = addBuffer(module, "domain", ParameterKind::DomainCoordinates, point, true);
  const Type* vertex = structOf(types, kVertexStruct, interface.vertex.fields);
  Inst* vertices = addBuffer(module, "vertices", ParameterKind::Vertices, vertex, false);
  // An evaluation stage has no invocation id of its own, so that can stand for the thread's number.
  records.push_back({&interface.vertex, vertices, nullptr, Builtin::InvocationId});
  moveToBuffers(module, interface, records);
  becomeKernel(module, "vertex_count", "vertex", [=](Builder& b, Builtin builtin, Inst* thread) {
    if (builtin == Builtin::InvocationId) return thread;
    return b.load(b.access(domain, {b.u32(0), thread, b.u32(builtin == Builtin::TessCoord ? 0 : 1)}));
  });
}

void readPatchFromBuffers(Module& module, const Interface& interface) {
  moveToBuffers(module, interface, storePatch(module, interface, true));
}

}  // namespace shadeport::tess
