#include "passes/tess/forward.h"

#include <algorithm>
#include <map>

#include "ir/constant.h"
#include "ir/walk.h"
#include "passes/dead_code.h"

namespace shadeport::tess {
namespace {

using namespace ir;

constexpr int kMostRepeatedOperations = 16;

bool standsOutsideBodies(const Inst* value) { return value->op <= Op::Parameter || value->isSpecialized(); }
bool readsInput(const Inst* value) { return value->is(Op::Load) && value->operands[0]->type->space == Space::Input; }

bool isStableWithin(const Inst* value, bool mayReadInputs, int& budget) {
  if (standsOutsideBodies(value)) return true;
  const bool isPure = info(value->op).effects == kPure || (mayReadInputs && readsInput(value));
  return isPure && --budget >= 0 && std::ranges::all_of(value->operands, [&](const Inst* operand) {
           return isStableWithin(operand, mayReadInputs, budget);
         });
}

/// The value of each variable that is assigned once, and only loaded where that assignment is sure to have run.
class SingleValues {
 public:
  explicit SingleValues(const Function& function) { scan(function.body); }

  Inst* of(const Inst* variable) const {
    const Inst* assignment = assignments_.get(variable);
    return assignment == nullptr || isSpoiled_.get(variable) ? nullptr : assignment->operands.back();
  }

 private:
  void scan(const Body& body) {
    for (Inst* inst : body) {
      if (inst->is(Op::Var) && !inst->operands.empty()) assignments_[inst] = inst;
      for (const Inst* operand : inst->operands) {
        if (rootOf(operand)->is(Op::Var) && !inst->is(Op::Access)) noteUse(inst, operand);
      }
      for (const Body& nested : inst->bodies) scan(nested);
    }
    for (const Inst* inst : body) hasEnded_[inst] = true;
  }

  void noteUse(const Inst* user, const Inst* pointer) {
    const Inst*& assignment = assignments_[rootOf(pointer)];
    if (user->is(Op::Store) && pointer->is(Op::Var) && assignment == nullptr) {
      assignment = user;
    } else if (!user->is(Op::Load) || assignment == nullptr || hasEnded_.get(assignment)) {
      isSpoiled_[rootOf(pointer)] = true;
    }
  }

