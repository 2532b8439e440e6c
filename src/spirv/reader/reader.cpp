#include "spirv/reader.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "ir/normalize.h"
#include "passes/wave/waves.h"
#include "spirv/edit.h"
#include "spirv/reader/function_reader.h"
#include "support/diagnostics.h"

namespace shadeport::spirv {
namespace {

using enum spv::Op;
using StorageClass = spv::StorageClass;

StorageClass storageOf(const Instruction& variable) { return static_cast<StorageClass>(variable.operands[0]); }

bool isBuffer(const Binary& binary, const Instruction& variable) {
  const bool isBlock = binary.definition(binary.definition(variable.type).operands[1]).op == OpTypeStruct;
  const StorageClass storage = storageOf(variable);
  return isBlock && (storage == StorageClass::StorageBuffer || storage == StorageClass::Uniform ||
                     storage == StorageClass::PushConstant);
}

std::pair<uint32_t, uint32_t> slotOf(const Binary& binary, Id variable) {
  return {binary.decoration(variable, spv::Decoration::DescriptorSet).value_or(UINT32_MAX),
          binary.decoration(variable, spv::Decoration::Binding).value_or(UINT32_MAX)};
}

/// Where a function's code starts: compilers differ in whether OpFunction itself gets a line.
Location locationOf(const Binary& binary, Id function) {
  const auto code = binary.function(function);
  const auto located = std::ranges::find_if(code, [](const Instruction& inst) { return inst.location.line != 0; });
  return located == code.end() ? Location() : located->location;
}

void readMode(Declarations& declarations, const Instruction& inst, ir::EntryPoint& entry) {
  const WordSpan in = inst.operands.subspan(2);
  const Location at = entry.function->location;
  switch (static_cast<spv::ExecutionMode>(inst.operands[1])) {
    case spv::ExecutionMode::LocalSize: entry.workgroupSize = {in[0], in[1], in[2]}; break;
    case spv::ExecutionMode::LocalSizeId:
      for (size_t i = 0; i < 3; ++i) entry.workgroupSize[i] = declarations.integer(in[i], at);
      break;
    case spv::ExecutionMode::SignedZeroInfNanPreserve:
    case spv::ExecutionMode::DenormPreserve: entry.strictFloats = true; break;
    default: break;
  }
}

void readEntryPoint(Declarations& declarations, const EntryPointDeclaration& declared, ir::Function* function) {
  const Binary& binary = declarations.binary();
  ir::EntryPoint& entry = declarations.module().entryPoints.emplace_back(
      ir::EntryPoint{.name = declared.name, .stage = stageOf(declared), .function = function});
  for (const Instruction& inst : binary.instructions()) {
    if (inst.op == OpFunction) break;
    if ((inst.op == OpExecutionMode || inst.op == OpExecutionModeId) && inst.operands[0] == declared.function) {
      readMode(declarations, inst, entry);
    }
    // This constant comes after the modes, and overrides them.
    const bool isComposite = inst.op == OpConstantComposite || inst.op == OpSpecConstantComposite;
    if (isComposite && binary.decoration(inst.result, spv::Decoration::BuiltIn) ==
                           static_cast<uint32_t>(spv::BuiltIn::WorkgroupSize)) {
      for (size_t i = 0; i < 3; ++i)
        entry.workgroupSize[i] = declarations.integer(inst.operands[i], function->location);
    }
  }
  if (std::ranges::min(entry.workgroupSize) == 0) {
    throw CompileError(function->location, "the workgroup size must be at least 1 in each dimension");
  }
}

bool hasMode(const Binary& binary, const EntryPointDeclaration& entry, spv::ExecutionMode mode) {
  return std::ranges::any_of(binary.instructions(), [&](const Instruction& inst) {
    return inst.op == OpExecutionMode && inst.operands[0] == entry.function &&
           inst.operands[1] == static_cast<uint32_t>(mode);
  });
}

void readResources(Declarations& declarations, const std::map<Id, Location>& interface, bool withSharedMemory) {
  const Binary& binary = declarations.binary();
  for (const auto& [id, location] : interface) {
    // The optimiser keeps ids, but may have dropped an unused variable.
    const bool isKept =
        id < binary.idBound() && binary.definition(id).result == id && binary.definition(id).op == OpVariable;
    if (!isKept) continue;
    const StorageClass storage = storageOf(binary.definition(id));
    const bool isResource = storage == StorageClass::StorageBuffer || storage == StorageClass::Uniform ||
                            storage == StorageClass::PushConstant || storage == StorageClass::UniformConstant;
    if (isResource) declarations.value(id, location);
    if (!withSharedMemory || storage != StorageClass::Workgroup) continue;
    try {
      declarations.value(id, location);
    } catch (const CompileError&) {
      // Shared memory only adds to a size in the reflection, which is no reason to refuse valid SPIR-V.
    }
  }
}

/// Declares functions as calls name them, and reads their bodies in turn.
class FunctionQueue {
 public:
  explicit FunctionQueue(Declarations& declarations) : declarations_(declarations) {}

