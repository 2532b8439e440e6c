#pragma once

#include <optional>
#include <vector>

#include "frontend/hlsl/sema/program.h"
#include "shadeport/options.h"

namespace shadeport::hlsl {

/// Fills `program`. Each faulty statement or declaration gives one error, and checking goes on with the next.
void check(const ast::Unit& unit, const HlslOptions& options, Evaluator& evaluator, Reporter& reporter,
           Program& program);

/// The entry points that the options ask for. Reports what is wrong with them or with the code that they reach.
std::vector<EntryPoint> selectEntryPoints(const Program& program, const Options& options, std::optional<Stage> stage,
                                          Reporter& reporter);

}  // namespace shadeport::hlsl
