#pragma once

#include <string>

#include "ir/module.h"
#include "passes/pass_runner.h"
#include "shadeport/options.h"
#include "shadeport/reflection.h"

namespace shadeport::backend {

/// One entry point on its way to one target.
struct Job {
  ir::Module& module;
  const Options& options;
  passes::PassRunner& passes;
  /// Comes with the resources. The back end adds their slots, the parameters and the function's name.
  Reflection& reflection;
  const SourceFiles& files;
  bool isTidy = false;  ///< The driver has tidied the module, once for all targets.
  const DeclaredTexels* texels = nullptr;
};

/// The macro that sets a specialisation constant in text output.
inline std::string specConstantMacro(uint32_t id) { return "SPEC_CONSTANT_" + std::to_string(id); }

// Each refuses what its target cannot express by throwing CompileError, rewrites the module, and prints it.
std::string translateToHlsl(const Job& job);
std::string translateToMsl(const Job& job);
std::string translateToCuda(const Job& job);

}  // namespace shadeport::backend
