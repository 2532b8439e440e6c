#include <algorithm>

#include "ir/constant.h"
#include "ir/walk.h"
#include "passes/dead_code.h"
#include "passes/tess/functions.h"

namespace shadeport::tess {
namespace {

using namespace ir;
using Indices = std::vector<uint32_t>;

/// A part of a variable, by constant indices.
struct Part {
  Inst* variable = nullptr;
  Indices path;
};

std::optional<Part> partAt(Inst* pointer) {
  Part part{rootOf(pointer)};
  for (const Inst* index : pathOf(pointer)) {
    if (!index->is(Op::Constant)) return std::nullopt;
    part.path.push_back(static_cast<uint32_t>(index->bits));
  }
  return part;
}

/// What the value was loaded from, if that load is among `loads`.
std::optional<Part> sourceOf(Inst* value, std::span<Inst* const> loads) {
  if (value->is(Op::Load)) return std::ranges::count(loads, value) > 0 ? partAt(value->operands[0]) : std::nullopt;
  std::optional<Part> part = value->is(Op::Extract) ? sourceOf(value->operands[0], loads) : std::nullopt;
  if (part) part->path.push_back(value->literals[0]);
  return part;
}

class Coalescer {
 public:
  Coalescer(Module& module, Function& function) : module_(module), body_(function.body) {}

  void run() {
    if (body_.empty() || !body_.back()->is(Op::Return) || !findCopies()) return;
    std::erase_if(body_, [&](const Inst* inst) { return std::ranges::count(copies_, inst) > 0; });
    std::erase(body_, result_);
    body_.insert(body_.begin(), result_);
    if (!source_->name.empty()) result_->name = source_->name;
    rewrite(module_, body_, [&](Builder& b, Inst* inst) { return redirect(b, inst); });
  }

 private:
  /// True if the function ends by copying each member of one variable to the result, which it has not used before.
  bool findCopies() {
    const Inst* returned = body_.back()->operands[0];
    if (!returned->is(Op::Load) || !returned->operands[0]->is(Op::Var)) return false;
    result_ = returned->operands[0];
    const auto isOfResult = [&](Inst* inst) { return !inst->operands.empty() && rootOf(inst->operands[0]) == result_; };
    auto tail = body_.end() - 1;
    while (tail != body_.begin() && (tail[-1] == result_ || isOfResult(tail[-1]) || tail[-1]->is(Op::Load) ||
                                     info(tail[-1]->op).effects == kPure)) {
      --tail;
    }
    if (anyInst({body_.begin(), tail}, isOfResult)) return false;
    for (auto at = tail; at != body_.end(); ++at) {
      if ((*at)->is(Op::Store) && !noteCopy(*at, {tail, at})) return false;
    }
    return source_ != nullptr && isComplete();
  }

  bool noteCopy(Inst* store, std::span<Inst* const> before) {
    const std::optional<Part> to = partAt(store->operands[0]);
    const std::optional<Part> from = sourceOf(store->operands[1], before);
    if (!to || !from || to->path.empty() || from->path.empty() || (source_ != nullptr && source_ != from->variable)) {
      return false;
    }
    source_ = from->variable;
    copies_.push_back(store);
    const Indices inside(to->path.begin() + 1, to->path.end());
    copiedBytes_ += tightSize(store->operands[1]->type);
    return inside == Indices(from->path.begin() + 1, from->path.end()) &&
           members_.emplace(from->path[0], to->path[0]).first->second == to->path[0];
  }

  bool isComplete() const {
    const Type* type = source_->pointee();
    if (!source_->is(Op::Var) || !type->is(TypeKind::Struct) || members_.size() != type->childCount() ||
        copiedBytes_ != tightSize(type)) {
      return false;
    }
    const auto keepsType = [&](const auto& pair) {
      return type->child(pair.first) == result_->pointee()->child(pair.second);
    };
    const auto isPassed = [&](const Inst* inst) {
      return inst->is(Op::Call) && std::ranges::count(inst->operands, source_) > 0;
    };
    return std::ranges::all_of(members_, keepsType) && !anyInst(body_, isPassed);
  }

  Inst* storeWhole(Builder& b, Inst* value) const {
    if (isZeroConstant(value)) return b.store(result_, module_.zero(result_->pointee()));
    for (const auto& [from, to] : members_) b.store(b.access(result_, {b.u32(to)}), b.extract(value, from));
    return value;
  }

  Inst* redirect(Builder& b, Inst* inst) const {
    // The result starts as zero already.
    if (inst == source_ && !inst->operands.empty() && !isZeroConstant(inst->operands[0]))
      storeWhole(b, inst->operands[0]);
    if ((!inst->is(Op::Load) && !inst->is(Op::Store)) || rootOf(inst->operands[0]) != source_) return nullptr;
    Operands path = pathOf(inst->operands[0]);
    if (!path.empty()) {
      path[0] = b.u32(members_.at(static_cast<uint32_t>(path[0]->bits)));
      inst->operands[0] = b.access(result_, path);
      return nullptr;
    }
    if (inst->is(Op::Store)) return storeWhole(b, inst->operands[1]);
    Operands parts;
    for (const auto& pair : members_) parts.push_back(b.load(b.access(result_, {b.u32(pair.second)})));
    return b.construct(inst->type, parts);
  }

  Module& module_;
  Body& body_;
  Inst* result_ = nullptr;
  Inst* source_ = nullptr;
  Operands copies_;
  std::map<uint32_t, uint32_t> members_;  ///< From the source's to the result's.
  uint64_t copiedBytes_ = 0;
};

}  // namespace

void returnInPlace(Module& module) {
  for (const EntryPoint& entry : module.entryPoints) Coalescer(module, *entry.function).run();
  passes::removeDeadCode(module);
}

}  // namespace shadeport::tess
