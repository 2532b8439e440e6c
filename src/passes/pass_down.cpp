#include <algorithm>
#include <tuple>

#include "ir/walk.h"
#include "passes/effects.h"
#include "passes/raise.h"

namespace shadeport::passes {
namespace {

using namespace ir;

class PassDown {
 public:
  PassDown(Module& module, const Ambient& ambient)
      : module_(module), ambient_(ambient), entry_(*module.entry().function) {}

  void run() {
    makeEntryParameters();
    for (const Inst* global : module_.globals)
      isAmbient_[global] = global->is(Op::Global) && isPassed(global->type->space);
    for (Function* function : reachedFunctions(module_)) thread(*function);
    declareVariables();
  }

 private:
  bool isPassed(Space space) const {
    if (space == Space::Private) return ambient_.privates;
    if (space == Space::Input) return ambient_.stageInputs;
    if (space == Space::Workgroup) return ambient_.sharedMemory;
    return space != Space::Constant && space != Space::Output && ambient_.buffers;
  }

  void makeEntryParameters() {
    // Sizes come first, by set and binding.
    std::map<std::tuple<bool, uint32_t, uint32_t>, Inst*> parameters;
    rewrite(module_, [&](Builder&, Inst* inst) -> Inst* {
      const bool isSize = inst->is(Op::BufferSize) && ambient_.buffers;
      const bool isBuiltin =
          inst->is(Op::Builtin) && ambient_.builtin != nullptr && ambient_.builtin(inst->literalAs<Builtin>(0));
      if (!isSize && !isBuiltin) return nullptr;
      GlobalInfo* buffer = isSize ? inst->operands[0]->global : nullptr;
      Inst*& parameter = parameters[isSize ? std::tuple(false, buffer->set, buffer->binding)
                                           : std::tuple(true, inst->literals[0], 0U)];
      if (parameter != nullptr) return parameter;
      parameter = module_.create(Op::Parameter, inst->type, {}, inst->location);
      if (isSize) parameter->name = inst->operands[0]->name + "_size";
      parameter->literals = inst->literals;
      parameter->global = buffer;
      isAmbient_[parameter] = true;
      return parameter;
    });
    for (const auto& keyed : parameters) {
      // A built-in has taken the source's name for it by now, if it has one.
      Inst* parameter = entry_.parameters.emplace_back(keyed.second);
      if (parameter->name.empty()) parameter->name = toString(parameter->literalAs<Builtin>(0));
    }
  }

  void thread(Function& function) {
    Operands& needs = needs_[&function];
    forEachInst(function.body, [&](Inst* inst) {
      if (inst->is(Op::Call)) {
        const Operands& extra = needs_[inst->callee];
        inst->operands.insert(inst->operands.end(), extra.begin(), extra.end());
      }
      for (Inst* operand : inst->operands) {
        if (isAmbient_.get(operand) && std::ranges::count(needs, operand) == 0) needs.push_back(operand);
      }
    });
    if (&function == &entry_) {
      std::erase_if(entry_.parameters,
                    [&](const Inst* each) { return isAmbient_.get(each) && std::ranges::count(needs, each) == 0; });
      return;
    }
    const bool isEntry = std::ranges::count(module_.entryPoints, &function, &EntryPoint::function) > 0;

    std::ranges::sort(needs, {}, &Inst::id);
    // An entry point's globals are for the printer to declare.
    if (isEntry) std::erase_if(needs, [](const Inst* needed) { return needed->is(Op::Global); });
    std::map<const Inst*, Inst*> own;
    for (const Inst* needed : needs) {
      own[needed] = module_.addParameter(&function, needed->name, needed->type);
      own[needed]->global = needed->global;
      if (isEntry) own[needed]->literals = needed->literals;
    }
    forEachInst(function.body, [&](Inst* inst) {
      for (Inst*& operand : inst->operands) {
        if (isAmbient_.get(operand) && own.contains(operand)) operand = own.at(operand);
      }
    });
  }

  void declareVariables() {
    Body variables;
    for (Inst* global : module_.globals) {
      const Space space = global->type->space;
      if (!isAmbient_.get(global) || (space != Space::Private && space != Space::Workgroup)) continue;
      global->op = Op::Var;
      global->global = nullptr;
      variables.push_back(global);
    }
    std::erase_if(module_.globals, [](const Inst* global) { return global->is(Op::Var); });
    entry_.body.insert(entry_.body.begin(), variables.begin(), variables.end());
  }

  Module& module_;
  const Ambient& ambient_;
  Function& entry_;
  SideTable<bool> isAmbient_;
  std::map<const Function*, Operands> needs_;
};

}  // namespace

void passDown(Module& module, const Ambient& ambient) { PassDown(module, ambient).run(); }

}  // namespace shadeport::passes