  SideTable<const Inst*> assignments_;
  SideTable<bool> isSpoiled_;
  SideTable<bool> hasEnded_;
};

/// True for an aggregate that only arranges inputs.
bool arrangesInputs(const Inst* value) {
  if (readsInput(value)) return isStable(value, true);
  if (isZeroConstant(value)) return true;
  const bool arranges = value->is(Op::Construct) || value->is(Op::Swizzle) || value->is(Op::Extract) ||
                        value->is(Op::Convert) || value->is(Op::Builtin);
  return arranges && std::ranges::all_of(value->operands, arrangesInputs);
}

/// Builds what gives `values[index]`, if the values are one expression but for a constant that is their position.
Inst* generalise(Builder& b, const Operands& values, Inst* index) {
  Inst* first = values[0];
  if (std::ranges::count(values, first) == std::ssize(values)) return recompute(b, first);
  uint64_t position = 0;
  const auto countsUp = [&](const Inst* value) {
    return value->is(Op::Constant) && value->type->isScalar() && value->bits == position++;
  };
  if (std::ranges::all_of(values, countsUp)) return index;
  const auto isAlike = [&](const Inst* value) {
    return value->op == first->op && value->type == first->type && value->literals == first->literals &&
           value->operands.size() == first->operands.size();
  };
  if (standsOutsideBodies(first) || !std::ranges::all_of(values, isAlike)) return nullptr;
  Operands operands;
  for (size_t i = 0; i < first->operands.size(); ++i) {
    Operands column;
    for (const Inst* value : values) column.push_back(value->operands[i]);
    Inst* operand = generalise(b, column, index);
    // Only an array's index may be unknown.
    if (operand == nullptr || (operand == index && (!first->is(Op::Access) || i != 1))) return nullptr;
    operands.push_back(operand);
  }
  return b.emit(first->op, first->type, operands, first->literals);
}

/// The part of an arrangement of inputs that the indices lead to, or null.
Inst* partOf(Builder& b, Inst* value, std::span<Inst* const> path) {
  if (path.empty()) return value;
  if (readsInput(value)) return b.load(b.access(value->operands[0], {path.begin(), path.end()}));
  const bool isKnown = path[0]->is(Op::Constant) && path[0]->bits < value->type->childCount();
  if (!value->is(Op::Construct) || value->operands.size() != value->type->childCount()) {
    if (isKnown) return partOf(b, b.extract(value, static_cast<uint32_t>(path[0]->bits)), path.subspan(1));
    return nullptr;
  }
  Inst* child = isKnown ? value->operands[path[0]->bits] : generalise(b, value->operands, path[0]);
  return child == nullptr ? nullptr : partOf(b, child, path.subspan(1));
}

/// The parts of a variable that are stored one by one, by their indices.
using Parts = std::map<std::vector<uint64_t>, Inst*>;

Inst* assemble(Builder& b, const Type* type, const Parts& parts, std::vector<uint64_t> path) {
  const auto next = parts.lower_bound(path);
  const bool isSet = next != parts.end() && next->first.size() >= path.size() &&
                     std::equal(path.begin(), path.end(), next->first.begin());
  if (!isSet || next->first == path) return isSet ? next->second : b.module().zero(type);
  Operands children;
  for (path.push_back(0); path.back() < type->childCount(); ++path.back()) {
    children.push_back(assemble(b, type->child(static_cast<uint32_t>(path.back())), parts, path));
  }
  return b.construct(type, children);
}

/// The members of an array's elements that the stores fill with inputs; none if a store does anything else.
Parts partsStoredBy(const Operands& stores) {
  Parts parts;
  for (const Inst* store : stores) {
    const Operands path = pathOf(store->operands[0]);
    const bool isMember = path.size() == 2 && path[0]->is(Op::Constant) && path[1]->is(Op::Constant);
    if (!isMember || !arrangesInputs(store->operands[1])) return {};
    parts[{path[0]->bits, path[1]->bits}] = store->operands[1];
  }
  return parts;
}

/// DXC fills its copy of an OutputPatch member by member. This makes that one assignment.
void joinPartialCopies(Module& module, Function& function) {
  constexpr uint32_t kMostPoints = 32;
  SideTable<size_t> writers;
  forEachInst(function.body, [&](const Inst* inst) {
    for (const Inst* operand : inst->operands)
      writers[rootOf(operand)] += inst->is(Op::Load) || inst->is(Op::Access) ? 0 : 1;
  });
  forEachBody(function.body, [&](Body& body) {
    std::map<uint32_t, Operands> storesByVariable;
    for (Inst* inst : body) {
      if (inst->is(Op::Store)) storesByVariable[rootOf(inst->operands[0])->id].push_back(inst);
    }
    for (const auto& [id, stores] : storesByVariable) {
      Inst* variable = rootOf(stores[0]->operands[0]);
      const Type* type = variable->pointee();
      const bool isPatch = variable->is(Op::Var) && variable->operands.empty() && type->is(TypeKind::Array) &&
                           type->count <= kMostPoints && type->length == nullptr && type->element->is(TypeKind::Struct);
      const Parts parts = isPatch && writers[variable] == stores.size() ? partsStoredBy(stores) : Parts();
      const auto last = std::ranges::find(body, stores.back());
      const auto loadsIt = [&](const Inst* inst) {
        return inst->is(Op::Load) && rootOf(inst->operands[0]) == variable;
      };
      if (parts.empty() || anyInst({body.begin(), last}, loadsIt)) continue;
      Body whole;
      Builder b(module, whole, stores[0]->location);
      b.store(variable, assemble(b, type, parts, {}));
      body.insert(last, whole.begin(), whole.end());
      std::erase_if(body, [&gone = stores](const Inst* inst) { return std::ranges::count(gone, inst) > 0; });
    }
  });
}

void forwardCopies(Module& module, Function& function) {
  const SingleValues values(function);
  rewrite(module, function.body, [&](Builder& b, Inst* inst) -> Inst* {
    Inst* value = inst->is(Op::Load) ? values.of(rootOf(inst->operands[0])) : nullptr;
    const bool isAggregate =
        value != nullptr && (value->type->is(TypeKind::Array) || value->type->is(TypeKind::Struct));
    return isAggregate && !value->is(Op::Constant) && arrangesInputs(value)
               ? partOf(b, value, pathOf(inst->operands[0]))
               : nullptr;
  });
}

/// An input is as short as a name, so none needs a temporary.
void repeatReads(Module& module, Function& function) {
  rewrite(module, function.body, [&](Builder& b, Inst* inst) -> Inst* {
    // Components stay with their one vector, to be joined into swizzles.
    if (inst->is(Op::Extract) && inst->operands[0]->type->is(TypeKind::Vector)) return nullptr;
    for (Inst*& operand : inst->operands) {
      if (readsInput(operand) && operand->name.empty()) operand = b.load(operand->operands[0]);
    }
    return nullptr;
  });
}

}  // namespace

bool isStable(const Inst* value, bool mayReadInputs) {
  int budget = kMostRepeatedOperations;
  return isStableWithin(value, mayReadInputs, budget);
}

Inst* recompute(Builder& b, Inst* value) {
  if (standsOutsideBodies(value)) return value;
  Operands operands = value->operands;
  for (Inst*& operand : operands) operand = recompute(b, operand);
  Inst* copy = b.emit(value->op, value->type, std::move(operands), value->literals);
  if (copy->is(Op::Constant)) return copy;
  copy->flags = value->flags;
  copy->global = value->global;
  copy->name = value->name;
  return copy;
}

void forwardInputs(Module& module) {
  for (Function* function : module.functions) {
    joinPartialCopies(module, *function);
    forwardCopies(module, *function);
    repeatReads(module, *function);
  }
  passes::removeDeadCode(module);
}

void forwardIdVariables(Module& module, Function& function, const Inst* id) {
  const SingleValues values(function);
  rewrite(module, function.body, [&](Builder&, Inst* inst) -> Inst* {
    const Inst* variable = inst->is(Op::Load) ? inst->operands[0] : nullptr;
    Inst* value = variable != nullptr ? values.of(variable) : nullptr;
    if (value == nullptr || !value->type->isScalar() || value->type->holdsFloats() || !isStable(value, false)) {
      return nullptr;
    }
    const bool isJustId = value == id || (value->is(Op::Bitcast) && value->operands[0] == id);
    if (!isJustId && !standsOutsideBodies(value) && value->name.empty()) value->name = variable->name;
    return value;
  });
  passes::removeDeadCode(module);
}

}  // namespace shadeport::tess
