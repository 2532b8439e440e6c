#include "spirv/reader/function_reader.h"

#include <fmt/format.h>

#include <algorithm>

#include "ir/walk.h"
#include "spirv/reader/operations.h"
#include "spirv/vocabulary.h"

namespace shadeport::spirv {
namespace {

using enum spv::Op;
using ir::Builtin;
using ir::Inst;
using ir::Op;
using ir::TypeKind;

/// The author's name for a value; none for the temporaries that glslang and DXC name.
std::string sourceName(const Binary& binary, Id id) {
  std::string name = binary.name(id);
  const bool isTemporary = name == "param" || name == "indexable" || name == "arg" || name.starts_with("param.var.");
  return isTemporary ? "" : name;
}

}  // namespace

FunctionReader::FunctionReader(Declarations& declarations, Id id, ir::Function& function, CalleeLookup callee)
    : declarations_(declarations), binary_(declarations.binary()), callee_(std::move(callee)) {
  ir::Builder b(declarations.module(), function.body, function.location);
  size_t parameters = 0;
  for (const Instruction& inst : binary_.function(id)) {
    if (inst.op == OpFunctionParameter) values_[inst.result] = function.parameters[parameters++];
    if (inst.op != OpPhi) continue;
    const ir::Type* type = declarations_.type(inst.type, inst.location);
    if (type->is(TypeKind::Pointer)) refuse(inst.location, "a pointer chosen by control flow (OpPhi)");
    b.location = inst.location;
    phis_[inst.result] = b.var(type, sourceName(binary_, inst.result));
  }
}

Inst* FunctionReader::value(ir::Builder& b, Id id) {
  if (const auto local = values_.find(id); local != values_.end()) return local->second;
  if (const auto phi = phis_.find(id); phi != phis_.end()) return b.load(phi->second);
  const Instruction& definition = binary_.definition(id);
  const bool isInput =
      definition.op == OpVariable && static_cast<spv::StorageClass>(definition.operands[0]) == spv::StorageClass::Input;
  return isInput ? builtinVariable(b, definition) : declarations_.value(id, b.location);
}

// A local copy gives loads and access chains their pointer; promoteLocals takes it away again.
Inst* FunctionReader::builtinVariable(ir::Builder& b, const Instruction& variable) {
  const ir::Type* type = declarations_.type(variable.type, b.location)->element;
  const auto decoration = binary_.decoration(variable.result, spv::Decoration::BuiltIn);
  const auto which = static_cast<spv::BuiltIn>(decoration.value_or(0));
  if (which == spv::BuiltIn::DeviceIndex) return b.var(type, "", b.number(type, 0));
  const auto builtin = static_cast<Builtin>(std::ranges::find(kBuiltIns, which) - kBuiltIns.begin());
  if (builtin > Builtin::LaneMaskLt) refuse(b.location, fmt::format("the input '{}'", binary_.name(variable.result)));
  return b.var(type, "", b.bitcast(type, b.builtin(builtin)));
}

// `a && b` and `a || b` pass `a` along the edge that it chose, where its value is known.
Inst* FunctionReader::valueOnEdge(ir::Builder& b, Id id, const BasicBlock& from, const BasicBlock& to) {
  if (from.terminator->op != OpBranchConditional || from.successors[0] == from.successors[1]) return value(b, id);
  const Instruction& condition = binary_.definition(from.terminator->operands[0]);
  const bool isTrueEdge = to.label == from.successors[0];
  if (condition.result == id) return b.boolean(isTrueEdge);
  return condition.op == OpLogicalNot && condition.operands[0] == id ? b.boolean(!isTrueEdge) : value(b, id);
}

void FunctionReader::setPhis(ir::Builder& b, const BasicBlock& from, const BasicBlock& to) {
  // Every value is read before any phi changes, as one may be the source of another.
  std::vector<std::pair<Inst*, Inst*>> assignments;
  for (const Instruction& inst : to.code) {
    if (inst.op != OpPhi && inst.op != OpLine && inst.op != OpNoLine && inst.op != OpExtInst) break;
    for (size_t i = 0; inst.op == OpPhi && i < inst.operands.size(); i += 2) {
      const Id source = inst.operands[i];
      const bool changes = source != inst.result && binary_.definition(source).op != OpUndef;
      if (inst.operands[i + 1] == from.label && changes)
        assignments.emplace_back(phis_.at(inst.result), valueOnEdge(b, source, from, to));
    }
  }
  for (const auto& [phi, source] : assignments) b.store(phi, source);
}

void FunctionReader::readCode(ir::Builder& b, const BasicBlock& block) {
  for (const Instruction& inst : block.code) {
    if (inst.op != OpPhi && inst.op != OpLine && inst.op != OpNoLine && inst.op != OpNop) read(b, inst);
  }
}

void FunctionReader::read(ir::Builder& b, const Instruction& inst) {
  b.location = inst.location;
  const size_t before = b.body().size();
  Inst* result = translate(b, inst);
  if (result == nullptr) refuse(inst.location, nameOf(inst.op));
  if (inst.result == 0) return;
  values_[inst.result] = result;
  if (b.body().size() == before) return;
  if (result == b.body().back() && result->name.empty()) result->name = sourceName(binary_, inst.result);
  if (binary_.has(inst.result, spv::Decoration::NoContraction) && result->type->holdsFloats()) {
    result->flags |= ir::kPrecise;
  }
}

Inst* FunctionReader::translate(ir::Builder& b, const Instruction& inst) {
  if (Inst* result = translateMemory(b, inst)) return result;
  const ValueLookup lookUp = [&](Id id) { return value(b, id); };
  Translation t{b, inst, inst.type == 0 ? nullptr : declarations_.type(inst.type, inst.location), lookUp};
  if (inst.op == OpUndef) return declarations_.value(inst.result, inst.location);
  if (inst.op == OpAssumeTrueKHR || inst.op == OpExpectKHR) return t.value(0);
  if (inst.op == OpFunctionCall) return b.call(callee_(inst.operands[0]), t.valuesAs(TypeKind::Void, 1));
  if (inst.op == OpExtInst) {
    const std::string set = literalString(binary_.definition(inst.operands[0]).operands);
    if (set == "NonSemantic.DebugPrintf") refuse(inst.location, "debug printf");
    if (set.starts_with("NonSemantic.") || set.find("DebugInfo") != std::string::npos) return b.boolean(true);
    Inst* result = set == "GLSL.std.450" ? translateGlslStd450(t) : nullptr;
    if (result == nullptr) refuse(inst.location, fmt::format("instruction {} of {}", inst.operands[1], set));
    return result;
  }
  if (t.type != nullptr && t.type->is(TypeKind::Pointer) && inst.op != OpCopyObject) {
    refuse(inst.location, "a pointer made by " + nameOf(inst.op));
  }
  if (nameOf(inst.op).starts_with("OpAtomic")) pointer(b, inst.operands[0]);
  if (Inst* result = translateOperation(t)) return result;
  if (Inst* result = translateSynchronization(t)) return result;
  return translateWaveOperation(t);
}

Inst* FunctionReader::pointer(ir::Builder& b, Id id) {
  Inst* found = value(b, id);
  if (!found->type->is(TypeKind::Pointer)) refuse(b.location, "a buffer address (PhysicalStorageBuffer)");
  return found;
}

// The Vulkan memory model marks each access, where the older model marks the buffer.
void FunctionReader::noteCoherence(Inst* pointer, WordSpan memoryOperands) {
  using Access = spv::MemoryAccessMask;
  const auto coherent = static_cast<uint32_t>(Access::Volatile | Access::MakePointerAvailable |
                                              Access::MakePointerVisible | Access::NonPrivatePointer);
  const Inst* root = ir::rootOf(pointer);
  const bool isBuffer = root->is(Op::Global) && root->type->space == ir::Space::Storage;
  if (isBuffer && !memoryOperands.empty() && (memoryOperands[0] & coherent) != 0) root->global->coherent = true;
}

Inst* FunctionReader::translateMemory(ir::Builder& b, const Instruction& inst) {
  const WordSpan in = inst.operands;
  switch (inst.op) {
    case OpVariable: {
      const ir::Type* type = declarations_.type(inst.type, inst.location)->element;
      if (type->is(TypeKind::Pointer)) refuse(inst.location, "a variable that holds a pointer");
      return b.var(type, sourceName(binary_, inst.result), in.size() > 1 ? value(b, in[1]) : nullptr);
    }
    case OpLoad: {
      Inst* from = pointer(b, in[0]);
      if (from->pointee()->is(TypeKind::Pointer)) refuse(inst.location, "a variable that holds a pointer");
      noteCoherence(from, in.subspan(1));
      return b.load(from);
    }
    case OpStore:
    case OpCopyMemory: {
      Inst* to = pointer(b, in[0]);
      noteCoherence(to, in.subspan(2));
      return b.store(to, inst.op == OpStore ? value(b, in[1]) : b.load(pointer(b, in[1])));
    }
    case OpAccessChain:
    case OpInBoundsAccessChain: {
      Inst* base = pointer(b, in[0]);
      ir::Operands indices;
      for (const Id index : in.subspan(1)) indices.push_back(value(b, index));
      return b.access(base, indices);
    }
    case OpArrayLength: return b.op(Op::ArrayLength, {b.access(pointer(b, in[0]), {b.u32(in[1])})});
    default: return nullptr;
  }
}

}  // namespace shadeport::spirv
