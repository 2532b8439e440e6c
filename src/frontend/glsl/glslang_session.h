#pragma once

#include "frontend/frontend.h"

namespace shadeport::frontend {

Module compileWithGlslang(const Input& input, Language language);

}  // namespace shadeport::frontend
