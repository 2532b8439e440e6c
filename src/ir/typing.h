#pragma once

#include "ir/module.h"

namespace shadeport::ir {

/// The type that an operation gives for these operands. Null where the instruction must state it: constants, Var,
/// Call, Choose, Construct, Convert, Bitcast, raw loads and addresses, PointerAt, integer dot products and image
/// operations.
const Type* resultType(Types& types, Op op, const Operands& operands, std::span<const uint32_t> literals);

const Type* builtinType(Types& types, Builtin builtin);

}  // namespace shadeport::ir
