#include "spirv/writer/exits.h"

#include <algorithm>
#include <set>
#include <utility>

#include "ir/walk.h"

namespace shadeport::spirv::writer {
namespace {

using namespace ir;

bool isExit(const Inst* inst) { return hasEffect(inst->op, kExit); }

/// Tells the exits that leave some bodies from those that stay inside them.
class Inside {
 public:
  explicit Inside(const Body& body) {
    forEachInst(body, [&](const Inst* inst) {
      if (!inst->bodies.empty()) constructs_.insert(inst);
    });
  }
  bool isLeftBy(const Inst* inst) const { return isExit(inst) && !constructs_.contains(inst->target); }

 private:
  std::set<const Inst*> constructs_;
};

/// Turns exits into breaks out of one construct, and takes them again after it.
class Detour {
 public:
  /// `before` must be where the construct is about to be appended.
  Detour(Builder before, Inst* construct) : before_(before), construct_(construct) {}

  template <typename Test>
  void capture(Body& body, const Test& shouldCapture) {
    rewrite(before_.module(), body, [&](Builder& b, Inst* exit) -> Inst* {
      if (!isExit(exit) || !shouldCapture(exit)) return nullptr;
      const Route route = routeFor(exit);
      if (route.result != nullptr) b.store(route.result, exit->operands[0]);
      b.store(route.taken, b.boolean(true));
      return b.breakOut(construct_);
    });
  }

  /// Appends the construct, then the exits.
  void finish() {
    before_.append(construct_);
    for (const Route& route : routes_) {
      Builder taken = before_.in(before_.ifElse(before_.load(route.taken))->bodies[0]);
      if (route.result != nullptr) route.exit->operands = {taken.load(route.result)};
      taken.append(route.exit);
    }
  }

 private:
  struct Route {
    Inst* exit;
    Inst* taken;
    Inst* result;
  };

  Route routeFor(Inst* exit) {
    for (const Route& route : routes_) {
      if (route.exit->op == exit->op && route.exit->target == exit->target) return route;
    }
    Inst* taken =
        before_.var(before_.types().boolean(), exit->is(Op::Continue) ? "skip" : "done", before_.boolean(false));
    Inst* result = exit->operands.empty() ? nullptr : before_.var(exit->operands[0]->type, "result");
    return routes_.emplace_back(Route{exit, taken, result});
  }

  Builder before_;
  Inst* construct_;
  std::vector<Route> routes_;
};

class ExitLegaliser {
 public:
  explicit ExitLegaliser(Module& module) : module_(module) {}

  void run(Body& body) {
    for (Inst* inst : std::exchange(body, {})) place(Builder(module_, body, inst->location), inst);
  }

 private:
  void place(Builder b, Inst* inst) {
    if (inst->is(Op::Block) && dissolves(inst)) {
      for (Inst* nested : inst->bodies[0]) place(Builder(module_, b.body(), nested->location), nested);
      return;
    }
    Detour detour(b, inst);
    if (inst->is(Op::Loop)) closeContinuing(detour, inst);
    for (Body& body : inst->bodies) {
      run(body);
      if (inst->is(Op::If)) continue;
      const Inside inside(body);
      detour.capture(body, [&](const Inst* exit) { return inside.isLeftBy(exit) && !mayCross(exit, inst); });
    }
    detour.finish();
  }

  static bool mayCross(const Inst* exit, const Inst* construct) {
    if (exit->target == nullptr || exit->target == construct) return true;
    return !construct->is(Op::Loop) && exit->target->is(Op::Loop);
  }

  /// A block that nothing breaks out of is just its body.
  static bool dissolves(const Inst* block) {
    return fallsThrough(block->bodies[0]) &&
           !anyInst(block->bodies[0], [&](const Inst* inst) { return inst->target == block; });
  }

  /// Leaves the continuing body with no way out but a closing test.
  void closeContinuing(Detour& aroundLoop, Inst* loop) {
    Body& continuing = loop->bodies[1];
    const Inside inside(continuing);
    aroundLoop.capture(continuing, [&](const Inst* exit) { return inside.isLeftBy(exit) && exit->target != loop; });

    size_t breaks = 0;
    forEachInst(continuing, [&](const Inst* inst) { breaks += inst->target == loop ? 1 : 0; });
    if (breaks == (closingTest(loop) != nullptr ? 1 : 0)) return;
    Inst* block = module_.create(Op::Block, module_.types.voidType(), {}, loop->location);
    block->bodies = {std::exchange(continuing, {})};
    Detour aroundBlock(Builder(module_, continuing, loop->location), block);
    aroundBlock.capture(block->bodies[0], [&](const Inst* exit) { return exit->target == loop; });
    aroundBlock.finish();
  }

  Module& module_;
};

}  // namespace

const Inst* closingTest(const Inst* loop) {
  const Body& continuing = loop->bodies[1];
  if (continuing.empty() || !continuing.back()->is(Op::If)) return nullptr;
  const std::vector<Body>& arms = continuing.back()->bodies;
  if (arms[0].size() + arms[1].size() != 1) return nullptr;
  const Inst* only = arms[arms[0].empty() ? 1 : 0].front();
  return only->is(Op::Break) && only->target == loop ? continuing.back() : nullptr;
}

void legaliseExits(Module& module) {
  for (Function* function : module.functions) ExitLegaliser(module).run(function->body);
}

}  // namespace shadeport::spirv::writer
