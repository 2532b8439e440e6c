#pragma once

#include <set>

#include "backend/common/dialect.h"

namespace shadeport::backend {

const ReservedWords& cudaReservedWords();

/// The array types that some value has, and those inside them. C's own arrays cannot be copied, passed or returned.
std::set<const ir::Type*> arraysUsedAsValues(const ir::Module& module);

class CudaDialect final : public Dialect {
 public:
  explicit CudaDialect(const ir::Module& module) : module_(module), valueArrays_(arraysUsedAsValues(module)) {}

  const ReservedWords& reservedWords() const override { return cudaReservedWords(); }
  std::string preamble() const override { return "using uint = unsigned int;\n"; }
  std::string numberType(const ir::Type* type, Speller& speller) override;
  std::string_view arrayTemplate(const ir::Type* array) override;
  std::string global(const ir::Inst* global, Speller& speller) override;
  std::string reference(const ir::Inst* parameter, Speller& speller) override;
  bool isCPointer(const ir::Inst* root) const override;
  std::string entrySignature(const ir::EntryPoint& entry, Speller& speller) override;
  std::string_view functionQualifier() const override { return "static __device__ "; }
  std::string_view hint(const ir::Inst* construct) const override;
  Expr floatFromBits(std::string_view bits) const override;
  Expr construct(const ir::Type* type, const std::vector<Expr>& parts, Speller& speller) override;
  Expr component(const Expr& vector, const Expr& index) override;
  std::optional<Expr> operation(const ir::Inst* inst, Speller& speller) override;
  void prepareCompound(const ir::Inst* value, Speller& speller) override;

 private:
  /// Defines the function or operator that does an operation on each component, and gives its name.
  std::string defineByComponent(const ir::Inst* inst, Speller& speller);
  /// A swizzle, or a vector made of anything but its own scalars.
  Expr gather(const ir::Inst* inst, Speller& speller);
  Expr reduceVotes(const ir::Inst* inst, Speller& speller);
  Expr waveOperation(const ir::Inst* inst, Speller& speller);

  const ir::Module& module_;
  std::set<const ir::Type*> valueArrays_;
};

}  // namespace shadeport::backend
