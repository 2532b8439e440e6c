#include <cstdio>

#include "shaders/fade.hlsl.hpp"
#include "shaders/scale.comp.h"
#include "shaders/scale.comp.hpp"

int main() {
  const shaders_scale_comp::Settings settings = {2.0F, 1000};
  const unsigned size = shaders_scale_comp::kGroupSize.x;
  std::printf("scale: %zu bytes of SPIR-V, %u groups of %u\n", shaders_scale_comp_spv_size,
              (settings.count + size - 1) / size, size);
  std::printf("fade: %zu bytes of constants in Metal's buffer %u\n", sizeof(shaders_fade_hlsl::Fade),
              shaders_fade_hlsl::msl::Fade.index);
}
