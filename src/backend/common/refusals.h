#pragma once

#include <functional>
#include <string>

#include "backend/common/stages.h"

namespace shadeport::backend {

/// "CONSTRUCT is not supported in TARGET output", with ": REASON" if there is one.
[[noreturn]] void refuse(const Job& job, Location location, std::string_view construct, std::string_view reason = "");

/// Visits each type that the module uses, and each inside those, once, with the first line that uses it.
void forEachType(const ir::Module& module, const std::function<void(const ir::Type*, Location)>& visit);

/// Throws CompileError if the workgroup or its shared memory is past a limit.
void checkLimits(const ir::Module& module, const TargetLimits& limits);

/// Throws CompileError if the shader asks for wave sizes that leave out the target's.
void checkWaveSize(const std::vector<int64_t>& requested, const TargetLimits& limits, Location location);

}  // namespace shadeport::backend
