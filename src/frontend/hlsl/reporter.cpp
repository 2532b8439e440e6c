#include "frontend/hlsl/reporter.h"

#include <fmt/core.h>

namespace shadeport::hlsl {
namespace {

/// Of a longer chain of macros, this many are shown from each end.
constexpr size_t kMacrosAtEachEnd = 3;
constexpr size_t kMostIncludes = 8;

}  // namespace

void Reporter::error(Position position, std::string message) {
  dropsNotes_ = !isNew(position, message);
  if (dropsNotes_) return;
  if (errorCount() >= kMostErrors) throw CompileError(position.location, "too many errors; stopping here");
  diagnostics_.error(position.location, std::move(message));
  explain(position.origin);
}

void Reporter::warning(Position position, std::string message) {
  dropsNotes_ = warningCount_ > kMostWarnings || !isNew(position, message);
  if (dropsNotes_) return;
  if (++warningCount_ > kMostWarnings) {
    diagnostics_.warning(position.location, "too many warnings; the rest are not shown");
    dropsNotes_ = true;
    return;
  }
  diagnostics_.warning(position.location, std::move(message));
  explain(position.origin);
}

void Reporter::note(Position position, std::string message) {
  if (!dropsNotes_) diagnostics_.note(position.location, std::move(message));
}

uint32_t Reporter::includedAt(Position directive) { return expandedFrom({}, directive.location, directive.origin); }

uint32_t Reporter::expandedFrom(std::string_view macro, Location spelling, uint32_t parent) {
  origins_.push_back({macro, spelling, parent});
  return static_cast<uint32_t>(origins_.size() - 1);
}

bool Reporter::isNew(Position position, const std::string& message) {
  const Location at = position.location;
  return given_.insert(fmt::format("{}:{}:{}:{}", at.file, at.line, at.column, message)).second;
}

void Reporter::explain(uint32_t origin) {
  std::vector<const Origin*> macros;
  std::vector<const Origin*> includes;
  for (; origin != 0; origin = origins_[origin].parent) {
    const Origin& step = origins_[origin];
    if (step.macro.empty()) {
      includes.push_back(&step);
    } else if (step.location.line != 0) {  // A macro from the options is written nowhere.
      macros.push_back(&step);
    }
  }
  for (size_t i = macros.size(); i-- > 0;) {
    if (i >= kMacrosAtEachEnd && i + kMacrosAtEachEnd < macros.size()) continue;
    diagnostics_.note(macros[i]->location, fmt::format("expanded from macro '{}'", macros[i]->macro));
  }
  for (size_t i = 0; i < includes.size() && i < kMostIncludes; ++i) {
    diagnostics_.note(includes[i]->location, "in the file included here");
  }
}

}  // namespace shadeport::hlsl
