#pragma once

#include <map>
#include <tuple>

#include "ir/builder.h"
#include "passes/stored_type.h"

// The two ways to reach a value in a buffer. Each can step to a child, and load or store what takes one access; the
// caller goes child by child where `load` or `store` gives null.
namespace shadeport::passes {

/// The functions that load or store a part of a word: by the memory's global, the part's type, and whether they store.
using PartFunctions = std::map<std::tuple<const ir::Inst*, const ir::Type*, bool>, ir::Function*>;

/// Memory that is reached by offsets, and the accesses that the target has for it.
struct RawMemory {
  enum class Kind : uint8_t {
    Bytes,      ///< A raw buffer.
    Registers,  ///< A struct of one array of uint4.
    Words,      ///< An array of uint.
    Address,    ///< What a u64 leads to.
  };

  Kind kind = Kind::Words;
  ir::Inst* base = nullptr;     ///< A pointer, or the address.
  uint32_t unit = 1;            ///< The bytes that offsets count in; 4 for words that hold nothing narrower.
  uint32_t narrowestLoad = 32;  ///< In bits. A narrower number is a part of a word.
  uint32_t narrowestStore = 32;
  bool alignsVectors = false;  ///< A vector moves whole only as C++ would lay it out.
  bool byAtomics = false;
  const ir::GlobalInfo* info = nullptr;  ///< Of an address.
  PartFunctions* partFunctions = nullptr;
};

/// By an offset.
struct RawPlace {
  const ir::Type* type;
  const ir::Layout* layout;
  RawMemory memory;
  uint32_t baseAlignment = 16;  ///< Of the base plus the variable offset, in bytes.
  ir::Inst* variableOffset = nullptr;
  uint32_t fixedOffset = 0;      ///< In bytes.
  uint32_t componentStride = 0;  ///< Set for a column whose components lie apart.

  RawPlace child(ir::Builder& b, ir::Inst* index) const;
  ir::Inst* load(ir::Builder& b) const;
  ir::Inst* store(ir::Builder& b, ir::Inst* value) const;
  /// For an atomic operation. In an array of words, it leads to a u32.
  ir::Inst* address(ir::Builder& b) const;

 private:
  uint32_t alignment() const;
  bool isContiguous() const { return type->isScalar() || (type->isScalarOrVector() && componentStride == 0); }
  bool movesWhole(uint32_t narrowestBits) const;
  bool coversWords() const;
  /// The offset in units, or the address.
  ir::Inst* position(ir::Builder& b) const;
  /// The same place, as a u32 for each of its words.
  RawPlace asWords(ir::Builder& b) const;
  ir::Inst* loadWhole(ir::Builder& b) const;
  ir::Inst* storeWhole(ir::Builder& b, ir::Inst* value) const;
  /// The word that holds this place, and how many of its bits lie below it.
  std::pair<RawPlace, ir::Inst*> enclosingWord(ir::Builder& b) const;
  /// Loads a part of a word where `value` is null, and else stores it.
  ir::Inst* accessPart(ir::Builder& b, ir::Inst* value) const;
  ir::Inst* accessPartByCall(ir::Builder& b, ir::Inst* value) const;
};

/// By a pointer into a type that has the right offsets.
struct TypedPlace {
  const ir::Type* type;
  const StoredType* stored;
  ir::Inst* pointer;
  bool byAtomics = false;
  /// Set for a column of a transposed matrix; `stored` and `pointer` are then still the matrix's.
  ir::Inst* column = nullptr;
  /// Set inside a member that is stored as words; `stored` and `pointer` are then still that member's.
  std::optional<RawPlace> word;

  TypedPlace child(ir::Builder& b, ir::Inst* index) const;
  ir::Inst* load(ir::Builder& b) const;
  ir::Inst* store(ir::Builder& b, ir::Inst* value) const;
  ir::Inst* address(ir::Builder& b) const;
};

}  // namespace shadeport::passes
