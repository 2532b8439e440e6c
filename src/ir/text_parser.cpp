#include <algorithm>
#include <map>

#include "ir/text.h"
#include "ir/text_values.h"
#include "ir/text_words.h"
#include "ir/typing.h"

namespace shadeport::ir {
namespace {

class TextParser : ValueParser {
 public:
  TextParser(std::string_view text, Module& module) : ValueParser(text, module), text_(text) {}

  void run() {
    // Signatures come first, so that a call may stand before its callee.
    for (const bool withBodies : {false, true}) {
      in_ = TextScanner(text_);
      for (in_.skipLineEnds(); !in_.peek().empty(); in_.skipLineEnds()) parseTopLevel(withBodies);
    }
  }

 private:
  void parseTopLevel(bool withBodies) {
    if (in_.peek() == "fn" || in_.peek() == "helper") return parseFunction(withBodies);
    if (withBodies != (in_.peek() == "entry")) {
      while (!atLineEnd()) in_.next();
    } else if (in_.accept("entry")) {
      parseEntry();
    } else if (in_.accept("struct")) {
      parseStruct();
    } else {
      parseGlobal();
    }
    if (!atLineEnd()) in_.fail(fmt::format("unexpected '{}'", in_.peek()));
  }

  bool atLineEnd() const { return in_.peek().empty() || in_.peek() == "\n"; }
  static bool isFixedEarly(const Inst* value) { return value->is(Op::Constant) || value->isSpecialized(); }

  void parseGlobal() {
    const std::string_view label = newLabel(values_, "%");
    if (in_.accept(":")) return parseSpecExpression(label);
    in_.expect("=");
    if (in_.accept("spec_constant")) {
      const Inst* value = parseValue();
      if (!value->is(Op::Constant) || !value->type->isScalar()) in_.fail("a default is a scalar constant");
      in_.expect("#");
      values_[label] = module_.addSpecConstant(nameOf(label), in_.count(), value);
      return;
    }
    in_.expect("global");
    const Type* type = parseType();
    if (!type->is(TypeKind::Pointer)) in_.fail("a global's type is a pointer");
    Inst* global = module_.addGlobal(nameOf(label), type->space, type->element, {}, in_.location());
    if (in_.accept("=")) global->operands = {parseValue()};
    parseInfo(*global);
    values_[label] = global;
  }

  void parseSpecExpression(std::string_view label) {
    const Type* type = parseType();
    in_.expect("=");
    const OpInfo& op = parseOp();
    const Operands operands = parseValues();
    if (!std::ranges::all_of(operands, isFixedEarly) || std::ranges::none_of(operands, &Inst::isSpecialized) ||
        !canSpecialize(op, type, operands)) {
      in_.fail(fmt::format("this '{}' is no expression over specialisation constants", op.name));
    }
    Inst* value = values_[label] = module_.addSpecExpression(op.op, type, operands);
    value->name = nameOf(label);
  }

  bool canSpecialize(const OpInfo& op, const Type* type, const Operands& operands) {
    if (op.op == Op::Construct) return childrenFit(type, operands);
    const auto isScalar = [](const Inst* value) { return value->type->isScalar(); };
    if (operands.size() < op.fewestOperands || operands.size() > op.mostOperands) return false;
    if (op.op == Op::Select) return isScalar(operands[0]) && operands[1]->type == type && operands[2]->type == type;
    if (!type->isScalar() || !std::ranges::all_of(operands, isScalar)) return false;
    if (op.op == Op::Convert || op.op == Op::Bitcast) return true;
    const bool areAlike = op.typing == Typing::First ||
                          std::ranges::count(operands, operands[0]->type, &Inst::type) == std::ssize(operands);
    return areAlike && op.effects == kPure && op.typing != Typing::Special &&
           resultType(types_, op.op, operands, {}) == type;
  }

  const OpInfo& parseOp() {
    const std::string_view word = in_.next();
    const auto ops = allOps();
    const auto op = std::ranges::find(ops, word, &OpInfo::name);
    if (op == ops.end()) in_.fail(fmt::format("'{}' is not an operation", word));
    return *op;
  }

  void parseInfo(Inst& root) {
    GlobalInfo& info = *root.global;
    const Type* block = root.pointee();
    while (block->is(TypeKind::Array)) block = block->element;
    if (in_.accept("binding")) {
      info.set = in_.count();
      info.binding = in_.count();
    }
    if (in_.accept("layout")) info.layout = parseLayout(block);
    if (in_.accept("builtin")) info.builtin = in_.enumerator(Builtin::ViewportIndex);
    if (in_.accept("location")) info.location = in_.count();
    if (in_.accept("component")) info.component = in_.count();
    if (in_.accept("semantic")) info.semantic = in_.label();
    in_.acceptEnum(info.interpolation, words::kInterpolations);
    in_.acceptEnum(info.sampling, words::kSamplings);
    const auto acceptOne = [&](const auto& flag) { return in_.acceptFlag(info.*flag.second, flag.first); };
    while (std::ranges::any_of(words::kGlobalFlags, acceptOne)) {
    }
  }

