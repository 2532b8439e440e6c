#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "ir/module.h"

// The text form, for dumps and tests. docs/architecture.md shows its syntax.
namespace shadeport::ir {

std::string toText(const Module& module);

/// Reads what `toText` writes. Throws CompileError.
std::unique_ptr<Module> parseText(std::string_view text);

}  // namespace shadeport::ir
