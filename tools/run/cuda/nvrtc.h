#pragma once

#include <string>

#include "run/runner.h"

namespace shadeport::run {

struct NvrtcResult {
  Status status = Status::Failed;  ///< Ran when the text compiled, even with warnings; Unavailable without NVRTC.
  std::string log;                 ///< Errors and warnings; empty when there is none.
  std::string binary;              ///< A cubin.
};

/// Compiles CUDA text for `sm_<architecture>`, which needs no GPU. Safe to call from many threads.
NvrtcResult compileWithNvrtc(const std::string& code, int architecture = 75, bool flushDenormals = false);

}  // namespace shadeport::run
