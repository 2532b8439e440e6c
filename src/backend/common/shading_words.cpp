#include "backend/common/shading_words.h"

namespace shadeport::backend {
namespace {

using ir::Op;

constexpr Intrinsic kIntrinsics[] = {
    {Op::Rem, "fmod({0}, {1})", Scalars::Floats},
    {Op::IsNan, "isnan({0})"},
    {Op::IsInf, "isinf({0})"},
    {Op::Any, "any({0})"},
    {Op::All, "all({0})"},
    {Op::Abs, "abs({0})"},
    {Op::Min, "min({0}, {1})"},
    {Op::Max, "max({0}, {1})"},
    {Op::Clamp, "clamp({0}, {1}, {2})"},
    {Op::Floor, "floor({0})"},
    {Op::Ceil, "ceil({0})"},
    {Op::Trunc, "trunc({0})"},
    {Op::Sin, "sin({0})"},
    {Op::Cos, "cos({0})"},
    {Op::Tan, "tan({0})"},
    {Op::Asin, "asin({0})"},
    {Op::Acos, "acos({0})"},
    {Op::Atan, "atan({0})"},
    {Op::Atan2, "atan2({0}, {1})"},
    {Op::Sinh, "sinh({0})"},
    {Op::Cosh, "cosh({0})"},
    {Op::Tanh, "tanh({0})"},
    {Op::Pow, "pow({0}, {1})"},
    {Op::Exp, "exp({0})"},
    {Op::Exp2, "exp2({0})"},
    {Op::Log, "log({0})"},
    {Op::Log2, "log2({0})"},
    {Op::Sqrt, "sqrt({0})"},
    {Op::InverseSqrt, "rsqrt({0})"},
    {Op::Step, "step({0}, {1})"},
    {Op::SmoothStep, "smoothstep({0}, {1}, {2})"},
    {Op::Dot, "dot({0}, {1})"},
    {Op::Length, "length({0})"},
    {Op::Distance, "distance({0}, {1})"},
    {Op::Cross, "cross({0}, {1})"},
    {Op::Normalize, "normalize({0})"},
    {Op::Refract, "refract({0}, {1}, {2})"},
    {Op::Transpose, "transpose({0})"},
    {Op::Determinant, "determinant({0})"},
};

}  // namespace

std::string commonNumberType(const ir::Type* type) {
  if (type->holdsBools()) return numberTypeOf("bool", type);
  const uint32_t bits = type->scalar()->bits;
  if (type->holdsFloats()) return numberTypeOf(bits == 16 ? "half" : bits == 32 ? "float" : "double", type);
  const std::string name = bits == 8 ? "char" : bits == 16 ? "short" : bits == 32 ? "int" : "long";
  return numberTypeOf(type->holdsSigned() ? name : "u" + name, type);
}

std::string numberTypeOf(std::string_view scalarName, const ir::Type* type) {
  std::string name(scalarName);
  if (!type->isScalar()) name += std::to_string(type->count);
  return type->is(ir::TypeKind::Matrix) ? name + "x" + std::to_string(type->element->count) : name;
}

std::span<const Intrinsic> shadingIntrinsics() { return kIntrinsics; }

}  // namespace shadeport::backend
