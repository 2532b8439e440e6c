#pragma once

#include <functional>
#include <unordered_map>

#include "ir/builder.h"
#include "spirv/reader/declarations.h"
#include "spirv/reader/flow_graph.h"

namespace shadeport::spirv {

/// Translates the straight-line code of one function, and keeps its values. It pays no heed to scopes.
class FunctionReader {
 public:
  using CalleeLookup = std::function<ir::Function*(Id)>;

  /// Declares the function's phis at the start of its body.
  FunctionReader(Declarations& declarations, Id id, ir::Function& function, CalleeLookup callee);

  void readCode(ir::Builder& b, const BasicBlock& block);
  /// Gives the phis of `to` the values that they take from `from`.
  void setPhis(ir::Builder& b, const BasicBlock& from, const BasicBlock& to);
  ir::Inst* value(ir::Builder& b, Id id);

 private:
  ir::Inst* valueOnEdge(ir::Builder& b, Id id, const BasicBlock& from, const BasicBlock& to);
  void read(ir::Builder& b, const Instruction& inst);
  ir::Inst* translate(ir::Builder& b, const Instruction& inst);
  ir::Inst* translateMemory(ir::Builder& b, const Instruction& inst);
  ir::Inst* builtinVariable(ir::Builder& b, const Instruction& variable);
  ir::Inst* pointer(ir::Builder& b, Id id);
  void noteCoherence(ir::Inst* pointer, WordSpan memoryOperands);

  Declarations& declarations_;
  const Binary& binary_;
  CalleeLookup callee_;
  std::unordered_map<Id, ir::Inst*> values_;
  /// A phi is a variable that each edge stores and each use loads. Only an edge into its block changes it.
  std::unordered_map<Id, ir::Inst*> phis_;
};

/// Fills in the body of a function whose parameters are declared.
void readControlFlow(Declarations& declarations, Id id, ir::Function& function, FunctionReader::CalleeLookup callee);

}  // namespace shadeport::spirv
