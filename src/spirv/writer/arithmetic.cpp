#include <fmt/format.h>

#include <algorithm>

#include "spirv/writer/emitter.h"
#include "support/diagnostics.h"

namespace shadeport::spirv::writer {
namespace {

using namespace ir;

constexpr ByScalar<Op, spv::Op> kInstructions[] = {
    {Op::Add, spv::OpFAdd, spv::OpIAdd, spv::OpIAdd},
    {Op::Sub, spv::OpFSub, spv::OpISub, spv::OpISub},
    {Op::Mul, spv::OpFMul, spv::OpIMul, spv::OpIMul},
    {Op::Div, spv::OpFDiv, spv::OpSDiv, spv::OpUDiv},
    {Op::Rem, spv::OpFRem, spv::OpSRem, spv::OpUMod},
    {Op::Mod, spv::OpFMod, spv::OpSMod, spv::OpUMod},
    {Op::Neg, spv::OpFNegate, spv::OpSNegate, spv::OpSNegate},
    {Op::And, spv::OpNop, spv::OpBitwiseAnd, spv::OpBitwiseAnd, spv::OpLogicalAnd},
    {Op::Or, spv::OpNop, spv::OpBitwiseOr, spv::OpBitwiseOr, spv::OpLogicalOr},
    {Op::Xor, spv::OpNop, spv::OpBitwiseXor, spv::OpBitwiseXor, spv::OpLogicalNotEqual},
    {Op::Not, spv::OpNop, spv::OpNot, spv::OpNot, spv::OpLogicalNot},
    {Op::Shl, spv::OpNop, spv::OpShiftLeftLogical, spv::OpShiftLeftLogical},
    {Op::Shr, spv::OpNop, spv::OpShiftRightArithmetic, spv::OpShiftRightLogical},
    {Op::Eq, spv::OpFOrdEqual, spv::OpIEqual, spv::OpIEqual, spv::OpLogicalEqual},
    {Op::Ne, spv::OpFUnordNotEqual, spv::OpINotEqual, spv::OpINotEqual, spv::OpLogicalNotEqual},
    {Op::Lt, spv::OpFOrdLessThan, spv::OpSLessThan, spv::OpULessThan},
    {Op::Le, spv::OpFOrdLessThanEqual, spv::OpSLessThanEqual, spv::OpULessThanEqual},
    {Op::Gt, spv::OpFOrdGreaterThan, spv::OpSGreaterThan, spv::OpUGreaterThan},
    {Op::Ge, spv::OpFOrdGreaterThanEqual, spv::OpSGreaterThanEqual, spv::OpUGreaterThanEqual},
    {Op::IsNan, spv::OpIsNan},
    {Op::IsInf, spv::OpIsInf},
    {Op::Any, spv::OpNop, spv::OpNop, spv::OpNop, spv::OpAny},
    {Op::All, spv::OpNop, spv::OpNop, spv::OpNop, spv::OpAll},
    {Op::BitCount, spv::OpNop, spv::OpBitCount, spv::OpBitCount},
    {Op::BitReverse, spv::OpNop, spv::OpBitReverse, spv::OpBitReverse},
    {Op::BitFieldExtract, spv::OpNop, spv::OpBitFieldSExtract, spv::OpBitFieldUExtract},
    {Op::BitFieldInsert, spv::OpNop, spv::OpBitFieldInsert, spv::OpBitFieldInsert},
    {Op::QuantizeToHalf, spv::OpQuantizeToF16},
    {Op::Dot, spv::OpDot},
    {Op::MatrixScale, spv::OpMatrixTimesScalar},
    {Op::OuterProduct, spv::OpOuterProduct},
    {Op::Transpose, spv::OpTranspose},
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
  const Id both = isProduct ? value(first->holdsSigned() ? spv::OpSMulExtended : spv::OpUMulExtended, pair, operands())
                            : glsl(GLSLstd450FrexpStruct, pair, operands());
  return value(spv::OpCompositeExtract, inst_->type, {both, inst_->is(Op::FrexpFraction) ? 0U : 1U});
}

Id Emitter::emitFromTable() {
  const Op op = inst_->op;
  if (const GLSLstd450 function = lookUp(kFunctions, op, operandType(0)))
    return glsl(function, inst_->type, operands());
  const spv::Op instruction = lookUp(kInstructions, op, operandType(0));
  if (instruction == spv::OpNop) {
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
      if (operandType(0)->is(TypeKind::Vector)) return value(spv::OpVectorTimesMatrix, type, operands());
      return value(type->is(TypeKind::Vector) ? spv::OpMatrixTimesVector : spv::OpMatrixTimesMatrix, type, operands());
    case Op::Mul:
      if (!type->holdsFloats() || operandType(0) == operandType(1)) break;
      return value(spv::OpVectorTimesScalar, type, operandType(0) == type ? operands() : Words{operand(1), operand(0)});
    default: break;
  }
  return emitFromTable();
}

Id Emitter::emitArithmetic() {
  const Id id = emitComputation();
  if (inst_->has(kPrecise) && inst_->type->holdsFloats()) binary_.decorate(id, spv::DecorationNoContraction);
  return id;
}

}  // namespace shadeport::spirv::writer
