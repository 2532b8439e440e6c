#pragma once

#include <map>

#include "backend/common/dialect.h"

namespace shadeport::backend {

/// The register class of a buffer: "b", "t" or "u".
std::string registerClass(const ir::Inst* buffer);

class HlslDialect final : public Dialect {
 public:
  HlslDialect(bool vulkanAttributes, std::vector<int64_t> waveSizes)
      : vulkanAttributes_(vulkanAttributes), waveSizes_(std::move(waveSizes)) {}

  const ReservedWords& reservedWords() const override;
  std::string preamble() const override { return ""; }
  std::string numberType(const ir::Type* type, Speller& speller) override;
  std::string_view arrayTemplate(const ir::Type* /*array*/) override { return ""; }
  std::string_view memberQualifier(const ir::Type* type) const override;
  std::string global(const ir::Inst* global, Speller& speller) override;
  std::string reference(const ir::Inst* parameter, Speller& speller) override;
  std::string entrySignature(const ir::EntryPoint& entry, Speller& speller) override;
  std::string_view functionQualifier() const override { return ""; }
  std::string returnType(const ir::Type* type, Speller& speller) override;
  std::string_view localQualifier(const ir::Inst* inst) const override;
  std::string_view hint(const ir::Inst* construct) const override;
  bool hasUntypedLiterals() const override { return true; }
  Expr floatFromBits(std::string_view bits) const override;
  Expr construct(const ir::Type* type, const std::vector<Expr>& parts, Speller& speller) override;
  std::optional<Expr> operation(const ir::Inst* inst, Speller& speller) override;
  std::vector<std::string> statements(const ir::Inst* inst, const std::string& name, Speller& speller) override;

 private:
  bool vulkanAttributes_;
  std::vector<int64_t> waveSizes_;
  std::map<const ir::Type*, std::string> arrayAliases_;
};

}  // namespace shadeport::backend
