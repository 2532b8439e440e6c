#include "backend/backend.h"
#include "support/diagnostics.h"

namespace shadeport::backend {

std::string translateToHlsl(const Job&) { throw CompileError({}, "HLSL output is not supported"); }
std::string translateToMsl(const Job&) { throw CompileError({}, "MSL output is not supported"); }
std::string translateToCuda(const Job&) { throw CompileError({}, "CUDA output is not supported"); }

}  // namespace shadeport::backend
