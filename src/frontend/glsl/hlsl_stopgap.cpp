#include "frontend/glsl/glslang_session.h"

namespace shadeport::frontend {

Module compileHlsl(const Input& input) { return compileWithGlslang(input, Language::Hlsl); }

}  // namespace shadeport::frontend
