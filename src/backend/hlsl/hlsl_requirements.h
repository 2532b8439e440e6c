#pragma once

#include <string>

#include "backend/backend.h"

// What Direct3D lacks, and what it has only in some versions or on some devices.
namespace shadeport::backend {

inline constexpr TargetVersion kNative16BitTypes = {6, 2};
inline constexpr TargetVersion kPackedDotProducts = {6, 4};

/// Throws CompileError for what no pass can bring to HLSL.
void refuseForHlsl(const Job& job);

/// Puts in reflection the Shader Model, the compiler flags and the device features that the finished module needs.
/// Throws CompileError if the options chose an earlier Shader Model, or if a resource is past Direct3D's limits.
void requireForHlsl(const Job& job);

/// A comment with DXC's arguments, for the output's first line.
std::string compilerComment(const Job& job);

}  // namespace shadeport::backend
