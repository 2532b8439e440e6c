#include <algorithm>
#include <set>

#include "frontend/hlsl/sema/context.h"
#include "frontend/hlsl/spelling.h"
#include "support/text.h"

namespace shadeport::hlsl::sema {
namespace {

std::vector<uint32_t> vectorComponents(const Type* type, std::string_view text) {
  const std::string_view letters =
      std::string_view("xyzw").find(text.front()) != std::string_view::npos ? "xyzw" : "rgba";
  std::vector<uint32_t> components;
  for (const char letter : text) {
    const size_t component = letters.find(letter);
    if (component >= type->columns) return {};
    components.push_back(static_cast<uint32_t>(component));
  }
  return components;
}

/// `_m00_m11` counts from zero and `_11_22` from one.
std::vector<uint32_t> matrixComponents(const Type* type, std::string_view text) {
  const bool fromZero = text.starts_with("_m");
  const std::string_view prefix = fromZero ? "_m" : "_";
  std::vector<uint32_t> components;
  for (; !text.empty(); text.remove_prefix(prefix.size() + 2)) {
    if (!text.starts_with(prefix) || text.size() < prefix.size() + 2) return {};
    const auto digit = [&](size_t at) {
      return static_cast<uint32_t>(text[prefix.size() + at] - (fromZero ? '0' : '1'));
    };
    if (digit(0) >= type->rows || digit(1) >= type->columns) return {};
    components.push_back(digit(0) * type->columns + digit(1));
  }
  return components;
}

const Expr* checkSwizzle(Context& c, const Expr* object, const ast::NamePart& name) {
  const Type* type = object->type;
  std::vector<uint32_t> components =
      type->is(TypeKind::Matrix) ? matrixComponents(type, name.text) : vectorComponents(type, name.text);
  if (components.empty() || components.size() > 4)
    fail(name.position, "'{}' is not a swizzle of '{}'", name.text, spell(type));
  Expr* swizzle =
      c.addExpr(ExprKind::Swizzle, c.types.scalarOrVector(type->scalar, static_cast<uint32_t>(components.size())),
                name.position, {object});
  swizzle->components = std::move(components);
  return swizzle;
}

const Expr* checkStructMember(Context& c, const Expr* object, const ast::NamePart& name) {
  const Record& record = *object->type->record;
  const std::vector<const Symbol*> found = record.scope->findHere(name.text, Wanted::Value);
  if (found.empty()) {
    Suggestion suggestion(name.text);
    for (const auto& entry : record.scope->symbols) suggestion.consider(entry.first);
    fail(name.position, "'{}' has no member named '{}'{}", record.name, name.text, suggestion.text());
  }
  const Symbol& symbol = *found.front();
  if (symbol.failure) throw Failure(*symbol.failure);
  if (symbol.variable != nullptr) return referTo(c, symbol.variable, name.position);
  if (symbol.constant != nullptr) return symbol.constant;
  if (symbol.fieldOf == nullptr) fail(name.position, "'{}' is a method, and must be called", name.text);
  const std::vector<Field>& fields = symbol.fieldOf->fields;
  const auto field = std::find_if(fields.begin() + (symbol.fieldOf->base ? 1 : 0), fields.end(),
                                  [&](const Field& f) { return f.name == name.text; });
  return makeMember(c, convert(c, object, symbol.fieldOf->type), static_cast<uint32_t>(field - fields.begin()),
                    name.position);
}

const Expr* checkIndexValue(Context& c, const Expr* index) {
  if (!index->type->isNumeric()) fail(index->position, "an index must be a number, not '{}'", spell(index->type));
  const bool isSigned = index->type->scalar == Scalar::Int || index->type->scalar == Scalar::Min16Int;
  return convert(c, index, c.types.scalar(isSigned ? Scalar::Int : Scalar::Uint));
}

const Expr* makeTexel(Context& c, const Expr* image, const Expr* coordinates, const Expr* levelOrSample,
                      Position position) {
  const ResourceInfo& resource = *image->type->resource;
  if (resource.isCube()) fail(position, "a cube texture cannot be indexed; sample it");
  const Scalar scalar =
      coordinates->type->isNumeric() && coordinates->type->scalar == Scalar::Int ? Scalar::Int : Scalar::Uint;
  Exprs operands = {image, convert(c, coordinates, c.types.scalarOrVector(scalar, resource.coordinates()))};
  if (levelOrSample != nullptr) operands.push_back(checkIndexValue(c, levelOrSample));
  return c.addExpr(ExprKind::Texel, image->type->element, position, std::move(operands));
}

const Expr* indexValue(Context& c, const Expr* object, const Expr* index, Position position) {
  const Type* type = object->type;
  if (const Expr* call = type->is(TypeKind::Struct) ? callOperator(c, "[]", {object, index}, position) : nullptr)
    return call;
  if (type->is(ResourceFamily::Image)) return makeTexel(c, object, index, nullptr, position);
  if (type->is(ResourceFamily::Structured)) {
    return c.addExpr(ExprKind::Element, type->element, position, {object, checkIndexValue(c, index)});
  }
  if (!type->is(TypeKind::Array) && !type->is(TypeKind::Vector) && !type->is(TypeKind::Matrix)) {
    fail(position, "a '{}' cannot be indexed", spell(concrete(c, object)->type));
  }
  const std::optional<Number> known = tryEvaluate(c, index);
  if (known && indexCount(type) != 0 && isInteger(index->type->scalar) &&
      static_cast<uint64_t>(known->integer) >= indexCount(type)) {
    const std::string message = fmt::format("index {} is outside '{}'", known->integer, spell(type));
    // In a template it may be in a branch that this instance never takes.
    if (c.site.instantiation == nullptr) throw Failure(index->position, message);
    c.reporter.warning(index->position, message);
  }
  if (Variable* root = rootOf(object)->variable; root != nullptr && !known && !type->is(TypeKind::Vector)) {
    root->isIndexedAtRunTime = true;
  }
  return c.addExpr(ExprKind::Index, c.types.elementOf(type), position, {object, checkIndexValue(c, index)});
}

const Expr* checkHeapIndex(Context& c, const ast::Expr& expr) {
  const ast::Expr& base = *expr.operands[0];
  if (base.kind != ast::ExprKind::Name ||
      !isOneOf(base.name.last.text, "ResourceDescriptorHeap SamplerDescriptorHeap") ||
      !lookUp(c, base.name, Wanted::Value).empty()) {
    return nullptr;
  }
  Expr* entry = c.addExpr(ExprKind::HeapEntry, c.types.special(TypeKind::HeapEntry), base.position,
                          {checkIndexValue(c, checkExpr(c, *expr.operands[1]))});
  entry->index = base.name.last.text.starts_with('S') ? 1 : 0;
  return entry;
}

/// `texture.mips[level][position]` and `texture.sample[number][position]`.
const Expr* checkDoubleIndex(Context& c, const ast::Expr& expr) {
  const ast::Expr& inner = *expr.operands[0];
  if (inner.kind != ast::ExprKind::Index || inner.operands[0]->kind != ast::ExprKind::Member) return nullptr;
  const ast::NamePart& name = inner.operands[0]->name.last;
  if (name.text != "mips" && name.text != "sample") return nullptr;
  const Expr* object = checkExpr(c, *inner.operands[0]->operands[0]);
  const Expr* first = checkExpr(c, *inner.operands[1]);
  const Expr* second = checkExpr(c, *expr.operands[1]);
  const ResourceInfo* resource = object->type->resource;
  if (resource != nullptr && (name.text == "mips" ? resource->hasMips() : resource->multisampled)) {
    return makeTexel(c, object, second, first, expr.position);
  }
  return indexValue(c, indexValue(c, checkMember(c, object, name), first, inner.position), second, expr.position);
}

void requireWritableVariable(const Expr& expr) {
  Variable& variable = *expr.variable;
  if (variable.isConst || variable.storage >= Storage::SpecConstant) {
    throw Failure(expr.position,
                  fmt::format("cannot assign to '{}', because {}", variable.name,
                              variable.isConst ? "it is const" : "the host supplies it"),
                  {{variable.position, "it is declared here"}});
  }
  variable.isWritten = true;
}

}  // namespace

const Expr* makeMember(Context& c, const Expr* object, uint32_t field, Position position) {
  Expr* member = c.addExpr(ExprKind::Member, object->type->record->fields[field].type, position, {object});
  member->index = field;
  return member;
}

const Expr* checkMember(Context& c, const Expr* object, const ast::NamePart& name) {
  object = concrete(c, contentsOf(c, object));
  const Type* type = object->type;
  if (type->is(TypeKind::Struct)) return checkStructMember(c, object, name);
  if (type->isNumeric()) return checkSwizzle(c, object, name);
  if (type->is(TypeKind::Array) && name.text == "Length" && type->count != 0) {
    return makeLiteral(c, c.types.scalar(Scalar::Uint), {type->count}, name.position);
  }
  fail(name.position, "'{}' has no member named '{}'", spell(type), name.text);
}

const Expr* checkIndex(Context& c, const ast::Expr& expr) {
  if (const Expr* entry = checkHeapIndex(c, expr)) return entry;
  if (const Expr* texel = checkDoubleIndex(c, expr)) return texel;
  const Expr* object = contentsOf(c, checkExpr(c, *expr.operands[0]));
  return indexValue(c, object, checkExpr(c, *expr.operands[1]), expr.position);
}

const Expr* rootOf(const Expr* expr) {
  while (expr->is(ExprKind::Member) || expr->is(ExprKind::Index) || expr->is(ExprKind::Swizzle))
    expr = expr->operands[0];
  return expr;
}

void requireWritable(const Expr* expr) {
  const Expr* root = rootOf(expr);
  for (; expr != root; expr = expr->operands[0]) {
    if (std::set(expr->components.begin(), expr->components.end()).size() != expr->components.size()) {
      fail(expr->position, "cannot assign to a swizzle that repeats a component");
    }
    if (!expr->is(ExprKind::Member)) continue;
    const Field& field = expr->operands[0]->type->record->fields[expr->index];
    if (field.isConst) fail(expr->position, "cannot assign to '{}', because it is const", field.name);
  }
  if (root->is(ExprKind::Variable)) return requireWritableVariable(*root);
  if (root->is(ExprKind::Contents)) fail(root->position, "cannot assign to a constant that the host supplies");
  if (!root->is(ExprKind::Element) && !root->is(ExprKind::Texel))
    fail(root->position, "cannot assign to this expression");
  const Type* resource = root->operands[0]->type;
  if (!resource->resource->isWritable())
    fail(root->position, "cannot write to a '{}'; it is read-only", spell(resource));
}

}  // namespace shadeport::hlsl::sema
