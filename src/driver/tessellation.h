#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>

#include "backend/backend.h"
#include "passes/tess/records.h"
#include "spirv/binary.h"
#include "support/diagnostics.h"

namespace shadeport::driver {

/// A control or evaluation stage, with all that its partner and the options add to it.
class TessellationStage {
 public:
  /// Loads the partner, and throws CompileError if the two do not match. All the arguments must outlive this.
  TessellationStage(const spirv::Binary& plain, const spirv::EntryPointDeclaration& entry,
                    const std::map<spirv::Id, Location>& interface, const Options& options, SourceFiles& files,
                    Diagnostics& diagnostics);
  ~TessellationStage();

  void describe(Reflection& reflection) const;

  /// True if the optimiser could change what the stage gives its partner, which may be translated without it.
  bool needsPlainModule(Target target) const;

  std::string translate(Target target, const backend::Job& job);

 private:
  struct Partner;
  struct Reading;

  void loadPartner(Stage stage);
  const Reading* control() const;
  tess::Linkage linkageForHlsl(const backend::Job& job, std::unique_ptr<ir::Module>& holder) const;
  void warnOfLimits(Target target);

  const Options& options_;
  SourceFiles& files_;
  Diagnostics& diagnostics_;
  std::unique_ptr<Partner> partner_;
  std::unique_ptr<Reading> own_;
  std::unique_ptr<Reading> other_;
  std::optional<tess::Linkage> linkage_;  ///< Absent if the stage holds what no text target takes.
  std::optional<CompileError> refusal_;   ///< Why it is absent.
  std::optional<TessellationInfo> info_;
  bool hasWarned_ = false;
};

}  // namespace shadeport::driver
