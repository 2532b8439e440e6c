#include "spirv/writer/binary.h"

#include <fmt/format.h>

#include "spirv/edit.h"
#include "support/diagnostics.h"

namespace shadeport::spirv::writer {

Words operator+(Words front, const Words& back) {
  front.insert(front.end(), back.begin(), back.end());
  return front;
}

Words literal(std::string_view text) {
  Words words(text.size() / 4 + 1);
  for (size_t i = 0; i < text.size(); ++i) words[i / 4] |= uint32_t{static_cast<uint8_t>(text[i])} << (i % 4 * 8);
  return words;
}

void append(Words& code, spv::Op op, const Words& operands) {
  constexpr size_t kMostOperands = 0xFFFE;
  if (operands.size() > kMostOperands) {
    throw CompileError({}, fmt::format("a list or name needs {} words, and a SPIR-V instruction holds {}",
                                       operands.size(), kMostOperands));
  }
  appendInstruction(code, op, operands);
}

void Binary::requireExtension(std::string name, uint32_t builtInFrom) {
  if (version_ < builtInFrom) extensions_.insert(std::move(name));
}

void Binary::name(Id id, std::string_view name) {
  if (!name.empty()) append((*this)[Section::Names], spv::Op::OpName, Words{id} + literal(name));
}

void Binary::decorate(Id id, spv::Decoration decoration, const Words& operands) {
  append((*this)[Section::Decorations], spv::Op::OpDecorate, Words{id, word(decoration)} + operands);
}

void Binary::decorateMember(Id structure, uint32_t member, spv::Decoration decoration, const Words& operands) {
  append((*this)[Section::Decorations], spv::Op::OpMemberDecorate,
         Words{structure, member, word(decoration)} + operands);
}

Id Binary::intern(spv::Op op, const Words& operands, Id type) {
  Id& known = interned_[Words{word(op), type} + operands];
  if (known == 0) known = declare(op, operands, type);
  return known;
}

Id Binary::declare(spv::Op op, const Words& operands, Id type) {
  const Id id = newId();
  append((*this)[Section::Declarations], op, (type == 0 ? Words{id} : Words{type, id}) + operands);
  return id;
}

Id Binary::string(const std::string& text) {
  Id& known = strings_[text];
  if (known == 0) {
    known = newId();
    append((*this)[Section::Strings], spv::Op::OpString, Words{known} + literal(text));
  }
  return known;
}

Id Binary::import(const std::string& instructionSet) {
  Id& known = imports_[instructionSet];
  if (known == 0) {
    known = newId();
    append((*this)[Section::Imports], spv::Op::OpExtInstImport, Words{known} + literal(instructionSet));
  }
  return known;
}

Words Binary::finish() const {
  constexpr uint32_t kUnregisteredGenerator = 0;
  Words words = {spv::MagicNumber, version_, kUnregisteredGenerator, bound_, 0};
  for (const spv::Capability capability : capabilities_) append(words, spv::Op::OpCapability, {word(capability)});
  for (const std::string& extension : extensions_) append(words, spv::Op::OpExtension, literal(extension));
  for (const Words& section : sections_) words = std::move(words) + section;
  return words;
}

}  // namespace shadeport::spirv::writer
