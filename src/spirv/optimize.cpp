#include <string>
#include <utility>
#include <vector>

#include "spirv/bool_nulls.h"
#include "spirv/edit.h"
#include "spirv/expansion.h"
#include "spirv/logical_copies.h"
#include "spirv/optimizer_bridge.h"
#include "spirv/tool_calls.h"
#include "spirv/tools.h"

namespace shadeport::spirv {
namespace {

using Passes = std::vector<std::string>;

Passes passesThatKeepControlFlow() {
  return {"--private-to-local",
          "--scalar-replacement=100",
          "--convert-local-access-chains",
          "--ssa-rewrite",
          "--ccp",
          "--simplify-instructions",
          "--combine-access-chains",
          "--vector-dce",
          "--eliminate-dead-inserts"};
}

bool runPasses(WordSpan words, Passes passes, Words& optimized, FirstError& error) {
  return shadeport_run_optimizer({words, environmentOf(words), std::move(passes), error.consumer()}, optimized);
}

/// A loop's count may become constant only in the passes that -O runs before it unrolls.
bool wouldGrowTooMuch(WordSpan words) {
  const Growth growth = estimateGrowth(words);
  if (growth != Growth::Unknown) return growth == Growth::TooMuch;
  const Passes beforeUnrolling = {"--eliminate-dead-branches",
                                  "--merge-return",
                                  "--inline-entry-points-exhaustive",
                                  "--eliminate-dead-functions",
                                  "--eliminate-dead-code-aggressive",
                                  "--private-to-local",
                                  "--scalar-replacement=0",
                                  "--convert-local-access-chains",
                                  "--eliminate-local-single-block",
                                  "--eliminate-local-single-store",
                                  "--ssa-rewrite",
                                  "--ccp"};
  Words propagated;
  FirstError ignored;
  return runPasses(words, beforeUnrolling, propagated, ignored) && estimateGrowth(propagated) == Growth::TooMuch;
}

bool hasWaveOperation(WordSpan words) {
  bool found = false;
  forEachInstruction(words, [&](spv::Op op, WordSpan) { found = found || isWaveOperation(op); });
  return found;
}

}  // namespace

Words optimize(WordSpan words, Diagnostics& diagnostics) {
  FirstError error;
  Words optimized;
  const Words mended = spellOutBoolNulls(splitLogicalCopies(words));
  // Left to itself, the optimiser moves blocks between constructs, and so changes the lanes that meet in them.
  const bool keepsControlFlow = hasWaveOperation(words) || wouldGrowTooMuch(mended);
  if (runPasses(mended, keepsControlFlow ? passesThatKeepControlFlow() : Passes{"-O"}, optimized, error) &&
      isValid(optimized, true, error))
    return optimized;
  diagnostics.warning({}, "-O is ignored, as SPIRV-Tools' optimiser failed on this shader: " + error.message);
  return {words.begin(), words.end()};
}

}  // namespace shadeport::spirv
