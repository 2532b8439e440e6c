#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "spirv/binary.h"
#include "support/diagnostics.h"

// SPIR-V in and out of its two file forms, validated and optimised. Each function throws CompileError.
namespace shadeport::spirv {

/// Takes either byte order.
Words fromBytes(std::string_view bytes);
std::string toBytes(WordSpan words);

struct Assembly {
  Words words;
  std::vector<Location> lines;  ///< One for each instruction.
  bool isValid = false;
};
/// `controlDepth` is the limit on nested control flow, here and below.
Assembly assemble(std::string_view text, uint32_t controlDepth);
std::string disassemble(WordSpan words);

/// Holds the module to Vulkan's rules, with any buffer layout that Vulkan can be asked to take.
/// Gives whether the module needs scalar block layout.
bool validate(WordSpan words, SourceFiles& files, std::span<const Location> assemblyLines, uint32_t controlDepth);
/// True if a valid module needs Vulkan's scalarBlockLayout feature.
bool needsScalarBlockLayout(WordSpan words);
/// Vulkan allows these only with VK_KHR_maintenance9.
bool hasBitOperationsOfOtherWidths(const Binary& binary);

/// Keeps every resource, and which lanes run each wave operation together. If the optimiser fails or makes the module
/// invalid, this warns and gives the module as it was.
Words optimize(WordSpan words, Diagnostics& diagnostics);

}  // namespace shadeport::spirv
