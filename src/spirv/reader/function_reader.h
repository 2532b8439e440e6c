#pragma once

#include <functional>
#include <unordered_map>

#include "ir/builder.h"
#include "spirv/reader/addresses.h"
#include "spirv/reader/declarations.h"
#include "spirv/reader/flow_graph.h"

namespace shadeport::spirv {

/// Translates the straight-line code of one function, and keeps its values. It pays no heed to scopes.
class FunctionReader {
 public:
  using CalleeLookup = std::function<ir::Function*(Id)>;

  /// Declares the function's phis at the start of its body.
  FunctionReader(Declarations& declarations, Addresses& addresses, Id id, ir::Function& function, CalleeLookup callee);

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
  ir::Inst* translatePointerOperation(ir::Builder& b, const Instruction& inst);
  bool isAddress(Id id) const { return isDevicePointer(binary_, binary_.definition(id).type); }
  DevicePlace placeOf(ir::Builder& b, Id id);
  void readDeviceAccess(ir::Builder& b, const Instruction& inst);
  ir::Inst* accessChain(ir::Builder& b, const Instruction& inst);
  uint32_t strideOf(Id pointer) const;
  /// An operand that memory is reached through. `memoryOperands` are those of the load or store.
  ir::Inst* pointer(ir::Builder& b, Id id, WordSpan memoryOperands = {});
  ir::Inst* load(ir::Builder& b, Id from, WordSpan memoryOperands);

  Declarations& declarations_;
  Addresses& addresses_;
  const Binary& binary_;
  CalleeLookup callee_;
  std::unordered_map<Id, ir::Inst*> values_;
  /// Access chains from a buffer address, which give no code until they are used.
  std::unordered_map<Id, DevicePlace> places_;
  /// A phi is a variable that each edge stores and each use loads. Only an edge into its block changes it.
  std::unordered_map<Id, ir::Inst*> phis_;
};

/// Whether an Input variable is one of the built-ins that Op::Builtin reads.
bool isBuiltinValue(const Binary& binary, Id variable);

/// Fills in the body of a function whose parameters are declared.
void readControlFlow(Declarations& declarations, Addresses& addresses, Id id, ir::Function& function,
                     FunctionReader::CalleeLookup callee);

}  // namespace shadeport::spirv
