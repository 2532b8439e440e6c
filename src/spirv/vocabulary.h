#pragma once

#include <array>
#include <spirv/unified1/spirv.hpp11>
#include <string_view>

// What SPIR-V calls the IR's enumerations.
namespace shadeport::spirv {

/// GLSL's spellings, by spv::ImageFormat.
inline constexpr std::array<std::string_view, 42> kImageFormats = {"",          "rgba32f",      "rgba16f",
                                                                   "r32f",      "rgba8",        "rgba8_snorm",
                                                                   "rg32f",     "rg16f",        "r11f_g11f_b10f",
                                                                   "r16f",      "rgba16",       "rgb10_a2",
                                                                   "rg16",      "rg8",          "r16",
                                                                   "r8",        "rgba16_snorm", "rg16_snorm",
                                                                   "rg8_snorm", "r16_snorm",    "r8_snorm",
                                                                   "rgba32i",   "rgba16i",      "rgba8i",
                                                                   "r32i",      "rg32i",        "rg16i",
                                                                   "rg8i",      "r16i",         "r8i",
                                                                   "rgba32ui",  "rgba16ui",     "rgba8ui",
                                                                   "r32ui",     "rgb10_a2ui",   "rg32ui",
                                                                   "rg16ui",    "rg8ui",        "r16ui",
                                                                   "r8ui",      "r64ui",        "r64i"};

/// By ir::Builtin.
inline constexpr std::array kBuiltIns = {spv::BuiltIn::GlobalInvocationId,
                                         spv::BuiltIn::LocalInvocationId,
                                         spv::BuiltIn::WorkgroupId,
                                         spv::BuiltIn::NumWorkgroups,
                                         spv::BuiltIn::LocalInvocationIndex,
                                         spv::BuiltIn::SubgroupLocalInvocationId,
                                         spv::BuiltIn::SubgroupSize,
                                         spv::BuiltIn::SubgroupId,
                                         spv::BuiltIn::NumSubgroups,
                                         spv::BuiltIn::SubgroupEqMask,
                                         spv::BuiltIn::SubgroupGeMask,
                                         spv::BuiltIn::SubgroupGtMask,
                                         spv::BuiltIn::SubgroupLeMask,
                                         spv::BuiltIn::SubgroupLtMask,
                                         spv::BuiltIn::InvocationId,
                                         spv::BuiltIn::PrimitiveId,
                                         spv::BuiltIn::PatchVertices,
                                         spv::BuiltIn::ViewIndex,
                                         spv::BuiltIn::TessCoord,
                                         spv::BuiltIn::TessLevelOuter,
                                         spv::BuiltIn::TessLevelInner,
                                         spv::BuiltIn::Position,
                                         spv::BuiltIn::PointSize,
                                         spv::BuiltIn::ClipDistance,
                                         spv::BuiltIn::CullDistance,
                                         spv::BuiltIn::Layer,
                                         spv::BuiltIn::ViewportIndex};

/// By ir::ImageDimension.
inline constexpr std::array kDimensions = {spv::Dim::Dim1D, spv::Dim::Dim2D, spv::Dim::Dim3D, spv::Dim::Cube,
                                           spv::Dim::Buffer};

// By ir::TessDomain, ir::TessSpacing and ir::TessWinding.
inline constexpr std::array kDomainModes = {spv::ExecutionMode::Triangles, spv::ExecutionMode::Quads,
                                            spv::ExecutionMode::Isolines};
inline constexpr std::array kSpacingModes = {spv::ExecutionMode::SpacingEqual,
                                             spv::ExecutionMode::SpacingFractionalEven,
                                             spv::ExecutionMode::SpacingFractionalOdd};
inline constexpr std::array kWindingModes = {spv::ExecutionMode::VertexOrderCw, spv::ExecutionMode::VertexOrderCcw};

}  // namespace shadeport::spirv
