#include <fmt/format.h>

#include "backend/backend.h"
#include "backend/common/speller.h"

namespace shadeport::backend {
namespace {

using namespace ir;

/// A name for a value that the source gave none.
std::string describe(const Inst* value) {
  if (value->is(Op::Load)) {
    const Inst* root = rootOf(value->operands[0]);
    if (root == value->operands[0] && !root->name.empty()) return root->name + "_value";
  }
  if (isAtomic(value->op)) return "old";
  if (value->is(Op::ArrayLength) || value->is(Op::BufferSize)) return value->operands[0]->name + "_size";
  if (value->is(Op::Call)) return "result";
  if (value->op >= Op::ImageSample && value->op <= Op::ImageLoad) return "texel";
  if (value->is(Op::ImageSize)) return "size";
  if (value->is(Op::WaveBallot) || value->is(Op::WaveBallot32) || value->is(Op::WaveMatch)) return "lanes";
  if (value->is(Op::WaveReduce)) return value->literalAs<Scan>(1) == Scan::Whole ? "total" : "prefix";
  if (value->op >= Op::WaveBroadcastFirst && value->op <= Op::QuadSwap) return "other";
  if (value->is(Op::Parameter)) return "argument";
  return (value->is(Op::Var) ? value->pointee() : value->type)->is(TypeKind::Bool) ? "test" : "temp";
}

std::string describeGlobal(const Inst* global, const EntryPoint& entry) {
  for (size_t axis = 0; axis < 3; ++axis) {
    if (global == entry.workgroupSizeValues[axis]) return fmt::format("group_size_{}", "xyz"[axis]);
  }
  if (global->is(Op::SpecConstant)) return fmt::format("spec_{}", global->literals[0]);
  return global->isSpecialized() ? "derived" : "data";
}

}  // namespace

Speller::Speller(Module& module, Dialect& dialect, const std::string& entryName)
    : module_(module), dialect_(dialect), namer_(dialect.reservedWords()) {
  // A member can clash only with a keyword, a macro, a type or another member.
  Namer members(dialect.reservedWords());
  for (const EntryPoint& entry : module.entryPoints) {
    namer_.reserve(functionNames_[entry.function] = &entry == &module.entry() ? entryName : entry.name);
  }
  for (const Function* function : module.functions) {
    if (function->isHelper) namer_.reserve(functionNames_[function] = function->name);
  }
  for (const Inst* global : module.globals) {
    if (!global->is(Op::SpecConstant)) continue;
    namer_.reserve(specConstantMacro(global->literals[0]));
    members.reserve(specConstantMacro(global->literals[0]));
  }
  for (const Inst* global : module.globals) {
    if (!global->has(kInline))
      names_[global] = namer_.claim(global->name, describeGlobal(global, module.entry()), NameLevel::File);
  }
  for (const Function* function : module.functions) {
    if (functionNames_.contains(function)) continue;
    functionNames_[function] = namer_.claim(function->name, "routine", NameLevel::File);
  }

  for (const Inst* global : module.globals) nameStructs(global->type);
  for (const Function* function : module.functions) {
    nameStructs(function->returnType);
    for (const Inst* parameter : function->parameters) nameStructs(parameter->type);
  }
  forEachInst(module, [&](const Inst* inst) {
    nameStructs(inst->type);
    for (const Inst* operand : inst->operands) nameStructs(operand->type);
  });

  for (const Type* type : structs_) members.reserve(structNames_[type].name);
  for (const Type* type : structs_) {
    members.openScope();
    for (const StructMember& member : type->members) {
      structNames_[type].members.push_back(members.claim(member.name, "member", NameLevel::Member));
    }
    members.closeScope();
  }
}

void Speller::nameStructs(const Type* type) {
  while (type->element != nullptr) type = type->element;
  if (!type->is(TypeKind::Struct) || structNames_.contains(type)) return;
  for (const StructMember& member : type->members) nameStructs(member.type);
  structNames_[type].name = namer_.claim(type->name, "Record", NameLevel::File);
  structs_.push_back(type);
}

const std::string& Speller::nameLocal(const Inst* value) {
  if (!names_[value].empty()) return names_[value];
  return names_[value] = namer_.claim(value->name.empty() ? describe(value) : value->name, "temp", NameLevel::Local);
}

void Speller::nameTogether(const Inst* parameter, const Inst* variable) {
  const bool isNamed = !variable->name.empty() || !names_[variable].empty();
  names_[parameter] = names_[variable] = nameLocal(isNamed ? variable : parameter);
}

std::string Speller::type(const Type* type) {
  if (type->is(TypeKind::Void)) return "void";
  if (type->is(TypeKind::Struct)) return structNames_.at(type).name;
  if (!type->is(TypeKind::Array)) return dialect_.numberType(type, *this);
  const std::string_view wrapper = dialect_.arrayTemplate(type);
  return wrapper.empty() ? declaration(type, "")
                         : fmt::format("{}<{}, {}>", wrapper, this->type(type->element), length(type));
}

std::string Speller::declaration(const Type* type, const std::string& name) {
  std::string lengths;
  for (; type->is(TypeKind::Array) && (type->count == 0 || dialect_.arrayTemplate(type).empty());
       type = type->element) {
    lengths += "[" + length(type) + "]";
  }
  return this->type(type) + (name.empty() ? "" : " ") + name + lengths;
}

std::string Speller::structDefinitions() {
  std::string text;
  for (const Type* type : structs_) {
    const StructNames& names = structNames_[type];
    text += fmt::format("struct {} {{\n", names.name);
    for (uint32_t i = 0; i < type->childCount(); ++i) {
      text += fmt::format("    {};\n", dialect_.member(type, i, names.members[i], *this));
    }
    // DXC cannot initialise a struct that holds an empty one.
    if (type->members.empty()) text += "    uint unused;\n";
    text += "};\n\n";
  }
  return text;
}

}  // namespace shadeport::backend
