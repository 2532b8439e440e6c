#pragma once

#include <cstdint>

#include "ir/module.h"

namespace shadeport::ir {

/// A scalar, vector or matrix with `value`, converted to its scalar type, in every component.
Inst* floatConstant(Module& module, const Type* type, double value);
Inst* integerConstant(Module& module, const Type* type, int64_t value);

/// The value of a scalar constant.
double floatValue(const Inst* constant);
int64_t signedValue(const Inst* constant);

/// A child of a composite constant, all-zero ones included.
Inst* constantChild(Module& module, const Inst* constant, uint32_t index);

bool isZeroConstant(const Inst* value);
/// The scalar in every component of a constant scalar or vector; null for any other value.
Inst* splatConstant(Module& module, Inst* value);

/// The constant that `op` gives for these operands. Null if one is no constant, if the result is undefined, or if
/// the operation is not one that every target computes exactly.
Inst* fold(Module& module, Op op, const Type* type, const Operands& operands, std::span<const uint32_t> literals = {});

}  // namespace shadeport::ir
