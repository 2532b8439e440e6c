#pragma once

#include <unordered_map>

#include "ir/module.h"
#include "spirv/binary.h"

namespace shadeport::spirv {

/// Throws the CompileError for a construct that Shadeport cannot translate.
[[noreturn]] void refuse(Location location, const std::string& construct);

/// Translates types, constants and module-level variables when they are first asked for, so that what an entry point
/// does not use cannot stop it. `usedAt` is where a refusal points.
class Declarations {
 public:
  Declarations(const Binary& binary, ir::Module& module) : binary_(binary), module_(module) {}

  const ir::Type* type(Id id, Location usedAt);
  /// A constant, an undefined value (as zero) or a variable.
  ir::Inst* value(Id id, Location usedAt);
  uint32_t integer(Id id, Location usedAt) { return static_cast<uint32_t>(value(id, usedAt)->bits); }

  const Binary& binary() const { return binary_; }
  ir::Module& module() const { return module_; }

 private:
  /// Holds one level of the recursion through nested declarations.
  class Nesting;

  const ir::Type* translateType(const Instruction& inst, Location usedAt);
  const ir::Type* structType(const Instruction& inst, Location usedAt);
  const ir::Type* pointerType(const Instruction& inst, Location usedAt);
  ir::Inst* translateValue(const Instruction& inst, Location usedAt);
  ir::Inst* evaluate(const Instruction& specOperation, Location usedAt);
  ir::Inst* variable(const Instruction& inst, Location usedAt);
  ir::Layout layoutOf(Id type, const ir::Layout& matrix) const;
  Id withoutArrays(Id type) const;

  const Binary& binary_;
  ir::Module& module_;
  std::unordered_map<Id, const ir::Type*> types_;
  std::unordered_map<Id, ir::Inst*> values_;
  uint32_t depth_ = 0;
};

}  // namespace shadeport::spirv
