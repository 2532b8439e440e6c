#pragma once

#include <cstdint>

#include "run/runner.h"

namespace shadeport::test {

enum class Numbers { Words, AllButDoubles, All };

/// A shader that moves values of random nested types between buffers of random layouts, with its buffers filled.
/// It reads binding 1 or the push constants, writes parts of binding 2, and lists single components in binding 3.
run::Job randomLayoutJob(Language language, uint32_t seed, Numbers numbers);

}  // namespace shadeport::test
