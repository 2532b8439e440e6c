#pragma once

#include <functional>
#include <map>
#include <set>

#include "backend/backend.h"
#include "backend/common/dialect.h"
#include "backend/common/slots.h"
#include "backend/cuda/cuda_support.h"

namespace shadeport::backend {

const ReservedWords& cudaReservedWords();

/// Such as "schar", "ulonglong" or "half".
std::string cudaNumberName(ir::TypeKind kind, uint32_t bits);
/// The same for a scalar, vector or matrix.
std::string cudaNumberName(const ir::Type* type);

/// The array types that some value has, and those inside them. C's own arrays cannot be copied, passed or returned.
std::set<const ir::Type*> arraysUsedAsValues(const ir::Module& module);

class CudaDialect final : public Dialect {
 public:
  CudaDialect(const Job& job, std::vector<Argument> arguments);

  const ReservedWords& reservedWords() const override { return cudaReservedWords(); }
  std::string preamble() const override;
  /// What follows the shader.
  std::string appendix() const;
  std::string numberType(const ir::Type* type, Speller& speller) override;
  std::string_view arrayTemplate(const ir::Type* array) override;
  std::string global(const ir::Inst* global, Speller& speller) override;
  std::string_view constantQualifier() const override { return "constexpr"; }
  std::string specialized(const ir::Inst* value, Speller& speller) override;
  std::string reference(const ir::Inst* parameter, Speller& speller) override;
  bool isCPointer(const ir::Inst* root) const override;
  std::string entrySignature(const ir::EntryPoint& entry, Speller& speller) override;
  std::vector<std::string> entryPrologue(const ir::EntryPoint& entry, Speller& speller) override;
  std::string_view functionQualifier() const override { return "static __device__ "; }
  std::string_view hint(const ir::Inst* construct) const override;
  Expr floatFromBits(std::string_view bits) const override;
  Expr construct(const ir::Type* type, const std::vector<Expr>& parts, Speller& speller) override;
  Expr component(const Expr& vector, const Expr& index) override;
  std::optional<Expr> operation(const ir::Inst* inst, Speller& speller) override;
  void prepareCompound(const ir::Inst* value, Speller& speller) override;

 private:
  // cuda_declarations.cpp
  std::string vectorType(const ir::Type* type, Speller& speller);
  /// The type of a pointer or reference to what `root` points at.
  std::string referenceType(const ir::Inst* root, Speller& speller);
  /// An initialiser that needs no code to run.
  std::string staticInitialiser(const ir::Inst* value, Speller& speller);
  /// Names the value of a specialisation constant whose default is no literal that a macro could hold.
  std::string givenValue(const ir::Inst* constant, Speller& speller);

  // cuda_arithmetic.cpp
  /// Nothing unless the operation works on each component by itself.
  std::optional<Expr> arithmetic(const ir::Inst* inst, Speller& speller);
  /// The same, of operands that are spelt already.
  Expr combine(const ir::Inst* inst, const std::vector<Expr>& operands, Speller& speller);
  /// An operand of scalar arithmetic, without the casts that C's promotion to int makes needless.
  Expr promoted(const ir::Inst* operand, Speller& speller);
  Expr scalarArithmetic(const ir::Inst* inst, std::vector<Expr> operands, Speller& speller);
  /// Defines the function or operator that does an operation on each component, and gives its name.
  std::string defineByComponent(const ir::Inst* inst, Speller& speller);

  // cuda_halves.cpp
  void defineHalf();
  /// Defines the operator or function `name` for scalars. `inFloat` computes it from `float(a)`, `float(b)` and so on.
  void defineForHalf(const ir::Inst* inst, const std::string& name, const std::string& inFloat);
  /// The same for a vector, two components at a time. False if no instruction does that.
  bool defineForHalfPairs(const ir::Inst* inst, const std::string& name, Speller& speller);
  Expr doubleToHalf(const Expr& value);
  /// Converts a number to a half while compiling.
  std::string halfConstant(const std::string& number);

  // cuda_memory.cpp
  Expr atomic(const ir::Inst* inst, Speller& speller);
  /// The operation itself, where `addressAs` spells its place as a pointer to the type that it is given.
  Expr atomicAt(const ir::Inst* inst, const std::function<std::string(const std::string&)>& addressAs,
                std::vector<Expr> arguments, Speller& speller);
  /// Defines the overload of an atomic function for a type that CUDA has none for.
  void defineAtomic(const ir::Inst* inst, const std::string& name, Speller& speller);
  Expr rawAccess(const ir::Inst* inst, Speller& speller);
  Expr pointerAt(const ir::Inst* inst, Speller& speller);

  // cuda_operations.cpp
  /// A swizzle, or a vector made of anything but its own scalars.
  Expr gather(const ir::Inst* inst, Speller& speller);
  /// Nothing unless this is a conversion of one float to a half's bits or back, written as one of a pair.
  Expr reduceVotes(const ir::Inst* inst, Speller& speller);
  Expr waveOperation(const ir::Inst* inst, Speller& speller);
  Expr imageOperation(const ir::Inst* inst, Speller& speller);

  const Job& job_;
  std::vector<Argument> arguments_;
  std::set<const ir::Type*> valueArrays_;
  CudaSupport support_;
  std::map<const ir::Inst*, std::string> givenNames_;  ///< Those that `givenValue` has declared.
};

/// A function of one line that returns a vector.
std::string vectorFunction(const std::string& type, const std::string& name, const std::vector<std::string>& parameters,
                           const std::vector<std::string>& components);

}  // namespace shadeport::backend
