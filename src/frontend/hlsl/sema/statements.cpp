#include <map>

#include "frontend/hlsl/sema/context.h"

namespace shadeport::hlsl::sema {
namespace {

using Statements = std::vector<const Stmt*>;

void checkStatement(Context& c, const ast::Stmt& written, Statements& out);

const Stmt* checkNested(Context& c, const ast::Stmt& written) {
  const Override inside(c.site.scope, c.addScope(c.site.scope));
  Stmt* block = c.addStmt(StmtKind::Block, written.position);
  checkStatement(c, written, block->statements);
  return block;
}

AttributePlaces placeOf(ast::StmtKind kind) {
  if (kind == ast::StmtKind::For || kind == ast::StmtKind::Do) return kOnLoop;
  if (kind == ast::StmtKind::If) return kOnIf;
  return kind == ast::StmtKind::Switch ? kOnSwitch : kNowhere;
}

const Expr* checkDiscarded(Context& c, const ast::Expr& written) { return concrete(c, checkExpr(c, written)); }

void checkIf(Context& c, const ast::Stmt& written, Stmt& stmt) {
  c.attempt([&] { stmt.value = checkCondition(c, *written.value); });
  stmt.body = checkNested(c, *written.body);
  if (written.otherwise != nullptr) stmt.otherwise = checkNested(c, *written.otherwise);
}

void checkLoop(Context& c, const ast::Stmt& written, Stmt& stmt) {
  if (written.value != nullptr) c.attempt([&] { stmt.value = checkCondition(c, *written.value); });
  if (written.step != nullptr) c.attempt([&] { stmt.step = checkDiscarded(c, *written.step); });
  const Override inLoop(c.site.inLoop, true);
  stmt.body = checkNested(c, *written.body);
}

/// Before HLSL 2021 a loop's variable belongs to the enclosing scope. Since then we find it only as a last resort.
void leakLoopVariables(Context& c, const Scope& header) {
  for (const auto& [name, symbol] : header.symbols) {
    (c.options.version < 2021 ? header.parent->symbols : header.parent->loopVariables)[name] = symbol;
  }
}

class SwitchChecker {
 public:
  SwitchChecker(Context& c, Stmt& stmt) : c_(c), stmt_(stmt) {}

  void check(const ast::Stmt& written) {
    c_.attempt([&] { checkSelector(*written.value); });
    const Override inside(c_.site.scope, c_.addScope(c_.site.scope));
    const Override inSwitch(c_.site.inSwitch, true);
    if (written.body->kind != ast::StmtKind::Block) fail(written.body->position, "a switch's body must be in braces");
    for (const ast::Stmt* item : written.body->statements) {
      if (item->kind == ast::StmtKind::Case) {
        c_.attempt([&] { addLabel(*item); });
        continue;
      }
      // What comes before the first label never runs, but may declare variables.
      if (section_ == nullptr) startSection(item->position);
      checkStatement(c_, *item, section_->statements);
    }
  }

 private:
  void checkSelector(const ast::Expr& written) {
    const Expr* selector = concrete(c_, checkExpr(c_, written));
    if (!selector->type->isSingleNumber()) {
      fail(selector->position, "a switch needs an integer, not '{}'", spell(selector->type));
    }
    const Scalar scalar = selector->type->scalar;
    scalar_ = info(scalar).precision < 32 || isFloat(scalar) ? Scalar::Int : scalar;
    stmt_.value = convert(c_, selector, c_.types.scalar(scalar_), Cast::Explicit);
  }

  void startSection(Position position) {
    section_ = c_.addStmt(StmtKind::Case, position);
    stmt_.statements.push_back(section_);
  }

