#pragma once

#include "backend/common/dialect.h"

namespace shadeport::backend {

const ReservedWords& mslReservedWords();

class MslDialect final : public Dialect {
 public:
  MslDialect(const ir::Module& module, bool strictMath) : module_(module), strictMath_(strictMath) {}

  const ReservedWords& reservedWords() const override { return mslReservedWords(); }
  std::string preamble() const override;
  std::string numberType(const ir::Type* type, Speller& speller) override;
  std::string_view arrayTemplate(const ir::Type* /*array*/) override { return "array"; }
  std::string global(const ir::Inst* global, Speller& speller) override;
  std::string reference(const ir::Inst* parameter, Speller& speller) override;
  std::string entrySignature(const ir::EntryPoint& entry, Speller& speller) override;
  std::string_view functionQualifier() const override { return "static "; }
  std::string_view localQualifier(const ir::Inst* inst) const override;
  Expr floatFromBits(std::string_view bits) const override;
  Expr construct(const ir::Type* type, const std::vector<Expr>& parts, Speller& speller) override;
  std::optional<Expr> operation(const ir::Inst* inst, Speller& speller) override;

 private:
  Expr atomic(const ir::Inst* inst, Speller& speller);
  Expr fence(const ir::Inst* inst);

  const ir::Module& module_;
  bool strictMath_;
};

}  // namespace shadeport::backend
