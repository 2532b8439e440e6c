#include <algorithm>

#include "frontend/hlsl/lower/emitter.h"
#include "ir/walk.h"

namespace shadeport::hlsl::lower {
namespace {

void lowerInto(Emitter& e, ir::Body& body, const Stmt& stmt) {
  const auto inside = e.inside(body);
  lowerStatement(e, stmt);
}

void addLocal(Emitter& e, const Variable& variable, Inst* value) {
  Inst* var = e.b.var(value != nullptr ? value->type : irType(e.unit, variable.type), variable.name, value);
  if (variable.isPrecise) e.unit.precise.push_back(var);
  Place& place = e.locals[&variable] = pointerPlace(variable.type, var);
  place.isReadOnly = variable.isConst;
}

void lowerDeclaration(Emitter& e, const Variable& variable) {
  if (variable.storage == Storage::Static) return initialiseStatic(e, variable);
  Inst* value = variable.initialiser != nullptr ? lowerValue(e, *variable.initialiser) : nullptr;
  const auto hoisted = e.locals.find(&variable);
  if (hoisted == e.locals.end()) return addLocal(e, variable, value);
  if (value != nullptr) store(e, hoisted->second, value);
}

void addHints(Inst* construct, const AttributeSet& attributes) {
  using enum AttributeKind;
  if (attributes.has(Branch)) construct->flags |= ir::kDontFlatten;
  if (attributes.has(Flatten)) construct->flags |= ir::kFlatten;
  if (attributes.has(Loop) || attributes.has(FastOpt)) construct->flags |= ir::kDontUnroll;
  if (const Attribute* unroll = attributes.find(Unroll)) {
    construct->flags = ir::kUnroll;
    if (!unroll->arguments.empty() && unroll->integer() != 0) construct->literals = {unroll->integer()};
  }
}

void lowerIf(Emitter& e, const Stmt& stmt) {
  Inst* condition = lowerValue(e, *stmt.value);
  if (condition->is(Op::Constant)) {
    if (const Stmt* taken = condition->bits != 0 ? stmt.body : stmt.otherwise) lowerStatement(e, *taken);
    return;
  }
  Inst* branch = e.b.ifElse(condition);
  addHints(branch, stmt.attributes);
  lowerInto(e, branch->bodies[0], *stmt.body);
  if (stmt.otherwise != nullptr) lowerInto(e, branch->bodies[1], *stmt.otherwise);
}

void leaveUnless(Emitter& e, const Expr& test, Inst* loop) {
  Inst* condition = lowerValue(e, test);
  if (!condition->is(Op::Constant)) {
    e.b.breakIf(e.b.invert(condition), loop);
  } else if (condition->bits == 0) {
    e.b.breakOut(loop);
  }
}

void lowerLoop(Emitter& e, const Stmt& stmt) {
  Inst* loop = e.b.loop();
  addHints(loop, stmt.attributes);
  const Override breaks(e.breakTarget, loop);
  const Override continues(e.continueTarget, loop);
  const auto inside = e.inside(loop->bodies[0]);
  if (stmt.kind == StmtKind::For && stmt.value != nullptr) leaveUnless(e, *stmt.value, loop);
  lowerStatement(e, *stmt.body);
  if (stmt.kind == StmtKind::Do) {
    const bool hasContinue =
        ir::anyInst(loop->bodies[0], [&](const Inst* inst) { return inst->is(Op::Continue) && inst->target == loop; });
    const auto atTest = e.inside(loop->bodies[hasContinue ? 1 : 0]);
    if (!e.b.ended()) leaveUnless(e, *stmt.value, loop);
  } else if (stmt.step != nullptr) {
    const auto inStep = e.inside(loop->bodies[1]);
    lowerDiscarded(e, *stmt.step);
  }
}

struct Section {
  const Stmt* source;
  ir::Body body;
};

/// Fills a Switch. The default comes last, and a section without labels can never start.
void addCases(Inst* construct, std::vector<Section> sections) {
  construct->labels.clear();
  construct->bodies.clear();
  ir::Body fallback;
  const uint64_t mask = ~uint64_t{0} >> (64 - construct->operands[0]->type->bits);
  for (Section& section : sections) {
    if (!section.body.empty() && section.body.back()->is(Op::Break) && section.body.back()->target == construct)
      section.body.pop_back();
    if (section.source->isDefault) fallback = std::move(section.body);
    if (section.source->isDefault || section.source->labels.empty()) continue;
    std::vector<uint64_t>& labels = construct->labels.emplace_back();
    for (const int64_t label : section.source->labels) labels.push_back(static_cast<uint64_t>(label) & mask);
    construct->bodies.push_back(std::move(section.body));
  }
  construct->labels.emplace_back();
  construct->bodies.push_back(std::move(fallback));
}

/// The IR has no fall-through. A Switch only finds the first section to run; then each runs if it is that one or a
/// later one, so no code is repeated and lanes that fall through meet those of the next case.
void chainSections(Emitter& e, Inst* construct, std::vector<Section> sections) {
  Inst* selector = construct->operands[0];
  construct->op = Op::Block;
  construct->flags = 0;
  construct->operands.clear();
  construct->labels.clear();
  const auto inside = e.inside(construct->bodies[0]);
  const auto count = static_cast<uint32_t>(sections.size());
  Inst* first = e.b.var(e.irTypes().u32(), "first_case", e.b.u32(count));
  std::vector<Section> choices;
  for (uint32_t i = 0; i < count; ++i)
    e.b.in(choices.emplace_back(Section{sections[i].source}).body).store(first, e.b.u32(i));
  addCases(e.b.switchOn(selector, {}), std::move(choices));
  Inst* start = e.b.load(first);
  for (uint32_t i = 0; i < count; ++i)
    e.b.ifElse(e.b.op(Op::Le, {start, e.b.u32(i)}))->bodies[0] = std::move(sections[i].body);
}

/// A variable that is declared between labels is in scope in the later sections too.
void hoistDeclarations(Emitter& e, const Stmt& stmt) {
  for (size_t i = 0; i + 1 < stmt.statements.size(); ++i) {
    for (const Stmt* inner : stmt.statements[i]->statements) {
      if (inner->kind == StmtKind::Declare && inner->variable->storage == Storage::Local)
        addLocal(e, *inner->variable, nullptr);
    }
  }
}

void lowerSwitch(Emitter& e, const Stmt& stmt) {
  Inst* selector = lowerValue(e, *stmt.value);
  hoistDeclarations(e, stmt);
  Inst* construct = e.b.switchOn(selector, {});
  addHints(construct, stmt.attributes);
  const Override breaks(e.breakTarget, construct);
  std::vector<Section> sections;
  bool fallsThrough = false;
  for (const Stmt* source : stmt.statements) {
    if (source->labels.empty() && !source->isDefault) continue;
    fallsThrough |= !sections.empty() && ir::fallsThrough(sections.back().body);
    lowerInto(e, sections.emplace_back(Section{source}).body, *source);
  }
  fallsThrough ? chainSections(e, construct, std::move(sections)) : addCases(construct, std::move(sections));
}

void lowerReturn(Emitter& e, const Stmt& stmt) {
  Inst* value = stmt.value != nullptr ? lowerValue(e, *stmt.value) : nullptr;
  if (e.function->returnType->is(TypeKind::Void)) {
    e.b.ret();
    return;
  }
  requireSameType(e, irType(e.unit, e.function->returnType), value);
  if (e.function->isPrecise) e.unit.precise.push_back(value);
  e.b.ret(value);
}

}  // namespace

void lowerStatement(Emitter& e, const Stmt& stmt) {
  if (e.b.ended()) return;
  const auto here = e.at(stmt.position);
  switch (stmt.kind) {
    case StmtKind::Block:
    case StmtKind::Case:
      for (const Stmt* inner : stmt.statements) lowerStatement(e, *inner);
      return;
    case StmtKind::Expression: return lowerDiscarded(e, *stmt.value);
    case StmtKind::Declare: return lowerDeclaration(e, *stmt.variable);
    case StmtKind::If: return lowerIf(e, stmt);
    case StmtKind::For:
    case StmtKind::Do: return lowerLoop(e, stmt);
    case StmtKind::Switch: return lowerSwitch(e, stmt);
    case StmtKind::Break: e.b.breakOut(e.breakTarget); return;
    case StmtKind::Continue: e.b.continueLoop(e.continueTarget); return;
    case StmtKind::Return: return lowerReturn(e, stmt);
  }
}

}  // namespace shadeport::hlsl::lower
