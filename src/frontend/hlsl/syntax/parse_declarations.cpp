#include "frontend/hlsl/spelling.h"
#include "frontend/hlsl/syntax/parse.h"
#include "frontend/hlsl/syntax/parser.h"

namespace shadeport::hlsl {
namespace syntax {
namespace {

using namespace ast;

Decl& makeDecl(Parser& p, DeclKind kind) {
  Decl& decl = p.unit.decls.emplace_back();
  decl.kind = kind;
  decl.head.name.last.position = p.position();
  return decl;
}

void declareType(Parser& p, std::string_view name, bool isTemplate) {
  const NameKind kind = isTemplate ? NameKind::TypeTemplate : NameKind::Type;
  p.declare(name, kind, isTemplate ? 1 : 0);
  p.publish(name, kind);
}

void parseOneOfMany(Parser& p, Context context, std::vector<const Decl*>& declarations) {
  const bool parsed = p.recovering([&] {
    if (p.accept(";")) return;
    AttributeMap attributes = parseAttributes(p);
    declarations.push_back(parseDeclaration(p, context, std::move(attributes)));
  });
  if (!parsed) p.unit.lostDeclarations = true;
}

void parseMembers(Parser& p, Decl& decl, Context context) {
  const Deeper deeper = p.deeper();
  p.expect("{");
  while (!p.at("}") && !p.atEnd()) parseOneOfMany(p, context, decl.members);
  p.expect("}");
  decl.isDefinition = true;
}

NamePart parseOperatorName(Parser& p) {
  const Position position = p.next().position;
  if (p.peek().kind != TokenKind::Punctuator) fail(position, "HLSL has no conversion operators");
  std::string symbol(p.next().text);
  if (symbol == "(" || symbol == "[") symbol += p.next().text;
  if (!isOneOf(symbol, "+ - * / % << >> & | ^ < <= > >= == != && || ! ~ () []")) {
    fail(position, "'operator{}' cannot be overloaded", symbol);
  }
  return {p.unit.texts.emplace_back("operator" + symbol), position};
}

Name parseDeclaredName(Parser& p) {
  Name name;
  if (p.at("operator")) {
    name.last = parseOperatorName(p);
  } else if (p.at("::", 1) || (p.at("<", 1) && p.classify(p.peek().text, false) > NameKind::Value)) {
    name = parseName(p);
    if (p.accept("::")) name.qualifiers.push_back(std::exchange(name.last, parseOperatorName(p)));
  } else {
    name.last = p.expectName();
  }
  return name;
}

const Decl* parseParameter(Parser& p) {
  AttributeMap attributes = parseAttributes(p);
  Decl& decl = makeDecl(p, DeclKind::Variables);
  decl.attributes = std::move(attributes);
  decl.type = parseType(p);
  if (p.atName()) {
    decl.head.name.last = p.expectName();
    p.declare(decl.head.text(), NameKind::Value);
  }
  parseDeclaratorTail(p, decl.head, false);
  return &decl;
}

void parseFunction(Parser& p, Decl& decl) {
  decl.kind = DeclKind::Function;
  p.declare(decl.head.text(), decl.isTemplate ? NameKind::FunctionTemplate : NameKind::Value, decl.isTemplate ? 1 : 0);
  if (decl.isTemplate) p.publish(decl.head.text(), NameKind::FunctionTemplate);
  const Parser::NameScope scope(p);
  p.expect("(");
  if (p.at("void") && p.at(")", 1)) p.next();
  if (!p.at(")")) {
    do {
      decl.members.push_back(parseParameter(p));
    } while (p.accept(","));
  }
  p.expect(")");
  p.accept("const");
  parseAnnotations(p, decl.head, false);
  if (!p.at("{")) return p.expectSemicolon("a function's declaration");
  const uint32_t recoveries = p.recoveries();
  decl.body = parseBlock(p);
  decl.isDefinition = true;
  decl.bodyHasErrors = p.recoveries() != recoveries;
}

void parseDeclarators(Parser& p, Decl& decl, Context context, Name first) {
  Declarator declarator{std::move(first)};
  while (true) {
    if (decl.kind == DeclKind::Typedef) {
      declareType(p, declarator.text(), false);
    } else {
      p.declare(declarator.text(), NameKind::Value);
    }
    parseDeclaratorTail(p, declarator, context == Context::Struct);
    decl.declarators.push_back(std::exchange(declarator, {}));
    if (!p.accept(",")) break;
    declarator.name.last = p.expectName();
  }
  p.expectSemicolon("a declaration");
}

void parseVariablesOrFunction(Parser& p, Decl& decl, Context context) {
  if (context == Context::Struct && ((p.atName() && p.at("(", 1)) || p.at("~"))) {
    fail(p.position(), "HLSL has no constructors or destructors");
  }
  if (p.at("operator")) parseOperatorName(p);
  decl.type = parseType(p);
  const bool startsAnother =
      p.peek().startsLine && !(p.atName() && p.peek(1).kind == TokenKind::Punctuator && !p.at("<", 1));
  if (decl.type->definition != nullptr && (p.at(";") || startsAnother)) return p.expectSemicolon("a type's definition");
  Name name;
  name.last.position = p.position();
  if (context != Context::Struct || !p.at(":")) name = parseDeclaredName(p);
  if (p.at("(") && decl.kind != DeclKind::Typedef) {
    if (context == Context::Function) fail(p.position(), "a function cannot be declared here; initialise with '='");
    decl.head.name = std::move(name);
    return parseFunction(p, decl);
  }
  if (decl.isTemplate) fail(name.last.position, "variable templates are not supported; use a static member");
  parseDeclarators(p, decl, context, std::move(name));
}

void parseUsing(Parser& p, Decl& decl) {
  if (p.accept("namespace")) {
    decl.kind = DeclKind::UsingNamespace;
    decl.head.name = parseName(p);
  } else if (p.at("=", 1)) {
    decl.kind = DeclKind::Typedef;
    decl.head.name.last = p.expectName();
    p.next();
    decl.type = parseAbstractType(p);
    decl.declarators = {decl.head};
    declareType(p, decl.head.text(), decl.isTemplate);
  } else {
    decl.kind = DeclKind::UsingName;
    decl.head.name = parseName(p);
  }
  p.expectSemicolon("'using'");
}

void parseNamespace(Parser& p, Decl& decl) {
  decl.kind = DeclKind::Namespace;
  if (p.atName()) decl.head.name = parseName(p);
  const Parser::NameScope scope(p);
  parseMembers(p, decl, Context::Namespace);
}

void parseBuffer(Parser& p, Decl& decl) {
  decl.kind = DeclKind::Buffer;
  decl.isTextureBuffer = p.next().text == "tbuffer";
  decl.head.name.last = p.expectName();
  parseAnnotations(p, decl.head, false);
  parseMembers(p, decl, Context::Namespace);
}

TemplateParameter parseTemplateParameter(Parser& p) {
  TemplateParameter parameter;
  const bool isType = (p.at("typename") || p.at("class")) && !p.at("::", 2) && !p.at("<", 2);
  if (isType) {
    p.next();
  } else {
    parameter.valueType = parseType(p);
  }
  parameter.name.position = p.position();
  if (p.atName()) parameter.name = p.expectName();
  if (p.accept("=")) parameter.fallback = parseTemplateArgument(p);
  p.declare(parameter.name.text, isType ? NameKind::Type : NameKind::Value);
  return parameter;
}

const Decl* parseTemplate(Parser& p, Decl& decl, Context context) {
  const Parser::NameScope scope(p);
  p.expect("<");
  while (!p.at(">")) {
    decl.templateParameters.push_back(parseTemplateParameter(p));
    if (!p.accept(",")) break;
  }
  p.expectClosingAngle();
  decl.isTemplate = true;
  decl.attributes.merge(parseAttributes(p));
  if (p.at("struct") || p.at("class")) {
    Decl* record = parseStruct(p, true);
    record->isTemplate = true;
    record->templateParameters = decl.templateParameters;
    record->attributes = decl.attributes;
    p.expectSemicolon("a type's definition");
    return record;
  }
  p.accept("using") ? parseUsing(p, decl) : parseVariablesOrFunction(p, decl, context);
  return &decl;
}

}  // namespace

Decl* parseStruct(Parser& p, bool isTemplate) {
  Decl& decl = makeDecl(p, DeclKind::Struct);
  p.next();
  if (p.atName()) {
    declareType(p, p.peek().text, isTemplate);
    decl.head.name = parseName(p);
  }
  if (p.accept(":")) {
    p.accept("public");
    decl.type = parseType(p);
    if (p.at(",")) fail(p.position(), "a struct can have only one base");
  }
  const Parser::NameScope scope(p);
  if (!p.at(";")) parseMembers(p, decl, Context::Struct);
  return &decl;
}

Decl* parseEnum(Parser& p) {
  Decl& decl = makeDecl(p, DeclKind::Enum);
  p.next();
  decl.isScopedEnum = p.accept("class") || p.accept("struct");
  if (p.atName()) {
    decl.head.name.last = p.expectName();
    declareType(p, decl.head.text(), false);
  }
  if (p.accept(":")) decl.type = parseType(p);
  p.expect("{");
  while (!p.at("}")) {
    Declarator& enumerator = decl.declarators.emplace_back();
    enumerator.name.last = p.expectName();
    if (!decl.isScopedEnum) p.declare(enumerator.text(), NameKind::Value);
    if (p.accept("=")) enumerator.initialiser = parseConditional(p);
    if (!p.accept(",")) break;
  }
  p.expect("}");
  return &decl;
}

const Decl* parseDeclaration(Parser& p, Context context, AttributeMap attributes) {
  Decl& decl = makeDecl(p, DeclKind::Variables);
  decl.attributes = std::move(attributes);
  if (context != Context::Function && p.accept("template")) return parseTemplate(p, decl, context);
  if (p.at("interface") && p.atName(1)) fail(p.position(), "interfaces are not supported");
  if (context == Context::Namespace && p.accept("namespace")) {
    parseNamespace(p, decl);
  } else if (context == Context::Namespace && (p.at("cbuffer") || p.at("tbuffer"))) {
    parseBuffer(p, decl);
  } else if (p.accept("using")) {
    parseUsing(p, decl);
  } else if (p.accept("static_assert") || p.accept("_Static_assert")) {
    decl.kind = DeclKind::StaticAssert;
    decl.arguments = parseArguments(p);
    p.expectSemicolon("'static_assert'");
  } else {
    if (p.accept("typedef")) decl.kind = DeclKind::Typedef;
    parseVariablesOrFunction(p, decl, context);
  }
  return &decl;
}

}  // namespace syntax

std::unique_ptr<ast::Unit> parse(std::span<const Token> tokens, Reporter& reporter) {
  auto unit = std::make_unique<ast::Unit>();
  syntax::Parser parser(tokens, *unit, reporter);
  while (!parser.atEnd()) syntax::parseOneOfMany(parser, syntax::Context::Namespace, unit->declarations);
  return unit;
}

}  // namespace shadeport::hlsl
