#pragma once

#include <spirv/unified1/GLSL.std.450.h>

#include <set>
#include <unordered_map>

#include "ir/module.h"
#include "spirv/writer/binary.h"
#include "spirv/writer/declarations.h"

namespace shadeport::spirv::writer {

/// A row of a table: the opcode for each kind of scalar, or zero where there is none.
template <typename Key, typename Code>
struct ByScalar {
  Key key;
  Code ofFloats{};
  Code ofSigned{};
  Code ofUnsigned{};
  Code ofBools{};
};

template <typename Key, typename Code, size_t Rows>
Code lookUp(const ByScalar<Key, Code> (&table)[Rows], Key key, const ir::Type* type) {
  for (const ByScalar<Key, Code>& row : table) {
    if (row.key != key) continue;
    if (type->holdsIntegers()) return type->holdsSigned() ? row.ofSigned : row.ofUnsigned;
    return type->holdsFloats() ? row.ofFloats : row.ofBools;
  }
  return {};
}

/// Writes the functions of a module that has been made legal. Its methods are in one file for each family of
/// operations.
class Emitter {
 public:
  Emitter(ir::Module& module, const SourceFiles& files, Binary& binary, Declarations& declarations)
      : module_(module), types_(module.types), files_(files), binary_(binary), declarations_(declarations) {}

  void emitFunction(const ir::Function& function);
  Id idOf(const ir::Function* function);

 private:
  // emitter.cpp
  void emitBody(const ir::Body& body);
  void emitInst(ir::Inst* inst);
  Id emitOperation(const ir::Inst* inst);
  Id emitDebugging();
  void markLine();
  Id idOf(const ir::Inst* value);
  Id operand(size_t index) { return idOf(inst_->operands[index]); }
  Words operands();
  const ir::Type* operandType(size_t index) const { return inst_->operands[index]->type; }
  void statement(spv::Op op, const Words& operands = {});
  Id value(spv::Op op, Id type, const Words& operands);
  Id value(spv::Op op, const ir::Type* type, const Words& operands) {
    return value(op, declarations_.type(type), operands);
  }
  Id glsl(GLSLstd450 function, const ir::Type* type, const Words& operands);

  // control_flow.cpp
  struct Exits {
    Id merge = 0;
    Id continuing = 0;
  };
  void beginBlock(Id label);
  void beginMerge(Id label);
  void endBlock(spv::Op terminator, const Words& operands = {});
  void branch(Id target);
  void emitArm(Id label, const ir::Body& body, Id next);
  void emitIf(const ir::Inst* inst);
  void emitSwitch(const ir::Inst* inst);
  void emitLoop(const ir::Inst* inst);
  void emitContinuing(const ir::Inst* loop, Id header);
  Words loopControl(const ir::Inst* loop) const;
  void emitControl(const ir::Inst* inst);

  // memory.cpp
  Id emitVar();
  Id accessChain(ir::Inst* base, const ir::Operands& indices);
  Id emitAccess();
  Id emitPointerAt();
  Id emitArrayLength();
  Id relayout(Id id, const ir::Type* type, const ir::Layout* from, const ir::Layout* to, Id toType);
  Id emitLoad();
  void emitStore();
  void decorateNonUniform(Id id);
  void markNonUniform(Id id, ir::Inst* pointer);
  Id emitMemory();

  // synchronisation.cpp
  Id emitAtomic();
  spv::Op floatAtomic(Id& argument);
  void emitBarrier();

  // composites.cpp
  /// The operand, with a scalar repeated to the width of the result.
  Id widened(size_t index);
  Id convert(Id id, const ir::Type* from, const ir::Type* to);
  Id select(Id condition, Id ifTrue, Id ifFalse, const ir::Type* type);
  Id emitComposite();

  // arithmetic.cpp
  Id emitHalfOfPair();
  Id emitFromTable();
  Id emitComputation();
  Id emitArithmetic();

  // waves.cpp
  Id waveValue(spv::Op op, spv::Capability capability, const Words& operands);
  Id emitWaveReduce();
  Id emitWave();

  // images.cpp
  Id handle(const ir::Inst* source);
  Id imageOperand();
  Words optionalOperands();
  Id readTexel(spv::Op op, const Words& leading);
  Id texelToWrite();
  Id emitSample();
  Id emitTexelAccess();
  Id emitImageQuery();
  Id emitImage();

  ir::Module& module_;
  ir::Types& types_;
  const SourceFiles& files_;
  Binary& binary_;
  Declarations& declarations_;
  std::unordered_map<const ir::Function*, Id> functions_;
  std::unordered_map<const ir::Inst*, Id> values_;
  std::unordered_map<const ir::Inst*, Exits> exits_;
  std::set<Id> nonUniform_;
  std::set<Id> reached_;  ///< The labels that something branches to.

  ir::Inst* inst_ = nullptr;  ///< The one being written.
  Words variables_;
  Words code_;
  bool inBlock_ = false;
  uint32_t continuingDepth_ = 0;
  Location line_;  ///< Of the OpLine in force.
};

}  // namespace shadeport::spirv::writer
