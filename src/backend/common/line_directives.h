#pragma once

#include <string>

#include "support/source_files.h"

namespace shadeport::backend {

/// Follows the line that the target's compiler believes itself on, so that a directive is written only to correct it.
class LineDirectives {
 public:
  explicit LineDirectives(const SourceFiles& files) : files_(files) {}

  /// The `#line` line that must precede text from `location`; empty if none is needed.
  std::string before(Location location);
  void advance(uint32_t lines) { next_.line += next_.line == 0 ? 0 : lines; }

 private:
  const SourceFiles& files_;
  Location next_;
};

}  // namespace shadeport::backend
