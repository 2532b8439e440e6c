#pragma once

#include <array>
#include <spirv/unified1/spirv.hpp>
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
inline constexpr std::array kBuiltIns = {spv::BuiltInGlobalInvocationId,
                                         spv::BuiltInLocalInvocationId,
                                         spv::BuiltInWorkgroupId,
                                         spv::BuiltInNumWorkgroups,
                                         spv::BuiltInLocalInvocationIndex,
                                         spv::BuiltInSubgroupLocalInvocationId,
                                         spv::BuiltInSubgroupSize,
                                         spv::BuiltInSubgroupId,
                                         spv::BuiltInNumSubgroups,
                                         spv::BuiltInSubgroupEqMask,
                                         spv::BuiltInSubgroupGeMask,
                                         spv::BuiltInSubgroupGtMask,
                                         spv::BuiltInSubgroupLeMask,
                                         spv::BuiltInSubgroupLtMask,
                                         spv::BuiltInInvocationId,
                                         spv::BuiltInPrimitiveId,
                                         spv::BuiltInPatchVertices,
                                         spv::BuiltInViewIndex,
                                         spv::BuiltInTessCoord,
                                         spv::BuiltInTessLevelOuter,
                                         spv::BuiltInTessLevelInner,
                                         spv::BuiltInPosition,
                                         spv::BuiltInPointSize,
                                         spv::BuiltInClipDistance,
                                         spv::BuiltInCullDistance,
                                         spv::BuiltInLayer,
                                         spv::BuiltInViewportIndex};

/// By ir::ImageDimension.
inline constexpr std::array kDimensions = {spv::Dim1D, spv::Dim2D, spv::Dim3D, spv::DimCube, spv::DimBuffer};

// By ir::TessDomain, ir::TessSpacing and ir::TessWinding.
inline constexpr std::array kDomainModes = {spv::ExecutionModeTriangles, spv::ExecutionModeQuads,
                                            spv::ExecutionModeIsolines};
inline constexpr std::array kSpacingModes = {spv::ExecutionModeSpacingEqual, spv::ExecutionModeSpacingFractionalEven,
                                             spv::ExecutionModeSpacingFractionalOdd};
inline constexpr std::array kWindingModes = {spv::ExecutionModeVertexOrderCw, spv::ExecutionModeVertexOrderCcw};

}  // namespace shadeport::spirv
