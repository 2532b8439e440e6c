#pragma once

#include <vector>

#include "backend/backend.h"

// What the host passes, and where.
namespace shadeport::backend {

/// A parameter, and what stands for it in the module.
struct Argument {
  Parameter parameter;
  /// A Global; or for a buffer's size or a count, a Parameter of the entry point.
  const ir::Inst* value = nullptr;
};

/// The resources by set and binding, the push constants, then the globals that passes added, by kind.
std::vector<ir::Inst*> globalsInOrder(const ir::Module& module);

/// One argument for each of those and then for each buffer size, after `passDown`. They have no slots yet.
std::vector<Argument> listArguments(const Job& job);

/// Applies the user's shifts and maps to arguments in the back end's own slots, and throws CompileError if two then
/// overlap. Lists them in reflection, and gives each resource the slot of the first argument at its binding.
void placeArguments(const Job& job, std::vector<Argument>& arguments);

}  // namespace shadeport::backend
