#pragma once

#include "frontend/glsl/tokens.h"

namespace shadeport::frontend {

/// Of a constant array that holds one array of matrices, glslang fills in only the first matrix, and nothing else can
/// make a constant of that type. Throws CompileError if the shader may construct one.
void refuseLoneMatrixArrays(const Outline& code);

}  // namespace shadeport::frontend
