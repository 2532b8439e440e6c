#pragma once

#include <cstdint>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "frontend/hlsl/token.h"
#include "support/diagnostics.h"

namespace shadeport::hlsl {

/// Reports at a Position, with a note for each macro and include that led there. A message that was already given
/// at the same place is dropped with its notes.
class Reporter {
 public:
  static constexpr uint32_t kMostErrors = 20;
  static constexpr uint32_t kMostWarnings = 100;

  explicit Reporter(Diagnostics& diagnostics) : diagnostics_(diagnostics) {}

  /// Throws CompileError in place of any error after the first `kMostErrors`.
  void error(Position position, std::string message);
  void warning(Position position, std::string message);
  /// Explains the error or warning before it.
  void note(Position position, std::string message);
  uint32_t errorCount() const { return diagnostics_.errorCount(); }

  /// The origin of the tokens of a file that is included at `directive`.
  uint32_t includedAt(Position directive);
  /// The origin of a token that is written at `spelling` in a macro, whose use has the origin `parent`.
  uint32_t expandedFrom(std::string_view macro, Location spelling, uint32_t parent);

 private:
  struct Origin {
    std::string_view macro;  ///< Empty for an include.
    Location location;
    uint32_t parent = 0;
  };

  bool isNew(Position position, const std::string& message);
  void explain(uint32_t origin);

  Diagnostics& diagnostics_;
  std::vector<Origin> origins_ = {{}};
  std::set<std::string> given_;
  uint32_t warningCount_ = 0;
  bool dropsNotes_ = false;
};

}  // namespace shadeport::hlsl
