#pragma once

#include "ir/module.h"

namespace shadeport::passes {

/// Makes each combined image sampler, or array of them, an image. One that is sampled also gets a sampler at the same
/// binding, named with `_sampler`. Afterwards only CombineSampler gives a sampled image, and there is no ImageOf.
/// No function may take or return a handle.
void splitSampledImages(ir::Module& module);

/// A pointer to a handle or to arrays of them, or any such pointee, with another handle in it.
const ir::Type* withHandle(ir::Types& types, const ir::Type* shape, const ir::Type* handle);

}  // namespace shadeport::passes
