#pragma once

#include <string>
#include <vector>

#include "shadeport/shadeport.h"

// Source text for the program that loads the shaders. A name that is no identifier is made into one.
namespace shadeport {

struct EmbeddedOutput {
  std::string name;
  Output output;
};

/// A C header with an array `NAME` for each output, and its bytes in `NAME_size`. SPIR-V is an array of `uint32_t`.
/// Text is an array of `char` with a zero after it, which the size leaves out.
SHADEPORT_API std::string toCArrays(const std::vector<EmbeddedOutput>& outputs);

struct HostShader {
  std::string name;                     ///< Its namespace, which may have several parts, as in "game::blur".
  std::vector<Reflection> reflections;  ///< Of any of one source's entry points and targets.
};

/// A C++17 header with each buffer's struct, the group size, the slots, and a launcher for each CUDA kernel.
SHADEPORT_API std::string toHostHeader(const std::vector<HostShader>& shaders);

}  // namespace shadeport
