#include "frontend/hlsl/spelling.h"
#include "frontend/hlsl/syntax/parser.h"

namespace shadeport::hlsl::syntax {
namespace {

using namespace ast;

const Stmt* parseStatement(Parser& p);

Stmt& makeStmt(Parser& p, StmtKind kind) {
  Stmt& stmt = p.unit.stmts.emplace_back();
  stmt.kind = kind;
  stmt.position = p.position();
  return stmt;
}

bool atDeclaration(const Parser& p) {
  if (p.peek().kind != TokenKind::Identifier && !p.at("::")) return false;
  if (atQualifier(p) || isOneOf(p.peek().text, "struct class enum typedef using static_assert _Static_assert")) {
    return true;
  }
  if (const size_t end = typeEnd(p, 0); end != 0) return !p.at("(", end);
  // Two names in a row on one line declare something, even if the first is misspelt.
  size_t last = 0;
  while (p.atName(last) && p.at("::", last + 1)) last += 2;
  return p.atName(last) && p.atName(last + 1) && !p.peek(last + 1).startsLine;
}

Stmt& parseSimpleStatement(Parser& p, AttributeMap attributes) {
  if (atDeclaration(p)) {
    Stmt& stmt = makeStmt(p, StmtKind::Declaration);
    stmt.declaration = parseDeclaration(p, Context::Function, std::move(attributes));
    return stmt;
  }
  Stmt& stmt = makeStmt(p, p.at(";") ? StmtKind::Block : StmtKind::Expression);
  stmt.attributes = std::move(attributes);
  if (!p.at(";")) stmt.value = parseExpression(p);
  p.expectSemicolon("an expression");
  return stmt;
}

/// `if (int x = f())` becomes a declaration in `stmt.start` and the condition `x`.
void parseDeclaredCondition(Parser& p, Stmt& stmt) {
  Stmt& start = makeStmt(p, StmtKind::Declaration);
  Decl& decl = p.unit.decls.emplace_back();
  decl.type = parseType(p);
  Declarator& declarator = decl.declarators.emplace_back();
  declarator.name.last = p.expectName();
  p.declare(declarator.text(), NameKind::Value);
  p.expect("=");
  declarator.initialiser = parseInitialiser(p);
  start.declaration = &decl;
  stmt.start = &start;
  Expr* condition = makeExpr(p, ExprKind::Name, declarator.position());
  condition->name = declarator.name;
  stmt.value = condition;
}

void parseCondition(Parser& p, Stmt& stmt) {
  p.expect("(");
  if ((stmt.kind == StmtKind::If || stmt.kind == StmtKind::Switch) && atDeclaration(p)) {
    parseDeclaredCondition(p, stmt);
  } else {
    stmt.value = parseExpression(p);
  }
  p.expect(")");
}

void parseForHeader(Parser& p, Stmt& stmt) {
  p.expect("(");
  stmt.start = &parseSimpleStatement(p, {});
  if (!p.at(";")) stmt.value = parseExpression(p);
  p.expect(";");
  if (!p.at(")")) stmt.step = parseExpression(p);
  p.expect(")");
}

void parseCompound(Parser& p, Stmt& stmt, std::string_view keyword) {
  const Parser::NameScope scope(p);
  if (keyword == "for") {
    parseForHeader(p, stmt);
  } else if (keyword != "do") {
    parseCondition(p, stmt);
  }
  stmt.body = parseStatement(p);
  if (keyword == "if" && p.accept("else")) stmt.otherwise = parseStatement(p);
  if (keyword == "do") {
    p.expect("while");
    parseCondition(p, stmt);
    p.expectSemicolon("a do loop");
  }
}

void parseAfterKeyword(Parser& p, Stmt& stmt) {
  const std::string_view keyword = p.next().text;
  if (stmt.kind < StmtKind::Case) return parseCompound(p, stmt, keyword);
  if (keyword == "case") stmt.value = parseConditional(p);
  if (stmt.kind == StmtKind::Case) return p.expect(":");
  if (keyword == "return" && !p.at(";")) stmt.value = p.at("{") ? parseInitialiser(p) : parseExpression(p);
  p.expectSemicolon(fmt::format("'{}'", keyword));
}

Stmt& parseBraces(Parser& p) {
  Stmt& block = makeStmt(p, StmtKind::Block);
  const Parser::NameScope scope(p);
  p.expect("{");
  while (!p.at("}") && !p.atEnd()) {
    p.recovering([&] { block.statements.push_back(parseStatement(p)); });
  }
  if (!p.accept("}")) {
    throw Failure(p.position(), "expected '}' at the end of the file", {{block.position, "to match this '{'"}});
  }
  return block;
}

const Stmt* parseStatement(Parser& p) {
  static constexpr std::pair<std::string_view, StmtKind> kKeywords[] = {
      {"if", StmtKind::If},         {"for", StmtKind::For},         {"while", StmtKind::For},
      {"do", StmtKind::Do},         {"switch", StmtKind::Switch},   {"case", StmtKind::Case},
      {"default", StmtKind::Case},  {"break", StmtKind::Break},     {"continue", StmtKind::Continue},
      {"return", StmtKind::Return}, {"discard", StmtKind::Discard},
  };
  const Deeper deeper = p.deeper();
  AttributeMap attributes = parseAttributes(p);
  if (p.at("{")) {
    Stmt& block = parseBraces(p);
    block.attributes = std::move(attributes);
    return &block;
  }
  for (const auto& [keyword, kind] : kKeywords) {
    if (!p.at(keyword)) continue;
    Stmt& stmt = makeStmt(p, kind);
    stmt.attributes = std::move(attributes);
    parseAfterKeyword(p, stmt);
    return &stmt;
  }
  return &parseSimpleStatement(p, std::move(attributes));
}

}  // namespace

const Stmt* parseBlock(Parser& p) { return &parseBraces(p); }

}  // namespace shadeport::hlsl::syntax
