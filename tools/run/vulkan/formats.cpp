#include "run/vulkan/formats.h"

#include <fmt/format.h>

#include <algorithm>

#include "run/vulkan/stop.h"

namespace shadeport::run::vulkan {
namespace {

// One, two and four channels of one kind.
#define FAMILY(bits, suffix, kind)                                                         \
  Format{"r" #bits suffix, VK_FORMAT_R##bits##_##kind, (bits) / 8},                        \
      Format{"rg" #bits suffix, VK_FORMAT_R##bits##G##bits##_##kind, (bits) / 4}, Format { \
    "rgba" #bits suffix, VK_FORMAT_R##bits##G##bits##B##bits##A##bits##_##kind, (bits) / 2 \
  }

constexpr Format kFormats[] = {
    FAMILY(32, "f", SFLOAT),
    FAMILY(32, "i", SINT),
    FAMILY(32, "ui", UINT),
    FAMILY(16, "f", SFLOAT),
    FAMILY(16, "i", SINT),
    FAMILY(16, "ui", UINT),
    FAMILY(16, "", UNORM),
    FAMILY(16, "_snorm", SNORM),
    FAMILY(8, "i", SINT),
    FAMILY(8, "ui", UINT),
    FAMILY(8, "", UNORM),
    FAMILY(8, "_snorm", SNORM),
    {"rgb32f", VK_FORMAT_R32G32B32_SFLOAT, 12},
    {"rgb32i", VK_FORMAT_R32G32B32_SINT, 12},
    {"rgb32ui", VK_FORMAT_R32G32B32_UINT, 12},
    {"r64i", VK_FORMAT_R64_SINT, 8},
    {"r64ui", VK_FORMAT_R64_UINT, 8},
    {"r11f_g11f_b10f", VK_FORMAT_B10G11R11_UFLOAT_PACK32, 4},
    {"rgb10_a2", VK_FORMAT_A2B10G10R10_UNORM_PACK32, 4},
    {"rgb10_a2ui", VK_FORMAT_A2B10G10R10_UINT_PACK32, 4},
    {"srgb8_alpha8", VK_FORMAT_R8G8B8A8_SRGB, 4},
    {"depth16", VK_FORMAT_D16_UNORM, 2},
    {"depth32f", VK_FORMAT_D32_SFLOAT, 4},
};

}  // namespace

const Format& findFormat(std::string_view name) {
  const Format* found = std::ranges::find(kFormats, name, &Format::name);
  if (found != std::end(kFormats)) return *found;
  throw Stop(Status::Failed, fmt::format("'{}' is not an image format; use GLSL's names, such as rgba8 or r32f", name));
}

}  // namespace shadeport::run::vulkan
