#pragma once

#include <map>
#include <string>
#include <vector>

#include "backend/common/dialect.h"
#include "ir/walk.h"

namespace shadeport::backend {

/// Spells the names, types and expressions of one module.
class Speller {
 public:
  /// Names everything at file scope. `entryName` is the first entry point's. It is taken as it is, as are the others'
  /// own.
  Speller(ir::Module& module, Dialect& dialect, const std::string& entryName);

  Namer& namer() { return namer_; }
  const std::string& name(const ir::Inst* value) { return names_[value]; }
  const std::string& name(const ir::Function* function) const { return functionNames_.at(function); }
  /// Names a value, variable or parameter in the current scope.
  const std::string& nameLocal(const ir::Inst* value);
  /// Makes a variable and the parameter that it stands for one name.
  void nameTogether(const ir::Inst* parameter, const ir::Inst* variable);

  /// Not for a plain array, whose length follows the name: see `declaration`.
  std::string type(const ir::Type* type);
  std::string declaration(const ir::Type* type, const std::string& name);
  /// The structs, each after those that it holds.
  std::string structDefinitions();
  /// The macros and constants for specialised values. They go before all that may use one.
  std::string specializedDefinitions();
  /// What computes a value with the flag kSpecialized, as a constant expression.
  Expr specializedExpression(const ir::Inst* value);
  /// These three are numbers, or constant expressions where specialisation constants decide them.
  std::string length(const ir::Type* array);
  Expr groupSize(const ir::EntryPoint& entry, size_t axis);
  Expr threadCount(const ir::EntryPoint& entry);

  /// A value's name, or its expression if it is inlined. A pointer gives the place that it points to.
  Expr value(const ir::Inst* value);
  std::vector<Expr> values(std::span<ir::Inst* const> values);
  /// The same for the operands of an overloaded operation. If nothing else among them is an int, an int literal is
  /// given its type: in HLSL, `-4 >> 1u` would shift an unsigned number.
  std::vector<Expr> typedValues(std::span<ir::Inst* const> values);
  /// What computes the value, inlined or not.
  Expr expression(const ir::Inst* inst);
  /// The same for after `=` in a declaration, where a list in braces needs no type before it.
  std::string initialiser(const ir::Inst* value, bool isDefinition = false);
  /// A constant as nested lists in braces, with no call in it.
  std::string constantList(const ir::Inst* constant);
  /// The place reached from a root by these indices. The dialect's `operation` spells a PointerAt or an ImageTexel.
  Expr place(const ir::Inst* root, std::span<ir::Inst* const> path, bool isNonUniform = false);
  /// The parts in braces, twice over for an array inside a class template.
  std::string braced(const ir::Type* type, const std::vector<Expr>& parts);

 private:
  void nameStructs(const ir::Type* type);
  Expr constant(const ir::Inst* constant);
  Expr scalar(const ir::Inst* constant);
  Expr child(const Expr& composite, const ir::Type* type, uint32_t index);
  Expr choice(const ir::Inst* choose);
  Expr call(const ir::Inst* call);

  struct StructNames {
    std::string name;
    std::vector<std::string> members;
  };

  ir::Module& module_;
  Dialect& dialect_;
  Namer namer_;
  ir::SideTable<std::string> names_;
  std::map<const ir::Function*, std::string> functionNames_;
  std::map<const ir::Type*, StructNames> structNames_;
  std::vector<const ir::Type*> structs_;
};

}  // namespace shadeport::backend
