#pragma once

#include <array>
#include <string_view>

// Words of the text form that its printer and its parser share.
namespace shadeport::ir::words {

/// By bit of Flags.
inline constexpr std::array<std::string_view, 11> kFlags = {"precise",  "non_uniform",  "unroll", "dont_unroll",
                                                            "flatten",  "dont_flatten", "masked", "inline",
                                                            "compound", "header",       "hint"};
inline constexpr std::array<std::string_view, 3> kStages = {"compute", "tess_control", "tess_evaluation"};
inline constexpr std::array<std::string_view, 3> kDomains = {"triangles", "quads", "isolines"};
inline constexpr std::array<std::string_view, 3> kSpacings = {"equal", "fractional_even", "fractional_odd"};
inline constexpr std::array<std::string_view, 2> kWindings = {"cw", "ccw"};
inline constexpr std::array<std::string_view, 5> kDimensions = {"1d", "2d", "3d", "cube", "buffer"};

}  // namespace shadeport::ir::words
