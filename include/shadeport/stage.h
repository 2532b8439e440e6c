#pragma once

namespace shadeport {

enum class Stage { Compute, TessControl, TessEvaluation };

}  // namespace shadeport
