#include "backend/common/refusals.h"

#include <fmt/format.h>

#include <set>

#include "ir/walk.h"
#include "support/diagnostics.h"

namespace shadeport::backend {
namespace {

using namespace ir;

class Checker {
 public:
  Checker(const Module& module, const TargetLimits& limits) : module_(module), limits_(limits) {}

  void run() {
    checkGroupSize();
    forEachInst(module_, [&](const Inst* inst) {
      for (const Inst* operand : inst->operands) {
        if (operand->is(Op::Constant)) checkType(operand->type, inst->location);
      }
      // A variable has no line of its own in most SPIR-V, but whatever uses it has.
      if (!inst->is(Op::Var)) checkType(inst->type, inst->location);
      if (isAtomic(inst->op) && inst->operands[0]->pointee()->holdsFloats())
        refuse(inst->location, "an atomic operation on a float");
    });
    forEachInst(module_, [&](const Inst* inst) { checkType(inst->type, inst->location); });
    for (const Function* function : module_.functions) {
      for (const Inst* parameter : function->parameters) checkType(parameter->type, function->location);
    }
    for (const Inst* global : module_.globals) checkGlobal(global);
  }

 private:
  [[noreturn]] void refuse(Location location, const std::string& construct) const {
    throw CompileError(location, fmt::format("{} is not supported in {} output", construct, limits_.name));
  }

  void checkType(const Type* type, Location location) {
    if (!checked_.insert(type).second) return;
    if (type->isHandle()) refuse(location, type->is(TypeKind::Sampler) ? "a sampler" : "an image");
    if (type->bits != 0 && type->bits != 32) {
      refuse(location, fmt::format("{} {}-bit {}", type->bits == 8 ? "an" : "a", type->bits,
                                   type->holdsFloats() ? "float" : "integer"));
    }
    if (type->element != nullptr) checkType(type->element, location);
    for (const StructMember& member : type->members) checkType(member.type, location);
  }

  void checkGroupSize() const {
    const EntryPoint& entry = module_.entry();
    for (size_t axis = 0; axis < 3; ++axis) {
      if (entry.workgroupSize[axis] <= limits_.groupSize[axis]) continue;
      throw CompileError(entry.function->location,
                         fmt::format("the workgroup size of {} in {} is past {}'s limit of {}",
                                     entry.workgroupSize[axis], "xyz"[axis], limits_.name, limits_.groupSize[axis]));
    }
    if (entry.threadCount() <= limits_.threads) return;
    throw CompileError(entry.function->location, fmt::format("a workgroup of {} threads is past {}'s limit of {}",
                                                             entry.threadCount(), limits_.name, limits_.threads));
  }

  void checkGlobal(const Inst* global) {
    checkType(global->type, global->location);
    const Space space = global->type->space;
    if (space == Space::Workgroup) sharedBytes_ += tightSize(global->pointee());
    if (sharedBytes_ > limits_.sharedMemoryBytes) {
      throw CompileError(global->location,
                         fmt::format("with '{}', shared memory takes {} bytes, which is past {}'s limit of {}",
                                     global->name, sharedBytes_, limits_.name, limits_.sharedMemoryBytes));
    }
    if (space != Space::Storage && space != Space::Uniform) return;
    if (global->pointee()->is(TypeKind::Array)) refuse(global->location, "an array of buffers");
    const GlobalInfo& info = *global->global;
    if (!slots_.emplace(info.set, info.binding).second) {
      refuse(global->location, fmt::format("a second buffer at set {}, binding {}", info.set, info.binding));
    }
  }

  const Module& module_;
  const TargetLimits& limits_;
  std::set<const Type*> checked_;
  std::set<std::pair<uint32_t, uint32_t>> slots_;
  uint64_t sharedBytes_ = 0;
};

}  // namespace

void checkSupported(const Module& module, const TargetLimits& limits) { Checker(module, limits).run(); }

void checkWaveSize(const std::vector<int64_t>& requested, const TargetLimits& limits, Location location) {
  if (requested.empty() || !limits.waveSize) return;
  if (requested[0] <= *limits.waveSize && *limits.waveSize <= requested[requested.size() > 1 ? 1 : 0]) return;
  throw CompileError(location, fmt::format("[WaveSize] does not allow {} lanes, and {} cannot ask for another size",
                                           *limits.waveSize, limits.name));
}

}  // namespace shadeport::backend
