#include <fmt/format.h>

#include <algorithm>

#include "spirv/writer/emitter.h"
#include "support/diagnostics.h"

namespace shadeport::spirv::writer {
namespace {

using namespace ir;

constexpr ByScalar<Op, spv::Op> kInstructions[] = {
    {Op::Add, spv::Op::OpFAdd, spv::Op::OpIAdd, spv::Op::OpIAdd},
    {Op::Sub, spv::Op::OpFSub, spv::Op::OpISub, spv::Op::OpISub},
    {Op::Mul, spv::Op::OpFMul, spv::Op::OpIMul, spv::Op::OpIMul},
    {Op::Div, spv::Op::OpFDiv, spv::Op::OpSDiv, spv::Op::OpUDiv},
    {Op::Rem, spv::Op::OpFRem, spv::Op::OpSRem, spv::Op::OpUMod},
    {Op::Mod, spv::Op::OpFMod, spv::Op::OpSMod, spv::Op::OpUMod},
    {Op::Neg, spv::Op::OpFNegate, spv::Op::OpSNegate, spv::Op::OpSNegate},
    {Op::And, spv::Op::OpNop, spv::Op::OpBitwiseAnd, spv::Op::OpBitwiseAnd, spv::Op::OpLogicalAnd},
    {Op::Or, spv::Op::OpNop, spv::Op::OpBitwiseOr, spv::Op::OpBitwiseOr, spv::Op::OpLogicalOr},
    {Op::Xor, spv::Op::OpNop, spv::Op::OpBitwiseXor, spv::Op::OpBitwiseXor, spv::Op::OpLogicalNotEqual},
    {Op::Not, spv::Op::OpNop, spv::Op::OpNot, spv::Op::OpNot, spv::Op::OpLogicalNot},
    {Op::Shl, spv::Op::OpNop, spv::Op::OpShiftLeftLogical, spv::Op::OpShiftLeftLogical},
    {Op::Shr, spv::Op::OpNop, spv::Op::OpShiftRightArithmetic, spv::Op::OpShiftRightLogical},
    {Op::Eq, spv::Op::OpFOrdEqual, spv::Op::OpIEqual, spv::Op::OpIEqual, spv::Op::OpLogicalEqual},
    {Op::Ne, spv::Op::OpFUnordNotEqual, spv::Op::OpINotEqual, spv::Op::OpINotEqual, spv::Op::OpLogicalNotEqual},
    {Op::Lt, spv::Op::OpFOrdLessThan, spv::Op::OpSLessThan, spv::Op::OpULessThan},
    {Op::Le, spv::Op::OpFOrdLessThanEqual, spv::Op::OpSLessThanEqual, spv::Op::OpULessThanEqual},
    {Op::Gt, spv::Op::OpFOrdGreaterThan, spv::Op::OpSGreaterThan, spv::Op::OpUGreaterThan},
    {Op::Ge, spv::Op::OpFOrdGreaterThanEqual, spv::Op::OpSGreaterThanEqual, spv::Op::OpUGreaterThanEqual},
    {Op::IsNan, spv::Op::OpIsNan},
    {Op::IsInf, spv::Op::OpIsInf},
    {Op::Any, spv::Op::OpNop, spv::Op::OpNop, spv::Op::OpNop, spv::Op::OpAny},
    {Op::All, spv::Op::OpNop, spv::Op::OpNop, spv::Op::OpNop, spv::Op::OpAll},
    {Op::BitCount, spv::Op::OpNop, spv::Op::OpBitCount, spv::Op::OpBitCount},
    {Op::BitReverse, spv::Op::OpNop, spv::Op::OpBitReverse, spv::Op::OpBitReverse},
    {Op::BitFieldExtract, spv::Op::OpNop, spv::Op::OpBitFieldSExtract, spv::Op::OpBitFieldUExtract},
    {Op::BitFieldInsert, spv::Op::OpNop, spv::Op::OpBitFieldInsert, spv::Op::OpBitFieldInsert},
    {Op::QuantizeToHalf, spv::Op::OpQuantizeToF16},
    {Op::Dot, spv::Op::OpDot},
    {Op::MatrixScale, spv::Op::OpMatrixTimesScalar},
    {Op::OuterProduct, spv::Op::OpOuterProduct},
    {Op::Transpose, spv::Op::OpTranspose},
};

constexpr ByScalar<Op, GLSLstd450> kFunctions[] = {
    {Op::FindLsb, GLSLstd450Bad, GLSLstd450FindILsb, GLSLstd450FindILsb},
    {Op::FindMsb, GLSLstd450Bad, GLSLstd450FindSMsb, GLSLstd450FindUMsb},
    {Op::Abs, GLSLstd450FAbs, GLSLstd450SAbs},
    {Op::Sign, GLSLstd450FSign, GLSLstd450SSign},
    {Op::Min, GLSLstd450NMin, GLSLstd450SMin, GLSLstd450UMin},
    {Op::Max, GLSLstd450NMax, GLSLstd450SMax, GLSLstd450UMax},
    {Op::Clamp, GLSLstd450NClamp, GLSLstd450SClamp, GLSLstd450UClamp},
    {Op::Mix, GLSLstd450FMix},
    {Op::Inverse, GLSLstd450MatrixInverse},
    {Op::Floor, GLSLstd450Floor},
    {Op::Ceil, GLSLstd450Ceil},
    {Op::Trunc, GLSLstd450Trunc},
    {Op::RoundEven, GLSLstd450RoundEven},
    {Op::Fract, GLSLstd450Fract},
    {Op::Radians, GLSLstd450Radians},
    {Op::Degrees, GLSLstd450Degrees},
    {Op::Sin, GLSLstd450Sin},
    {Op::Cos, GLSLstd450Cos},
    {Op::Tan, GLSLstd450Tan},
    {Op::Asin, GLSLstd450Asin},
    {Op::Acos, GLSLstd450Acos},
    {Op::Atan, GLSLstd450Atan},
    {Op::Atan2, GLSLstd450Atan2},
    {Op::Sinh, GLSLstd450Sinh},
    {Op::Cosh, GLSLstd450Cosh},
    {Op::Tanh, GLSLstd450Tanh},
    {Op::Asinh, GLSLstd450Asinh},
    {Op::Acosh, GLSLstd450Acosh},
    {Op::Atanh, GLSLstd450Atanh},
    {Op::Pow, GLSLstd450Pow},
    {Op::Exp, GLSLstd450Exp},
    {Op::Exp2, GLSLstd450Exp2},
    {Op::Log, GLSLstd450Log},
    {Op::Log2, GLSLstd450Log2},
    {Op::Sqrt, GLSLstd450Sqrt},
    {Op::InverseSqrt, GLSLstd450InverseSqrt},
    {Op::Fma, GLSLstd450Fma},
    {Op::Step, GLSLstd450Step},
    {Op::SmoothStep, GLSLstd450SmoothStep},
    {Op::Ldexp, GLSLstd450Ldexp},
    {Op::Length, GLSLstd450Length},
    {Op::Distance, GLSLstd450Distance},
    {Op::Cross, GLSLstd450Cross},
    {Op::Normalize, GLSLstd450Normalize},
    {Op::FaceForward, GLSLstd450FaceForward},
    {Op::Reflect, GLSLstd450Reflect},
    {Op::Refract, GLSLstd450Refract},
    {Op::Determinant, GLSLstd450Determinant},
    {Op::PackSnorm4x8, GLSLstd450PackSnorm4x8},
    {Op::PackUnorm4x8, GLSLstd450PackUnorm4x8},
    {Op::PackSnorm2x16, GLSLstd450PackSnorm2x16},
    {Op::PackUnorm2x16, GLSLstd450PackUnorm2x16},
    {Op::PackHalf2x16, GLSLstd450PackHalf2x16},
    {Op::UnpackSnorm4x8, GLSLstd450Bad, GLSLstd450UnpackSnorm4x8, GLSLstd450UnpackSnorm4x8},
    {Op::UnpackUnorm4x8, GLSLstd450Bad, GLSLstd450UnpackUnorm4x8, GLSLstd450UnpackUnorm4x8},
    {Op::UnpackSnorm2x16, GLSLstd450Bad, GLSLstd450UnpackSnorm2x16, GLSLstd450UnpackSnorm2x16},
    {Op::UnpackUnorm2x16, GLSLstd450Bad, GLSLstd450UnpackUnorm2x16, GLSLstd450UnpackUnorm2x16},
    {Op::UnpackHalf2x16, GLSLstd450Bad, GLSLstd450UnpackHalf2x16, GLSLstd450UnpackHalf2x16},
};

}  // namespace

/// SPIR-V gives these results as one half of a struct.
Id Emitter::emitHalfOfPair() {
  const Type* first = operandType(0);
  const bool isProduct = inst_->is(Op::MulHigh);
  const Type* second = isProduct ? first : types_.withScalar(first, types_.i32());
  const Type* pair = types_.structure("Pair", {{"first", first}, {"second", second}});
  const Id both =
      isProduct ? value(first->holdsSigned() ? spv::Op::OpSMulExtended : spv::Op::OpUMulExtended, pair, operands())
                : glsl(GLSLstd450FrexpStruct, pair, operands());
  return value(spv::Op::OpCompositeExtract, inst_->type, {both, inst_->is(Op::FrexpFraction) ? 0U : 1U});
}

Id Emitter::emitFromTable() {
  const Op op = inst_->op;
  if (const GLSLstd450 function = lookUp(kFunctions, op, operandType(0)))
    return glsl(function, inst_->type, operands());
  const spv::Op instruction = lookUp(kInstructions, op, operandType(0));
  if (instruction == spv::Op::OpNop) {
    throw InternalError(fmt::format("SPIR-V has no {} of {}", info(op).name, toString(operandType(0))));
  }
  const bool takesScalar = info(op).typing == Typing::Arithmetic || op == Op::Shl || op == Op::Shr;
  return value(instruction, inst_->type, takesScalar ? Words{widened(0), widened(1)} : operands());
}

Id Emitter::emitComputation() {
  const Type* type = inst_->type;
  switch (inst_->op) {
    case Op::MulHigh:
    case Op::FrexpFraction:
    case Op::FrexpExponent: return emitHalfOfPair();
    case Op::MatrixProduct:
      if (operandType(0)->is(TypeKind::Vector)) return value(spv::Op::OpVectorTimesMatrix, type, operands());
      return value(type->is(TypeKind::Vector) ? spv::Op::OpMatrixTimesVector : spv::Op::OpMatrixTimesMatrix, type,
                   operands());
    case Op::Mul:
      if (!type->holdsFloats() || operandType(0) == operandType(1)) break;
      return value(spv::Op::OpVectorTimesScalar, type,
                   operandType(0) == type ? operands() : Words{operand(1), operand(0)});
    default: break;
  }
  return emitFromTable();
}

Id Emitter::emitArithmetic() {
  const Id id = emitComputation();
  if (inst_->has(kPrecise) && inst_->type->holdsFloats()) binary_.decorate(id, spv::Decoration::NoContraction);
  return id;
}

}  // namespace shadeport::spirv::writer
