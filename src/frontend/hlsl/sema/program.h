#pragma once

#include <deque>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "frontend/hlsl/failure.h"
#include "frontend/hlsl/sema/intrinsics.h"
#include "frontend/hlsl/sema/types.h"
#include "frontend/hlsl/syntax/ast.h"
#include "support/declared_texel.h"

// The checked program: names are resolved, templates instantiated, and every conversion is written out. No literal
// type is left in anything that is lowered.
namespace shadeport::hlsl {

struct Expr;
struct Function;
struct Variable;
using Exprs = std::vector<const Expr*>;

enum class ExprKind : uint8_t {
  // These can be constant.
  Literal,
  Variable,
  Member,     ///< Field number `index`.
  Index,      ///< Into an array, a vector or a matrix.
  Swizzle,    ///< A matrix's components are numbered row by row.
  Convert,    ///< Spreads a scalar, cuts a vector or a matrix, or flattens a struct or an array.
  Aggregate,  ///< The operands' scalars, in order, fill the type.
  Unary,
  Binary,        ///< Both operands have one type, except for a shift's count. Both are evaluated.
  ShortCircuit,  ///< `op` is And or Or.
  Conditional,   ///< Evaluates one arm.
  Intrinsic,     ///< A method's resource, or an atomic's target, is the first operand.

  Contents,  ///< Of a constant buffer.
  Element,   ///< Of a structured buffer.
  Word,      ///< Of a byte-address buffer, as an atomic's target.
  Texel,     ///< Image, coordinates, and perhaps a level or a sample.
  Assign,
  Update,  ///< `a op= b`, done in `workType`.
  Comma,
  Call,       ///< A method's object is the first operand. An `out` argument is not converted.
  HeapEntry,  ///< Of the heap for samplers if `index` is 1.
};

struct Expr {
  ExprKind kind = ExprKind::Literal;
  Operator op = Operator::None;
  bool isConstant = false;
  bool givesOldValue = false;  ///< A postfix increment.
  uint32_t index = 0;          ///< For an intrinsic, the first `out` operand.
  const Type* type = nullptr;
  const Type* workType = nullptr;  ///< For an intrinsic, the type in which it computes its `out` operands.
  Position position;
  Exprs operands;
  Number number;
  std::vector<uint32_t> components;
  Variable* variable = nullptr;
  Function* callee = nullptr;
  const IntrinsicRow* intrinsic = nullptr;

  bool is(ExprKind other) const { return kind == other; }
};

enum class StmtKind : uint8_t { Block, Expression, Declare, If, For, Do, Switch, Case, Break, Continue, Return };

struct Stmt {
  StmtKind kind = StmtKind::Block;
  Position position;
  AttributeSet attributes;
  const Expr* value = nullptr;
  const Expr* step = nullptr;
  const Variable* variable = nullptr;
  const Stmt* body = nullptr;
  const Stmt* otherwise = nullptr;
  std::vector<const Stmt*> statements;  ///< A switch has cases, and a case has what follows its labels.
  std::vector<int64_t> labels;
  bool isDefault = false;
};

/// What a function's body or a static's initialiser refers to.
struct Uses {
  std::vector<std::pair<Function*, Position>> calls;
  std::vector<Variable*> statics;
  /// Groupshared variables and push constants, which not every entry point may use.
  std::vector<std::pair<const Variable*, Position>> restricted;
  std::optional<Failure> refusal;  ///< The first thing in it that we cannot translate.
};

enum class Storage : uint8_t {
  Local,
  Parameter,
  Static,
  GroupShared,
  SpecConstant,
  Resource,  ///< A resource or an array of them. A cbuffer is an unnamed ConstantBuffer.
  Constant,  ///< Field number `field` of the constant buffer `block`.
  Split,     ///< A global struct that holds resources, or an array of them. Each of its `parts` is a global.
};

struct Variable {
  std::string name;
  Position position;
  const Type* type = nullptr;
  Storage storage = Storage::Local;
  AttributeSet attributes;
  const Token* semantic = nullptr;
  const Expr* initialiser = nullptr;
  Uses uses;
  uint32_t sequence = 0;    ///< Statics are initialised in this order.
  uint16_t qualifiers = 0;  ///< As written, for a parameter.
  bool isIn = true;
  bool isOut = false;
  bool isConst = false;
  bool isFolded = false;  ///< Its value is known, so it needs no memory.
  bool isPrecise = false;
  bool isInFunction = false;

  // How the program uses it.
  bool isWritten = false;
  bool isIndexedAtRunTime = false;
  bool isAtomicTarget = false;

  // For what the host supplies.
  std::optional<Register> slot;
  Normalisation normalisation = Normalisation::None;  ///< Of an image.
  bool isCoherent = false;
  bool isPlainStruct = false;  ///< Push constants that were not declared as a ConstantBuffer.
  bool isHeap = false;
  Variable* block = nullptr;
  uint32_t field = 0;
  std::vector<Variable*> parts;
};

/// One link in the chain of template instantiations that led somewhere.
struct Instantiation {
  std::string name;
  Position position;
  const Instantiation* parent = nullptr;
  uint32_t depth = 1;
};

struct Function {
  std::string name;
  Position position;
  const Type* returnType = nullptr;
  Variable* self = nullptr;  ///< A method's `this`.
  std::vector<Variable*> parameters;
  const Stmt* body = nullptr;
  const Token* semantic = nullptr;
  AttributeSet attributes;
  Uses uses;
  bool isPrecise = false;

  // For checking its body and default arguments later.
  const ast::Decl* declaration = nullptr;
  const ast::Decl* definition = nullptr;
  Scope* scope = nullptr;
  const Template* origin = nullptr;
  const Record* owner = nullptr;
  const Instantiation* instantiation = nullptr;
  bool isQueued = false;
};

struct EntryPoint {
  Function* function = nullptr;
  Stage stage = Stage::Compute;
  Function* patchConstants = nullptr;
  std::vector<const Variable*> statics;  ///< Those that it reaches, in the order of their initialisation.
};

struct Program {
  Types types;
  std::vector<Function*> freeFunctions;
  std::map<std::string_view, Failure> refusedFunctions;  ///< Their signatures name something unsupported.
  std::vector<std::string> strings = {""};               ///< A string literal's number is its index here.
  std::vector<Variable*> resources;                      ///< In the order of their declarations.

  std::deque<Expr> exprs;
  std::deque<Stmt> stmts;
  std::deque<Variable> variables;
  std::deque<Function> functions;
  std::deque<Instantiation> instantiations;
};

/// Computes constants for the checker. Lowering implements it, so that arithmetic has one definition.
class Evaluator {
 public:
  virtual ~Evaluator() = default;
  /// The value of a scalar expression that is marked constant, unless it needs an operation that is not folded.
  virtual std::optional<Number> evaluate(const Expr& expr) = 0;
  /// Computes and remembers a variable's constant initialiser. False where `evaluate` would give nothing.
  virtual bool define(const Variable& variable) = 0;
};

}  // namespace shadeport::hlsl
