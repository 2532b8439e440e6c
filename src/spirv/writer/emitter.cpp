#include "spirv/writer/emitter.h"

#include <fmt/format.h>

#include "support/diagnostics.h"

namespace shadeport::spirv::writer {

using namespace ir;

void Emitter::emitFunction(const Function& function) {
  Words signature = {declarations_.type(function.returnType)};
  for (const Inst* parameter : function.parameters) signature.push_back(declarations_.type(parameter->type));
  Words& out = binary_[Section::Functions];
  if (const Location at = function.location; at.line != 0) {
    append(out, spv::Op::OpLine, {binary_.string(files_.path(at.file)), at.line, at.column});
  }
  append(out, spv::Op::OpFunction,
         {signature[0], idOf(&function), word(spv::FunctionControlMask::MaskNone),
          binary_.intern(spv::Op::OpTypeFunction, signature)});
  binary_.name(idOf(&function), function.name);
  for (const Inst* parameter : function.parameters) {
    const Id id = values_[parameter] = binary_.newId();
    append(out, spv::Op::OpFunctionParameter, {declarations_.type(parameter->type), id});
    binary_.name(id, parameter->name);
  }
  append(out, spv::Op::OpLabel, {binary_.newId()});

  variables_.clear();
  code_.clear();
  inBlock_ = true;
  line_ = {};
  emitBody(function.body);
  if (inBlock_) endBlock(function.returnType->is(TypeKind::Void) ? spv::Op::OpReturn : spv::Op::OpUnreachable);
  out = std::move(out) + variables_ + code_;
  append(out, spv::Op::OpFunctionEnd);
}

Id Emitter::idOf(const Function* function) {
  Id& id = functions_[function];
  if (id == 0) id = binary_.newId();
  return id;
}

Id Emitter::idOf(const Inst* value) {
  if (value->op < Op::Parameter) return declarations_.value(value);
  const auto found = values_.find(value);
  if (found != values_.end()) return found->second;
  throw InternalError(
      fmt::format("the SPIR-V writer has no value for a {} of line {}", info(value->op).name, value->location.line));
}

Words Emitter::operands() {
  Words ids;
  // SPIR-V has no use for a mask: the active lanes are implied.
  const size_t count = inst_->operands.size() - (inst_->has(kMasked) ? 1 : 0);
  for (size_t i = 0; i < count; ++i) ids.push_back(operand(i));
  return ids;
}

void Emitter::emitBody(const Body& body) {
  for (Inst* inst : body) {
    if (inBlock_) emitInst(inst);
  }
}

void Emitter::emitInst(Inst* inst) {
  inst_ = inst;
  if (hasEffect(inst->op, kControl | kExit)) {
    emitControl(inst);
    return;
  }
  // Each user makes its own, because SPIR-V wants it in the user's block.
  if (inst->is(Op::CombineSampler)) return;
  const Id firstNew = binary_.bound();
  const Id id = values_[inst] = emitOperation(inst);
  if (id >= firstNew) binary_.name(id, inst->name);
}

Id Emitter::emitOperation(const Inst* inst) {
  const Op op = inst->op;
  if (op == Op::Call) return value(spv::Op::OpFunctionCall, inst->type, Words{idOf(inst->callee)} + operands());
  if (op == Op::Barrier || op == Op::Fence || op == Op::WaveBarrier) {
    emitBarrier();
    return 0;
  }
  if (op == Op::Print || op == Op::ReadClock) return emitDebugging();
  if (op >= Op::Var && op <= Op::Builtin) return emitMemory();
  if (isAtomic(op)) return emitAtomic();
  if (isImageOp(op)) return emitImage();
  if (op >= Op::WaveElect) return emitWave();
  return op <= Op::Select ? emitComposite() : emitArithmetic();
}

Id Emitter::emitDebugging() {
  if (inst_->is(Op::ReadClock)) {
    binary_.require(spv::Capability::ShaderClockKHR);
    binary_.requireExtension("SPV_KHR_shader_clock");
    const bool isDevice = inst_->literalAs<Scope>(0) == Scope::Device;
    return value(spv::Op::OpReadClockKHR, inst_->type,
                 {declarations_.scope(isDevice ? spv::Scope::Device : spv::Scope::Subgroup)});
  }
  constexpr uint32_t kDebugPrintf = 1;
  binary_.requireExtension("SPV_KHR_non_semantic_info", kSpirv16);
  const Id format = binary_.string(module_.printFormats.at(inst_->literals[0]));
  return value(spv::Op::OpExtInst, inst_->type,
               Words{binary_.import("NonSemantic.DebugPrintf"), kDebugPrintf, format} + operands());
}

void Emitter::markLine() {
  const Location at = inst_->location;
  if (at.line == 0 || at == line_) return;
  line_ = at;
  append(code_, spv::Op::OpLine, {binary_.string(files_.path(at.file)), at.line, at.column});
}

void Emitter::statement(spv::Op op, const Words& operands) {
  markLine();
  append(code_, op, operands);
}

Id Emitter::value(spv::Op op, Id type, const Words& operands) {
  const Id id = binary_.newId();
  statement(op, Words{type, id} + operands);
  return id;
}

Id Emitter::glsl(GLSLstd450 function, const Type* type, const Words& operands) {
  return value(spv::Op::OpExtInst, type, Words{binary_.import("GLSL.std.450"), function} + operands);
}

}  // namespace shadeport::spirv::writer
