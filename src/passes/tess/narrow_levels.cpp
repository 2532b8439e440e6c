#include <algorithm>

#include "ir/walk.h"
#include "passes/tess/functions.h"

namespace shadeport::tess {
namespace {

using namespace ir;

/// The comparison that a loop starts with, if it leaves the loop unless a variable is below a constant.
const Inst* entryTest(const Inst* loop) {
  const Body& body = loop->bodies[0];
  const auto first = std::ranges::find_if(body, [](const Inst* inst) { return !inst->bodies.empty(); });
  if (first == body.end() || !(*first)->is(Op::If)) return nullptr;
  const Inst* test = (*first)->operands[0];
  if ((!test->is(Op::Lt) && !test->is(Op::Ge)) || !test->operands[1]->is(Op::Constant)) return nullptr;
  const Body& failed = (*first)->bodies[test->is(Op::Lt) ? 1 : 0];
  const bool leaves = failed.size() == 1 && failed[0]->is(Op::Break);
  const bool loadsHere = test->operands[0]->is(Op::Load) && std::ranges::count(body, test->operands[0]) > 0;
  return leaves && loadsHere && std::none_of(body.begin(), first, touchesOutput) ? test : nullptr;
}

/// For each load of a loop's counter, what it is below.
SideTable<std::optional<uint64_t>> findBounds(const Body& code) {
  SideTable<std::optional<uint64_t>> bounds;
  forEachInst(code, [&](const Inst* loop) {
    const Inst* test = loop->is(Op::Loop) ? entryTest(loop) : nullptr;
    const Inst* counter = test != nullptr ? test->operands[0]->operands[0] : nullptr;
    const auto mayChange = [&](const Inst* inst) {
      return !inst->is(Op::Load) && std::ranges::count(inst->operands, counter) > 0;
    };
    if (counter == nullptr || !counter->is(Op::Var) || anyInst(loop->bodies[0], mayChange)) return;
    forEachInst(loop->bodies[0], [&](const Inst* inst) {
      if (inst->is(Op::Load) && inst->operands[0] == counter) bounds[inst] = test->operands[1]->bits;
    });
  });
  return bounds;
}

}  // namespace

Body narrowLevels(Builder& start, const Body& code, const BoundRecord& patch, const Record& narrowed, Inst* result,
                  Homes& homes) {
  const auto bounds = findBounds(code);
  Body copies;
  Builder end = start.in(copies);
  for (uint32_t member = 0; member < 2; ++member) {
    const Inst* levels = patch.globals[member];
    const Type* type = member < narrowed.size() && narrowed[member].builtin ? narrowed[member].type : nullptr;
    const uint32_t count = type == nullptr ? 0 : std::max(type->count, 1U);
    const auto inResult = [=](Builder& b, Operands path) {
      if (type->isScalar()) path.clear();
      path.insert(path.begin(), b.u32(member));
      return b.access(result, path);
    };
    const auto mayPassTheEnd = [&](const Inst* inst) {
      if (!touchesOutput(inst) || rootOf(inst->operands[0]) != levels || type == levels->pointee()) return false;
      const Operands path = pathOf(inst->operands[0]);
      return path.empty() || (!path[0]->is(Op::Constant) && bounds.get(path[0]).value_or(UINT64_MAX) > count);
    };
    const bool isStaged = count == 0 || anyInst(code, mayPassTheEnd);
    Inst* spare = start.var(levels->pointee(), levels->name);
    homes[levels] = [=](Builder& b, const Operands& path) {
      const bool isUnused = !path.empty() && path[0]->is(Op::Constant) && path[0]->bits >= count;
      return isStaged || isUnused ? b.access(spare, path) : inResult(b, path);
    };
    for (uint32_t i = 0; isStaged && i < count; ++i) {
      end.store(inResult(end, {end.u32(i)}), end.load(end.access(spare, {end.u32(i)})));
    }
  }
  return copies;
}

}  // namespace shadeport::tess
