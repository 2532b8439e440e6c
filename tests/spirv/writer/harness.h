#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "ir/module.h"
#include "run/runner.h"

namespace shadeport::test::writer {

inline constexpr VulkanVersion kVersions[] = {VulkanVersion::V1_1, VulkanVersion::V1_2, VulkanVersion::V1_3};

/// Writes the module, fails the test unless SPIRV-Tools finds it valid, and gives it as assembly.
std::string assemblyOf(std::string_view text, VulkanVersion version = VulkanVersion::V1_2);

/// The message with which the writer refuses the module; empty if it does not.
std::string refusalOf(std::string_view text);

/// A compute shader in the IR's text form. Before it stand `%out`, a `$Words` buffer at binding 0, and `@put`, with
/// which one thread appends a word to that. `@main` is the entry point.
struct Program {
  std::string name;
  std::string text;
  std::vector<uint32_t> expected;  ///< All that is written to `%out`.
  run::Job job;                    ///< The other resources.
  uint32_t threads = 1;

  Program& with(run::Binding binding, const std::vector<uint32_t>& words);
  std::string wholeText() const;
};

/// Validates and runs each program on Vulkan, in each version of SPIR-V.
void expectResults(std::span<const Program> programs, std::span<const VulkanVersion> versions = kVersions);

}  // namespace shadeport::test::writer