  void addLabel(const ast::Stmt& label) {
    if (section_ == nullptr || !section_->statements.empty()) startSection(label.position);
    std::optional<int64_t> value;
    if (label.value != nullptr) {
      value = convertNumber({evaluateInteger(c_, *label.value, "a case label")}, Scalar::Int64, scalar_).integer;
    }
    if (const auto [previous, isNew] = seen_.emplace(value, label.position); !isNew) {
      throw Failure(label.position, value ? fmt::format("duplicate case {}", *value) : "duplicate default label",
                    {{previous->second, "the previous one is here"}});
    }
    if (value) section_->labels.push_back(*value);
    section_->isDefault |= !value;
  }

  Context& c_;
  Stmt& stmt_;
  Stmt* section_ = nullptr;
  Scalar scalar_ = Scalar::Int64;
  std::map<std::optional<int64_t>, Position> seen_;
};

void checkReturn(Context& c, const ast::Stmt& written, Stmt& stmt) {
  const Function& function = *c.site.function;
  if (!function.returnType->is(TypeKind::Void)) {
    if (written.value == nullptr)
      fail(written.position, "'{}' must return a '{}'", function.name, spell(function.returnType));
    stmt.value = checkInitialiser(c, *written.value, function.returnType);
  } else if (written.value != nullptr) {
    stmt.value = checkExpr(c, *written.value);
    if (!stmt.value->type->is(TypeKind::Void))
      fail(written.position, "'{}' is void, and returns no value", function.name);
  }
}

void checkControl(Context& c, const ast::Stmt& written, Stmt& stmt) {
  using enum ast::StmtKind;
  switch (written.kind) {
    case Expression:
      stmt.kind = StmtKind::Expression;
      stmt.value = checkDiscarded(c, *written.value);
      return;
    case If: stmt.kind = StmtKind::If; return checkIf(c, written, stmt);
    case For: stmt.kind = StmtKind::For; return checkLoop(c, written, stmt);
    case Do: stmt.kind = StmtKind::Do; return checkLoop(c, written, stmt);
    case Switch: stmt.kind = StmtKind::Switch; return SwitchChecker(c, stmt).check(written);
    case Return: stmt.kind = StmtKind::Return; return checkReturn(c, written, stmt);
    case Break:
      if (!c.site.inLoop && !c.site.inSwitch) fail(written.position, "'break' is outside any loop or switch");
      stmt.kind = StmtKind::Break;
      return;
    case Continue:
      if (!c.site.inLoop) fail(written.position, "'continue' is outside any loop");
      stmt.kind = StmtKind::Continue;
      return;
    case Case: fail(written.position, "a label must stand directly in the body of a switch");
    case Discard: refuse(written.position, "'discard' is not supported: it belongs to pixel shaders");
    default: return;
  }
}

void checkStatement(Context& c, const ast::Stmt& written, Statements& out) {
  if (written.kind == ast::StmtKind::Declaration) return declare(c, *written.declaration, out);
  AttributeSet attributes = checkAttributes(c, written.attributes, placeOf(written.kind));
  const bool hasScope = written.kind == ast::StmtKind::Block || written.start != nullptr;
  const Override inside(c.site.scope, hasScope ? c.addScope(c.site.scope) : c.site.scope);
  if (written.kind == ast::StmtKind::Block) return out.push_back(checkStatements(c, written));
  if (written.start != nullptr) checkStatement(c, *written.start, out);
  Stmt* stmt = c.addStmt(StmtKind::Block, written.position);
  stmt->attributes = std::move(attributes);
  if (!c.attempt([&] { checkControl(c, written, *stmt); })) out.push_back(stmt);
  if (written.kind == ast::StmtKind::For && hasScope) leakLoopVariables(c, *c.site.scope);
}

}  // namespace

const Stmt* checkStatements(Context& c, const ast::Stmt& block) {
  Stmt* stmt = c.addStmt(StmtKind::Block, block.position);
  for (const ast::Stmt* statement : block.statements) checkStatement(c, *statement, stmt->statements);
  return stmt;
}

}  // namespace shadeport::hlsl::sema
