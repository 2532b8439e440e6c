#include "spirv/tools.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstring>
#include <locale>
#include <spirv-tools/libspirv.hpp>

#include "spirv/check_limits.h"
#include "spirv/edit.h"
#include "spirv/tool_calls.h"
#include "support/diagnostics.h"
#include "support/limits.h"
#include "support/text.h"

namespace shadeport::spirv {
namespace {

/// VK_KHR_maintenance9 allows bit operations of every width. Older SPIRV-Tools has no such option.
template <typename Options>
void allowBitOperationsOfAnyWidth(Options& options) {
  if constexpr (requires { options.SetAllowVulkan32BitBitwise(true); }) options.SetAllowVulkan32BitBitwise(true);
}

/// Where the instruction with this index came from, in a module that may be malformed after it.
Location locate(WordSpan words, size_t index, SourceFiles& files) {
  std::map<Id, std::string> strings;
  Location location;
  size_t position = 0;
  forEachInstruction(words, [&](spv::Op op, WordSpan in) {
    if (position++ > index) return;
    if (op == spv::Op::OpString && !in.empty()) strings[in[0]] = literalString(in.subspan(1));
    if (op == spv::Op::OpLine && in.size() == 3 && strings.contains(in[0])) {
      location = {files.name(strings[in[0]]), in[1], in[2]};
    }
  });
  return location;
}

/// Each instruction has one word that starts with "Op" and a capital.
std::vector<Location> opcodeLocations(std::string_view text) {
  std::vector<Location> lines;
  Location at{.line = 1, .column = 1};
  bool inString = false;
  bool inComment = false;
  bool escaped = false;
  for (size_t i = 0; i < text.size(); ++i, ++at.column) {
    const char c = text[i];
    const bool startsWord = !inString && !inComment && (i == 0 || text[i - 1] <= ' ');
    if (startsWord && text.substr(i).starts_with("Op") && i + 2 < text.size() && isUpper(text[i + 2])) {
      lines.push_back(at);
    }
    if (c == '"' && !inComment && !escaped) inString = !inString;
    escaped = c == '\\' && !escaped;
    inComment = c != '\n' && (inComment || (c == ';' && !inString));
    if (c == '\n') at = {.line = at.line + 1};
  }
  return lines;
}

/// SPIRV-Tools reads and prints numbers in the global locale, which a library cannot safely change.
void requireClassicNumbers(bool prints) {
  const auto& style = std::use_facet<std::numpunct<char>>(std::locale());
  if (style.decimal_point() == '.' && (!prints || style.grouping().empty())) return;
  throw CompileError({},
                     "SPIR-V assembly needs the numbers of the classic locale, and this program has set another with "
                     "std::locale::global");
}

}  // namespace

bool isValid(WordSpan words, bool scalarLayout, FirstError& error, bool withNames) {
  spvtools::SpirvTools tools(environmentOf(words));
  tools.SetMessageConsumer(error.consumer());
  spvtools::ValidatorOptions options;
  options.SetFriendlyNames(withNames);
  options.SetRelaxBlockLayout(true);
  options.SetUniformBufferStandardLayout(true);
  options.SetScalarBlockLayout(scalarLayout);
  options.SetWorkgroupScalarBlockLayout(true);
  options.SetAllowLocalSizeId(true);
  allowBitOperationsOfAnyWidth(options);
  options.SetUniversalLimit(spv_validator_limit_max_id_bound, limits::kSpirvIdBound);
  return tools.Validate(words.data(), words.size(), options);
}

Words fromBytes(std::string_view bytes) {
  if (bytes.starts_with("\xFF\xFE")) {
    throw CompileError({},
                       "this is no SPIR-V binary but UTF-16 text, as PowerShell's > makes of one; write it with -o");
  }
  if (bytes.size() >= 4 && !bytes.starts_with("\x03\x02\x23\x07") && !bytes.starts_with("\x07\x23\x02\x03")) {
    throw CompileError({},
                       "this is no SPIR-V binary: it lacks the magic number (for assembly text, pass -x spirv-asm)");
  }
  Words words(bytes.size() / 4);
  if (bytes.size() % 4 != 0 || words.size() < kHeaderWords) {
    throw CompileError(
        {}, fmt::format("this is no SPIR-V binary, or it is cut short: it has {} bytes; was it copied as text?",
                        bytes.size()));
  }
  std::memcpy(words.data(), bytes.data(), bytes.size());
  if (words[0] == spv::MagicNumber) return words;
  for (uint32_t& word : words) word = word << 24 | (word & 0xFF00) << 8 | (word >> 8 & 0xFF00) | word >> 24;
  return words;
}

std::string toBytes(WordSpan words) { return {reinterpret_cast<const char*>(words.data()), words.size_bytes()}; }

Assembly assemble(std::string_view text, uint32_t controlDepth) {
  constexpr std::string_view kVersionComment = "; Version: 1.";
  requireClassicNumbers(false);
  FirstError error;
  spvtools::SpirvTools tools(SPV_ENV_UNIVERSAL_1_6);
  tools.SetMessageConsumer(error.consumer());
  Assembly assembly;
  assembly.lines = opcodeLocations(text);
  checkInstructionCount(assembly.lines);
  if (!tools.Assemble(text.data(), text.size(), &assembly.words)) {
    const auto line = static_cast<uint32_t>(error.position.line + 1);
    throw CompileError({0, line, static_cast<uint32_t>(error.position.column + 1)}, error.message);
  }
  checkLimits(assembly.words, controlDepth,
              [&](size_t index) { return index < assembly.lines.size() ? assembly.lines[index] : Location(); });

  // The text has no version but the disassembler's comment, and that is often stale: take the first that is valid.
  const size_t comment = text.find(kVersionComment);
  const std::string_view stated =
      comment == std::string_view::npos ? "" : text.substr(comment + kVersionComment.size());
  std::vector<uint32_t> minors = {3, 5, 6};
  if (!stated.empty() && stated[0] >= '0' && stated[0] <= '6') minors.insert(minors.begin(), stated[0] - '0');
  size_t furthest = 0;
  uint32_t best = minors[0];
  for (const uint32_t minor : minors) {
    assembly.words[1] = 1U << 16 | minor << 8;
    FirstError fault;
    assembly.isValid = isValid(assembly.words, true, fault);
    if (assembly.isValid) return assembly;
    if (fault.position.index > furthest) std::tie(furthest, best) = std::pair(fault.position.index, minor);
  }
  assembly.words[1] = 1U << 16 | best << 8;
  return assembly;
}

std::string disassemble(WordSpan words) {
  requireClassicNumbers(true);
  std::string text;
  const spvtools::SpirvTools tools(SPV_ENV_UNIVERSAL_1_6);
  constexpr uint32_t kOptions = SPV_BINARY_TO_TEXT_OPTION_FRIENDLY_NAMES | SPV_BINARY_TO_TEXT_OPTION_INDENT;
  if (!tools.Disassemble(words.data(), words.size(), &text, kOptions)) {
    throw InternalError("a validated SPIR-V module does not disassemble");
  }
  return text;
}

bool validate(WordSpan words, SourceFiles& files, std::span<const Location> assemblyLines, uint32_t controlDepth) {
  const auto locationOf = [&](size_t index) {
    return index < assemblyLines.size() ? assemblyLines[index] : locate(words, index, files);
  };
  checkLimits(words, controlDepth, locationOf);
  if (!needsScalarBlockLayout(words)) return false;
  if (FirstError ignored; isValid(words, true, ignored)) return true;
  FirstError error;
  isValid(words, true, error, true);
  throw CompileError(locationOf(std::max<size_t>(error.position.index, 1) - 1), "invalid SPIR-V: " + error.message);
}

bool hasBitOperationsOfOtherWidths(const Binary& binary) {
  return std::ranges::any_of(binary.instructions(), [&](const Instruction& inst) {
    if (inst.op < spv::Op::OpBitFieldInsert || inst.op > spv::Op::OpBitCount) return false;
    const Instruction* base = &binary.definition(binary.definition(inst.operands[0]).type);
    if (base->op != spv::Op::OpTypeInt) base = &binary.definition(base->operands[0]);
    return base->operands[0] != 32;
  });
}

bool needsScalarBlockLayout(WordSpan words) {
  FirstError ignored;
  return !isValid(words, false, ignored);
}

}  // namespace shadeport::spirv
