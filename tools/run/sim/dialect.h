#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "run/kernel.h"
#include "run/sim/outline.h"

namespace shadeport::run::sim {

/// clang knows a kernel's text by this and a number.
constexpr std::string_view kFilePrefix = "kernel-";

/// All that is compiled for one kernel.
struct Unit {
  std::string code;
  std::string function;
  std::string arguments;                      ///< The text between the parentheses of a call of the function.
  std::map<std::string, std::string> macros;  ///< Defined for this kernel alone.

  auto operator<=>(const Unit&) const = default;  // NOLINT(modernize-use-nullptr): clang-tidy 14 misreads it.
};

/// What differs between the simulated languages.
struct Dialect {
  std::string_view name;
  std::string_view prelude;           ///< The run-time header that is precompiled.
  std::string_view libraryNamespace;  ///< Where the prelude declares what a kernel can see.
  std::string_view inputLanguage;     ///< clang's `-x`.
  std::vector<std::string> flags;
  std::vector<uint32_t> waveWidths;
  size_t sharedMemoryLimit;

  /// Throws a Fault for a kernel or a dispatch that the real thing would refuse and clang would not.
  Unit (*prepare)(const Kernel& kernel, const Outline& outline);
  bool (*isSharedVariable)(std::string_view section, std::string_view symbol);
  /// Text with the same meaning, when clang's errors are about something that the real language allows. May be null.
  std::optional<std::string> (*rephrase)(const std::string& code, std::string_view errors);
};

const Dialect& metalDialect();
const Dialect& cudaDialect();

/// Throws a Fault when the group has more threads than `limit`, whose source `cause` names.
void checkGroupSize(const Reflection& reflection, uint64_t limit, std::string_view cause);

}  // namespace shadeport::run::sim
