#pragma once

#include <optional>
#include <set>
#include <string>
#include <vector>

#include "backend/common/expr.h"
#include "backend/common/namer.h"
#include "ir/module.h"

namespace shadeport::backend {

class Speller;

/// How one target spells what the three do not spell alike. `speller` spells everything else for it.
class Dialect {
 public:
  virtual ~Dialect() = default;

  virtual const ReservedWords& reservedWords() const = 0;
  /// The file's first lines. It is asked for last, when all else is spelt.
  virtual std::string preamble() const = 0;

  /// A scalar, vector or matrix; or an image or sampler, if the dialect declares one through the speller.
  virtual std::string numberType(const ir::Type* type, Speller& speller) = 0;
  /// The class template that holds this array, or empty for a plain array.
  virtual std::string_view arrayTemplate(const ir::Type* array) = 0;
  virtual std::string_view memberQualifier(const ir::Type* /*type*/) const { return ""; }
  /// A struct member's declaration, without its semicolon.
  virtual std::string member(const ir::Type* structure, uint32_t index, const std::string& name, Speller& speller);

  /// A declaration at file scope, with its semicolon; empty if there is none.
  virtual std::string global(const ir::Inst* global, Speller& speller) = 0;
  /// What declares a scalar at file scope that constant expressions can use.
  virtual std::string_view constantQualifier() const { return "static const"; }
  /// The declaration of a specialised value, if it is not to be a constant that a macro sets.
  virtual std::string specialized(const ir::Inst* /*value*/, Speller& /*speller*/) { return ""; }
  /// A pointer parameter of a function other than the entry point.
  virtual std::string reference(const ir::Inst* parameter, Speller& speller) = 0;
  /// True if the Global, Parameter or PointerAt is a C pointer to its struct, and not a reference.
  virtual bool isCPointer(const ir::Inst* /*root*/) const { return false; }
  /// Called for each entry point; a hull shader has two.
  virtual std::string entrySignature(const ir::EntryPoint& entry, Speller& speller) = 0;
  /// The lines that start an entry point's body.
  virtual std::vector<std::string> entryPrologue(const ir::EntryPoint& /*entry*/, Speller& /*speller*/) { return {}; }
  virtual std::string_view functionQualifier() const = 0;
  virtual std::string returnType(const ir::Type* type, Speller& speller);
  virtual std::string_view localQualifier(const ir::Inst* /*inst*/) const { return ""; }
  /// The line before a loop or an If, for its flags; or empty.
  virtual std::string_view hint(const ir::Inst* /*construct*/) const { return ""; }

  /// True if a literal without a suffix takes its type from what stands around it, and is not simply an int.
  virtual bool hasUntypedLiterals() const { return false; }
  /// What follows the digits of a scalar of this type. With nothing, the digits are converted by the type's name.
  virtual std::optional<std::string_view> literalSuffix(const ir::Type* scalar) const;
  virtual Expr floatFromBits(std::string_view bits) const = 0;
  /// A vector, matrix, array or struct from its parts. One scalar fills a vector; none makes an array or struct zero.
  virtual Expr construct(const ir::Type* type, const std::vector<Expr>& parts, Speller& speller) = 0;
  /// A vector's component, by an index that is not constant.
  virtual Expr component(const Expr& vector, const Expr& index);
  /// An element of `array`, which is the descriptor array `root` or a row of it.
  virtual Expr descriptor(const ir::Inst* root, const Expr& array, const Expr& index, bool isNonUniform,
                          Speller& speller);
  /// Nothing where the common spelling serves.
  virtual std::optional<Expr> operation(const ir::Inst* inst, Speller& speller) = 0;
  /// The lines for an operation that is no expression in the target; none where it is one. `name` is for its result,
  /// and is empty if that is unused.
  virtual std::vector<std::string> statements(const ir::Inst* /*inst*/, const std::string& /*name*/,
                                              Speller& /*speller*/) {
    return {};
  }
  /// Called before a store is printed as `place += value` or the like.
  virtual void prepareCompound(const ir::Inst* /*value*/, Speller& /*speller*/) {}

  /// The definitions that the spellings so far depend on.
  const std::string& support() const { return support_; }

 protected:
  /// Adds a definition to the support section, once.
  void define(const std::string& text);

 private:
  std::set<std::string> defined_;
  std::string support_;
};

/// The arguments or parameters between parentheses: on one line if they fit after `head`, else one on each.
std::string withParameters(const std::string& head, const std::vector<std::string>& parameters);

}  // namespace shadeport::backend
