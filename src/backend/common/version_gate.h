#pragma once

#include <string>
#include <string_view>

#include "backend/backend.h"

// Holds an output to the version that the options choose. With none chosen, it may need any, and reflection tells
// the highest that it did.
namespace shadeport::backend {

/// True if the user chose this version or a later one. Ask before a nicer spelling that the shader can do without.
bool hasVersion(const Job& job, TargetVersion version);

/// True unless the user chose an earlier version.
bool mayRequireVersion(const Job& job, TargetVersion version);

/// Notes that the output needs this version, or throws CompileError if an earlier one was chosen. `construct` starts
/// the message: "a 16-bit type".
void requireVersion(const Job& job, TargetVersion version, Location location, std::string_view construct);

/// Such as "Shader Model 6.2", "Metal 3.1" or "sm_75".
std::string versionName(Target target, TargetVersion version);

}  // namespace shadeport::backend