  ir::Function* declare(Id id) {
    ir::Function*& function = functions_[id];
    if (function != nullptr) return function;
    const Binary& binary = declarations_.binary();
    ir::Module& module = declarations_.module();
    const Location at = locationOf(binary, id);
    // glslang appends the parameter types to a name.
    const std::string name = binary.name(id);
    const ir::Type* returnType = declarations_.type(binary.definition(id).type, at);
    if (returnType->is(ir::TypeKind::Pointer)) refuse(at, "a function that returns a pointer");
    function = module.addFunction(name.substr(0, name.find('(')), returnType, at);
    for (const Instruction& inst : binary.function(id)) {
      if (inst.op != OpFunctionParameter) continue;
      module.addParameter(function, binary.name(inst.result), declarations_.type(inst.type, at));
    }
    unread_.push_back(id);
    return function;
  }

  void readBodies() {
    while (!unread_.empty()) {
      const Id id = unread_.back();
      unread_.pop_back();
      readControlFlow(declarations_, id, *functions_[id], [this](Id callee) { return declare(callee); });
    }
  }

 private:
  Declarations& declarations_;
  std::map<Id, ir::Function*> functions_;
  std::vector<Id> unread_;
};

}  // namespace

Stage stageOf(const EntryPointDeclaration& entry) {
  switch (entry.model) {
    case spv::ExecutionModel::GLCompute: return Stage::Compute;
    case spv::ExecutionModel::TessellationControl: return Stage::TessControl;
    case spv::ExecutionModel::TessellationEvaluation: return Stage::TessEvaluation;
    case spv::ExecutionModel::Vertex: refuse(entry.location, "the vertex stage");
    case spv::ExecutionModel::Geometry: refuse(entry.location, "the geometry stage");
    case spv::ExecutionModel::Fragment: refuse(entry.location, "the fragment stage");
    case spv::ExecutionModel::TaskNV:
    case spv::ExecutionModel::TaskEXT: refuse(entry.location, "the task stage");
    case spv::ExecutionModel::MeshNV:
    case spv::ExecutionModel::MeshEXT: refuse(entry.location, "the mesh stage");
    default: refuse(entry.location, "a ray-tracing stage");
  }
}

bool usesWaveOperations(const Binary& binary, const EntryPointDeclaration& entry) {
  return std::ranges::any_of(binary.reachedBy(entry, OpFunction), [&](const auto& function) {
    return std::ranges::any_of(binary.function(function.first), isWaveOperation, &Instruction::op);
  });
}

std::map<Id, Location> interfaceOf(const Binary& binary, const EntryPointDeclaration& entry) {
  std::map<Id, Location> interface = binary.reachedBy(entry, OpVariable);
  if (binary.entryPoints().size() > 1) return interface;
  std::set<std::pair<uint32_t, uint32_t>> taken;
  for (const auto& used : interface) {
    const Instruction& variable = binary.definition(used.first);
    if (isBuffer(binary, variable) || binary.has(used.first, spv::Decoration::Binding)) {
      taken.insert(slotOf(binary, used.first));
    }
  }
  for (const Instruction& inst : binary.instructions()) {
    if (inst.op == OpFunction) break;
    if (inst.op == OpVariable && isBuffer(binary, inst) && taken.insert(slotOf(binary, inst.result)).second) {
      interface.emplace(inst.result, inst.location);
    }
  }
  return interface;
}

std::unique_ptr<ir::Module> readInterface(const Binary& binary, const EntryPointDeclaration& entry,
                                          const std::map<Id, Location>& interface) {
  auto module = std::make_unique<ir::Module>();
  Declarations declarations(binary, *module);
  const Location at = locationOf(binary, entry.function);
  readEntryPoint(declarations, entry, module->addFunction(entry.name, module->types.voidType(), at));
  readResources(declarations, interface, true);
  for (const Instruction& inst : binary.instructions()) {
    const auto id = binary.decoration(inst.result, spv::Decoration::SpecId);
    if (id) module->addSpecConstant(binary.name(inst.result), *id, declarations.value(inst.result, at));
  }
  return module;
}

std::unique_ptr<ir::Module> read(const Binary& binary, const EntryPointDeclaration& entry,
                                 const std::map<Id, Location>& interface) {
  const Location at = locationOf(binary, entry.function);
  if (stageOf(entry) != Stage::Compute) {
    refuse(at, fmt::format("translating the {} stage to HLSL, MSL or CUDA",
                           stageOf(entry) == Stage::TessControl ? "tessellation control" : "tessellation evaluation"));
  }
  // No text target can be asked for these.
  if (hasMode(binary, entry, spv::ExecutionMode::RoundingModeRTZ)) refuse(at, "the execution mode RoundingModeRTZ");
  if (hasMode(binary, entry, spv::ExecutionMode::DenormFlushToZero)) refuse(at, "the execution mode DenormFlushToZero");
  auto module = std::make_unique<ir::Module>();
  Declarations declarations(binary, *module);
  FunctionQueue functions(declarations);
  readEntryPoint(declarations, entry, functions.declare(entry.function));
  readResources(declarations, interface, false);
  functions.readBodies();
  ir::simplifyControlFlow(*module);
  ir::repairScopes(*module);
  if (hasMode(binary, entry, spv::ExecutionMode::DerivativeGroupQuadsNV)) passes::tileQuads(*module, module->entry());
  return module;
}

}  // namespace shadeport::spirv