  void parseFunction(bool withBody) {
    const bool isHelper = in_.next() == "helper";
    Function* function = withBody ? find(functions_, "@") : declareFunction();
    function->isHelper = isHelper;
    function->parameters.clear();
    const auto globals = values_;
    for (in_.expect("("); !in_.accept(")"); in_.accept(",")) {
      in_.expect("%");
      const std::string_view parameter = in_.label();
      in_.expect(":");
      Inst* value = module_.addParameter(function, nameOf(parameter), parseType());
      values_[parameter] = value;
    }
    const bool hasArrow = in_.accept("-") && in_.accept(">");
    function->returnType = hasArrow ? parseType() : types_.voidType();
    if (withBody) {
      function->body = parseBody();
    } else {
      skipBody();
    }
    values_ = globals;
  }

  Function* declareFunction() {
    const std::string_view label = newLabel(functions_, "@");
    return functions_[label] = module_.addFunction(nameOf(label), nullptr, in_.location());
  }

  void skipBody() {
    in_.expect("{");
    for (int depth = 1; depth > 0;) {
      const std::string_view token = in_.next();
      depth += static_cast<int>(token == "{") - static_cast<int>(token == "}");
    }
  }

  Body parseBody() {
    Body body;
    in_.open("{");
    for (in_.skipLineEnds(); in_.peek() != "}"; in_.skipLineEnds()) body.push_back(parseInst());
    in_.close("}");
    return body;
  }

  Inst* parseInst() {
    Inst* inst = module_.create(Op::Constant, nullptr, {}, in_.location());
    const std::string_view label = in_.accept("%") ? in_.label() : "";
    if (!label.empty()) {
      inst->name = nameOf(label);
      if (in_.accept(":")) inst->type = parseType();
      in_.expect("=");
    }
    module_.changeOp(inst, parseOp().op);
    if (inst->is(Op::Call)) inst->callee = find(functions_, "@");
    if (inst->is(Op::Break) || inst->is(Op::Continue)) inst->target = find(values_, "%");
    inst->operands = parseValues();
    parseLiteralsAndFlags(inst);
    settleType(inst);
    if (inst->is(Op::PointerAt)) {
      if (!inst->type->is(TypeKind::Pointer)) in_.fail("'pointer_at' gives a pointer");
      inst->global = module_.addGlobalInfo({});
      parseInfo(*inst);
    }
    if (!label.empty()) values_[label] = inst;
    if (hasEffect(inst->op, kControl)) parseBodies(inst);
    return inst;
  }

  void parseLiteralsAndFlags(Inst* inst) {
    while (in_.accept("#")) {
      inst->literals.push_back(inst->is(Op::Builtin) ? static_cast<uint32_t>(in_.enumerator(Builtin::TessCoord))
                                                     : in_.count());
    }
    while (in_.accept("!")) {
      const auto bit = in_.acceptOneOf(words::kFlags);
      if (!bit) in_.fail(fmt::format("'{}' is not a flag", in_.peek()));
      inst->flags |= 1U << *bit;
    }
  }

  void settleType(Inst* inst) {
    const OpInfo& op = info(inst->op);
    if (inst->operands.size() < op.fewestOperands) in_.fail(fmt::format("'{}' needs more operands", op.name));
    const Type* derived = inst->callee != nullptr ? inst->callee->returnType
                                                  : resultType(types_, inst->op, inst->operands, inst->literals);
    if (inst->type == nullptr) inst->type = derived;
    if (words::statesType(inst->op)) {
      if (inst->type == nullptr || inst->type->is(TypeKind::Void)) {
        in_.fail(fmt::format("'{}' needs its type stated", op.name));
      }
    } else if (derived == nullptr || derived != inst->type) {
      in_.fail(fmt::format("the operands of '{}' do not fit it", op.name));
    }
  }

  void parseBodies(Inst* inst) {
    while (inst->is(Op::Switch) && in_.accept("case")) {
      auto& labels = inst->labels.emplace_back();
      do {
        labels.push_back(in_.number<uint64_t>(in_.next()));
      } while (in_.accept(","));
      inst->bodies.push_back(parseBody());
    }
    if (inst->is(Op::Switch)) {
      in_.expect("default");
      inst->labels.emplace_back();
    }
    inst->bodies.push_back(parseBody());
    if (inst->is(Op::Switch) || inst->is(Op::Block)) return;
    inst->bodies.push_back(in_.accept(inst->is(Op::Loop) ? "continuing" : "else") ? parseBody() : Body());
  }

  void parseEntry() {
    EntryPoint& entry = module_.entryPoints.emplace_back();
    if (!in_.acceptEnum(entry.stage, words::kStages)) in_.fail("expected a stage");
    entry.name = in_.label();
    entry.function = find(functions_, "@");
    if (in_.accept("size")) {
      for (size_t axis = 0; axis < 3; ++axis) entry.workgroupSize[axis] = parseCount(entry.workgroupSizeValues[axis]);
    }
    TessModes& modes = entry.tessellation;
    if (in_.accept("input_points")) modes.inputPoints = in_.count();
    if (in_.accept("points")) modes.outputPoints = in_.count();
    while (in_.acceptEnum(modes.domain, words::kDomains) || in_.acceptEnum(modes.spacing, words::kSpacings) ||
           in_.acceptEnum(modes.winding, words::kWindings) || in_.acceptFlag(modes.pointMode, "point_mode") ||
           in_.acceptFlag(entry.strictFloats, "strict_floats") ||
           in_.acceptFlag(entry.derivativeQuads, "derivative_quads")) {
    }
  }

  std::string_view text_;
  std::map<std::string_view, Function*> functions_;
};

}  // namespace

std::unique_ptr<Module> parseText(std::string_view text) {
  auto module = std::make_unique<Module>();
  TextParser(text, *module).run();
  return module;
}

}  // namespace shadeport::ir
