#pragma once

#include <set>

#include "ir/module.h"
#include "spirv/writer/declarations.h"

namespace shadeport::spirv::writer {

/// What the functions of one entry point use.
struct Usage {
  Usage(const ir::Module& module, const ir::EntryPoint& entry);

  std::set<const ir::Inst*> globals;
  std::set<ir::Builtin> builtins;
  bool waveOperations = false;
  const ir::Inst* firstDerivative = nullptr;
};

/// Writes OpEntryPoint and the execution modes, once the functions have been written.
void declareEntryPoint(const ir::Module& module, const ir::EntryPoint& entry, Id function, Binary& binary,
                       Declarations& declarations);

}  // namespace shadeport::spirv::writer
