#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <set>
#include <spirv/unified1/spirv.hpp11>
#include <string>
#include <string_view>
#include <vector>

namespace shadeport::spirv::writer {

using Id = uint32_t;
using Words = std::vector<uint32_t>;

inline constexpr uint32_t kSpirv13 = 0x00010300;
inline constexpr uint32_t kSpirv14 = 0x00010400;
inline constexpr uint32_t kSpirv15 = 0x00010500;
inline constexpr uint32_t kSpirv16 = 0x00010600;

/// The parts of a module after its capabilities and extensions, in the order that SPIR-V wants.
enum class Section : uint8_t {
  Imports,
  MemoryModel,
  EntryPoints,
  Modes,
  Strings,
  Names,
  Decorations,
  Declarations,
  Functions
};

template <typename Enum>
constexpr uint32_t word(Enum value) {
  return static_cast<uint32_t>(value);
}

Words operator+(Words front, const Words& back);
/// The words of a literal string.
Words literal(std::string_view text);
/// Throws CompileError if the instruction is too long for SPIR-V.
void append(Words& code, spv::Op op, const Words& operands = {});

/// A module as words, filled in any order.
class Binary {
 public:
  explicit Binary(uint32_t version) : version_(version) {}

  uint32_t version() const { return version_; }
  Id bound() const { return bound_; }
  Id newId() { return bound_++; }
  Words& operator[](Section section) { return sections_[static_cast<size_t>(section)]; }

  void require(spv::Capability capability) { capabilities_.insert(capability); }
  bool has(spv::Capability capability) const { return capabilities_.contains(capability); }
  /// Asks for an extension, unless this version of SPIR-V has it built in.
  void requireExtension(std::string name, uint32_t builtInFrom = UINT32_MAX);

  void name(Id id, std::string_view name);
  void decorate(Id id, spv::Decoration decoration, const Words& operands = {});
  void decorateMember(Id structure, uint32_t member, spv::Decoration decoration, const Words& operands = {});

  /// A type, or a constant of `type`, that is declared once however often it is asked for.
  Id intern(spv::Op op, const Words& operands, Id type = 0);
  /// A new type, constant or variable.
  Id declare(spv::Op op, const Words& operands, Id type = 0);
  Id string(const std::string& text);
  Id import(const std::string& instructionSet);

  Words finish() const;

 private:
  uint32_t version_;
  Id bound_ = 1;
  std::set<spv::Capability> capabilities_;
  std::set<std::string> extensions_;
  std::array<Words, static_cast<size_t>(Section::Functions) + 1> sections_;
  std::map<Words, Id> interned_;
  std::map<std::string, Id> strings_;
  std::map<std::string, Id> imports_;
};

}  // namespace shadeport::spirv::writer
