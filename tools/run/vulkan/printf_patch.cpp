#include "run/vulkan/printf_patch.h"

#include <algorithm>
#include <map>
#include <string_view>

#define SPV_ENABLE_UTILITY_CODE
#include <spirv/unified1/spirv.hpp11>

namespace shadeport::run::vulkan {
namespace {

using spv::Op;
using Words = std::vector<uint32_t>;
using Instruction = std::span<const uint32_t>;

constexpr size_t kHeaderWords = 5;
constexpr size_t kVersionWord = 1;
constexpr size_t kBoundWord = 3;
constexpr uint32_t kSpirv13 = 0x00010300;
constexpr uint32_t kSpirv14 = 0x00010400;

Op opcodeOf(Instruction instruction) { return static_cast<Op>(instruction[0] & spv::OpCodeMask); }
std::string_view textOf(Instruction instruction) { return reinterpret_cast<const char*>(&instruction[2]); }
template <typename Enumeration>
uint32_t number(Enumeration value) {
  return static_cast<uint32_t>(value);
}

void append(Words& words, Op opcode, const Words& operands) {
  words.push_back(static_cast<uint32_t>(operands.size() + 1) << spv::WordCountShift | number(opcode));
  words.insert(words.end(), operands.begin(), operands.end());
}

bool isType(Op opcode) { return opcode >= Op::OpTypeVoid && opcode <= Op::OpTypeForwardPointer; }

class Patcher {
 public:
  explicit Patcher(std::span<const uint32_t> words)
      : header_(words.begin(), words.begin() + kHeaderWords),
        hasStorageClass_(header_[kVersionWord] >= kSpirv13),
        storage_(number(hasStorageClass_ ? spv::StorageClass::StorageBuffer : spv::StorageClass::Uniform)) {
    for (size_t at = kHeaderWords; at < words.size(); at += instructions_.back().size())
      learn(instructions_.emplace_back(words.subspan(at, words[at] >> spv::WordCountShift)));
  }

  bool prints() const { return import_ != 0; }

  PatchedModule patch(Binding binding) && {
    declareBuffer(binding);
    const auto firstType = std::ranges::find_if(instructions_, [](Instruction each) { return isType(opcodeOf(each)); });
    const auto firstFunction = std::ranges::find(instructions_, Op::OpFunction, opcodeOf);
    Words head;
    Words types;
    for (auto each = instructions_.begin(); each != instructions_.end(); ++each)
      copy(*each, each < firstType ? head : each < firstFunction ? types : code_);
    Words words = header_;
    for (const Words* part : {&head, &decorations_, &types, &declarations_, &code_})
      words.insert(words.end(), part->begin(), part->end());
    return {std::move(words), std::move(formats_)};
  }

 private:
  void learn(Instruction instruction) {
    const Op opcode = opcodeOf(instruction);
    bool hasResult = false;
    bool hasType = false;
    spv::HasResultAndType(opcode, &hasResult, &hasType);
    if (hasResult) definitions_[instruction[hasType ? 2 : 1]] = instruction;
    if (isType(opcode)) declared_[{opcode, Words(instruction.begin() + 2, instruction.end())}] = instruction[1];
    if (opcode == Op::OpExtInstImport && textOf(instruction) == "NonSemantic.DebugPrintf") import_ = instruction[1];
    if (opcode == Op::OpMemoryModel && instruction[2] == number(spv::MemoryModel::Vulkan))
      scope_ = spv::Scope::QueueFamily;
  }

  void copy(Instruction instruction, Words& to) {
    const Op opcode = opcodeOf(instruction);
    if (opcode == Op::OpExtInst && instruction[3] == import_) return print(instruction);
    Words operands(instruction.begin() + 1, instruction.end());
    if (opcode == Op::OpEntryPoint && header_[kVersionWord] >= kSpirv14) operands.push_back(buffer_);
    append(to, opcode, operands);
  }

  uint32_t newId() { return header_[kBoundWord]++; }

  uint32_t newType(Op opcode, Words operands) {
    operands.insert(operands.begin(), newId());
    append(declarations_, opcode, operands);
    return operands[0];
  }

  /// A module may declare each plain type only once.
  uint32_t type(Op opcode, const Words& operands) {
    uint32_t& id = declared_[{opcode, operands}];
    return id != 0 ? id : id = newType(opcode, operands);
  }

  uint32_t emit(Words& to, Op opcode, uint32_t resultType, Words operands) {
    operands.insert(operands.begin(), {resultType, newId()});
    append(to, opcode, operands);
    return operands[1];
  }
  uint32_t constant(uint32_t value) { return emit(declarations_, Op::OpConstant, word_, {value}); }
  uint32_t wordOf(Op opcode, const Words& operands) { return emit(code_, opcode, word_, operands); }

