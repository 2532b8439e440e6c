#include <fmt/format.h>

#include <algorithm>

#include "run/sim/dialect.h"
#include "run/sim/fault.h"
#include "run/sim/metal_text.h"

namespace shadeport::run::sim {
namespace {

bool hasAddressSpace(Tokens tokens) {
  return contains(tokens, "device") || contains(tokens, "constant") || contains(tokens, "threadgroup") ||
         contains(tokens, "thread");
}

bool isIndirect(Tokens type) { return contains(type, "&") || contains(type, "*"); }

/// What C++ for OpenCL allows and Metal does not.
void checkLanguage(const Outline& outline) {
  std::string_view previous;
  for (const Token& token : outline.tokens()) {
    if (token == "goto" || token == "double" || (token == "long" && previous == "long")) {
      throw Fault(fmt::format("Metal has no '{}'", token == "long" ? "long long" : token.text), token.line);
    }
    previous = token.text;
  }
  for (const Declaration& declaration : outline.declarations()) {
    const Token& name = declaration.name;
    if (declaration.kind == Declaration::Kind::Variable && !contains(declaration.specifiers, "constant")) {
      throw Fault(fmt::format("program-scope variable '{}' must be in the constant address space", name.text),
                  name.line);
    }
    if (declaration.kind == Declaration::Kind::Function && name == "main") {
      throw Fault("Metal allows no function named 'main'", name.line);
    }
    for (const Tokens parameter : declaration.parameters) {
      if (isIndirect(before(before(parameter, "="), "[")) && !hasAddressSpace(parameter)) {
        throw Fault(fmt::format("'{}' needs an address space", textOf(parameter)), parameter[0].line);
      }
    }
  }
}

bool usesSimdGroups(Tokens tokens) {
  return std::any_of(tokens.begin(), tokens.end(), [](const Token& token) {
    return token.text.starts_with("simd_") || token.text.starts_with("quad_") || token == "simdgroup_barrier";
  });
}

Unit prepare(const Kernel& kernel, const Outline& outline) {
  checkLanguage(outline);
  checkMetalVersion(kernel, outline);
  const Declaration& function = outline.function(kernel.reflection.function);
  if (!contains(function.specifiers, "kernel")) throw Fault("the function is not a kernel", function.name.line);
  checkGroupSize(kernel.reflection, 1024, "Metal");
  checkGroupSize(kernel.reflection, argumentOf(function.specifiers, "max_total_threads_per_threadgroup", 1024),
                 "max_total_threads_per_threadgroup");

  Unit unit{.code = withFunctionConstants(kernel, outline),
            .function = kernel.reflection.function,
            .arguments = metalArguments(kernel.reflection, function)};
  // Metal reserves these two. As macros for a keyword, they cannot be names here either.
  unit.macros = {{"vertex", "kernel"}, {"fragment", "kernel"}};
  const TargetVersion version = metalVersionOf(kernel);
  unit.macros["__METAL_VERSION__"] = fmt::format("{}{}0", version.release, version.revision);
  if (usesSimdGroups(outline.tokens())) {
    unit.macros.insert({{"for(...)", "SHADEPORT_FOR(__VA_ARGS__)"},
                        {"while(...)", "SHADEPORT_WHILE(__VA_ARGS__)"},
                        {"switch(...)", "SHADEPORT_SWITCH(__VA_ARGS__)"},
                        {"do", "SHADEPORT_DO"},
                        {"break", "SHADEPORT_BREAK"}});
  }
  return unit;
}

// Threadgroup variables are the only uninitialised statics that a function can have.
bool isSharedVariable(std::string_view section, std::string_view symbol) {
  return section == ".bss" && symbol.starts_with("_ZZ");
}

/// Our vectors are classes, and clang refuses `c ? a : b` on classes in different address spaces. Copying both
/// operands takes the spaces away.
std::optional<std::string> copyConditionalOperands(const std::string& code, std::string_view errors) {
  if (errors.find("incompatible operand types") == std::string_view::npos) return std::nullopt;
  const Outline outline(code);
  std::string result;
  const char* copied = code.data();
  size_t unmatched = 0;
  for (const Token& token : outline.tokens()) {
    const char* next = token.text.data() + 1;
    const bool isElse = token == ":" && unmatched > 0 && *next != ':' && next[-2] != ':';
    if (token != "?" && !isElse) continue;
    unmatched += isElse ? -1 : 1;
    result.append(copied, next).append(" ::__sim::Copy() =");
    copied = next;
  }
  return result.append(copied, code.data() + code.size());
}

}  // namespace

Tokens before(Tokens tokens, std::string_view text) {
  return {tokens.begin(), std::find(tokens.begin(), tokens.end(), text)};
}

const Dialect& metalDialect() {
  static const Dialect dialect{
      .name = "msl",
      .prelude = "metal_stdlib",
      .libraryNamespace = "metal",
      .inputLanguage = "clcpp",
      .flags = {"-cl-std=clc++2021", "-cl-no-stdinc", "-fdeclspec", "-Xclang", "-cl-ext=-cl_khr_fp64,-__opencl_c_fp64",
#ifdef __x86_64__
                "-mf16c",  // Otherwise `half` needs the compiler's run-time library.
#endif
                "-finstrument-functions", "-Wno-unknown-attributes", "-Werror=pre-c++17-compat"},
      .waveWidths = {4, 8, 16, 32, 64},
      .sharedMemoryLimit = size_t{32} << 10,
      .prepare = prepare,
      .isSharedVariable = isSharedVariable,
      .rephrase = copyConditionalOperands,
  };
  return dialect;
}

}  // namespace shadeport::run::sim
