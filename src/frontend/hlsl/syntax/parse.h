#pragma once

#include <memory>
#include <span>

#include "frontend/hlsl/reporter.h"
#include "frontend/hlsl/syntax/ast.h"

namespace shadeport::hlsl {

/// Reports each syntax error and goes on with the next statement or declaration. The tree views the tokens' text.
std::unique_ptr<ast::Unit> parse(std::span<const Token> tokens, Reporter& reporter);

}  // namespace shadeport::hlsl