  void declareBuffer(Binding binding) {
    using enum spv::Decoration;
    word_ = type(Op::OpTypeInt, {32, 0});
    const uint32_t array = newType(Op::OpTypeRuntimeArray, {word_});
    const uint32_t block = newType(Op::OpTypeStruct, {array});
    buffer_ = emit(declarations_, Op::OpVariable, type(Op::OpTypePointer, {storage_, block}), {storage_});
    append(decorations_, Op::OpDecorate, {array, number(ArrayStride), sizeof(uint32_t)});
    append(decorations_, Op::OpMemberDecorate, {block, 0, number(Offset), 0});
    append(decorations_, Op::OpDecorate, {block, number(hasStorageClass_ ? Block : BufferBlock)});
    append(decorations_, Op::OpDecorate, {buffer_, number(DescriptorSet), binding.set});
    append(decorations_, Op::OpDecorate, {buffer_, number(spv::Decoration::Binding), binding.binding});
  }

  uint32_t pointerTo(uint32_t index) {
    return emit(code_, Op::OpAccessChain, type(Op::OpTypePointer, {storage_, word_}), {buffer_, constant(0), index});
  }

  /// Adds the value's words to the record. True if its components have 64 bits.
  bool addArgument(Words& record, uint32_t value, uint32_t typeId) {
    const Instruction given = definitions_.at(typeId);
    const Op kind = opcodeOf(given);
    if (kind == Op::OpTypeVector) {
      bool isWide = false;
      for (uint32_t index = 0; index < given[3]; ++index)
        isWide = addArgument(record, emit(code_, Op::OpCompositeExtract, given[2], {value, index}), given[2]);
      return isWide;
    }
    const uint32_t bits = kind == Op::OpTypeInt || kind == Op::OpTypeFloat ? given[2] : 0;
    if (bits == 64) {
      const uint32_t pair = emit(code_, Op::OpBitcast, type(Op::OpTypeVector, {word_, 2}), {value});
      for (const uint32_t half : {0, 1}) record.push_back(wordOf(Op::OpCompositeExtract, {pair, half}));
    } else if (bits == 0) {
      record.push_back(kind == Op::OpTypeBool ? wordOf(Op::OpSelect, {value, constant(1), constant(0)}) : constant(0));
    } else if (bits < 32 && kind == Op::OpTypeInt) {
      record.push_back(wordOf(given[3] != 0 ? Op::OpSConvert : Op::OpUConvert, {value}));
    } else {
      if (bits < 32) value = emit(code_, Op::OpFConvert, type(Op::OpTypeFloat, {32}), {value});
      record.push_back(typeId == word_ ? value : wordOf(Op::OpBitcast, {value}));
    }
    return bits == 64;
  }

  // Robust buffer access deals with a record that does not fit.
  void print(Instruction call) {
    constexpr size_t kFormat = 5;
    constexpr uint32_t kBufferHeader = 2;
    Words record(3);
    uint32_t wideArguments = 0;
    for (size_t index = 0; const uint32_t value : call.subspan(kFormat + 1)) {
      if (addArgument(record, value, definitions_.at(value)[1]) && index < 32) wideArguments |= 1U << index;
      ++index;
    }
    record[0] = constant(record.size());
    record[1] = constant(formats_.size());
    record[2] = constant(wideArguments);
    formats_.emplace_back(textOf(definitions_.at(call[kFormat])));
    const uint32_t start =
        wordOf(Op::OpAtomicIAdd, {pointerTo(constant(0)), constant(number(scope_)), constant(0), record[0]});
    for (uint32_t index = 0; index < record.size(); ++index) {
      const uint32_t place = pointerTo(wordOf(Op::OpIAdd, {start, constant(kBufferHeader + index)}));
      append(code_, Op::OpStore, {place, record[index]});
    }
  }

  Words header_;
  const bool hasStorageClass_;
  const uint32_t storage_;
  spv::Scope scope_ = spv::Scope::Device;
  std::vector<Instruction> instructions_;
  std::map<uint32_t, Instruction> definitions_;
  std::map<std::pair<Op, Words>, uint32_t> declared_;
  uint32_t import_ = 0;
  uint32_t word_ = 0;
  uint32_t buffer_ = 0;
  Words decorations_;
  Words declarations_;
  Words code_;
  std::vector<std::string> formats_;
};

}  // namespace

std::optional<PatchedModule> patchPrintf(std::span<const uint32_t> words, Binding buffer) {
  Patcher patcher(words);
  return patcher.prints() ? std::optional(std::move(patcher).patch(buffer)) : std::nullopt;
}

}  // namespace shadeport::run::vulkan
