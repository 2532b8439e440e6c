// CUDA's vector types have no operators and no functions. Each operation on them gets a one-line definition, made from
// its spelling for scalars.
#include <fmt/format.h>

#include "backend/common/speller.h"
#include "backend/cuda/cuda_dialect.h"
#include "ir/constant.h"
#include "support/text.h"

namespace shadeport::backend {
namespace {

using namespace ir;

/// A function for floats loses its last letter for doubles and halves.
constexpr Intrinsic kIntrinsics[] = {
    {Op::Rem, "fmodf({0}, {1})", Scalars::Floats},
    {Op::IsNan, "isnan({0}) != 0", Scalars::Any, Precedence::Equality},
    {Op::IsInf, "isinf({0}) != 0", Scalars::Any, Precedence::Equality},
    {Op::BitCount, "uint(__popc({0}))"},
    {Op::BitReverse, "__brev({0})"},
    {Op::FindLsb, "uint(__ffs({0}) - 1)"},
    {Op::FindMsb, "uint(31 - __clz({0}))"},
    {Op::MulHigh, "__mulhi({0}, {1})", Scalars::Signed},
    {Op::MulHigh, "__umulhi({0}, {1})"},
    {Op::Abs, "fabsf({0})"},
    {Op::Min, "fminf({0}, {1})", Scalars::Floats},
    {Op::Min, "min({0}, {1})"},
    {Op::Max, "fmaxf({0}, {1})", Scalars::Floats},
    {Op::Max, "max({0}, {1})"},
    {Op::Floor, "floorf({0})"},
    {Op::Ceil, "ceilf({0})"},
    {Op::Trunc, "truncf({0})"},
    {Op::RoundEven, "rintf({0})"},
    {Op::Sin, "sinf({0})"},
    {Op::Cos, "cosf({0})"},
    {Op::Tan, "tanf({0})"},
    {Op::Asin, "asinf({0})"},
    {Op::Acos, "acosf({0})"},
    {Op::Atan, "atanf({0})"},
    {Op::Atan2, "atan2f({0}, {1})"},
    {Op::Sinh, "sinhf({0})"},
    {Op::Cosh, "coshf({0})"},
    {Op::Tanh, "tanhf({0})"},
    {Op::Asinh, "asinhf({0})"},
    {Op::Acosh, "acoshf({0})"},
    {Op::Atanh, "atanhf({0})"},
    {Op::Pow, "powf({0}, {1})"},
    {Op::Exp, "expf({0})"},
    {Op::Exp2, "exp2f({0})"},
    {Op::Log, "logf({0})"},
    {Op::Log2, "log2f({0})"},
    {Op::Sqrt, "sqrtf({0})"},
    {Op::InverseSqrt, "rsqrtf({0})"},
    {Op::Fma, "fmaf({0}, {1}, {2})"},
    {Op::Ldexp, "ldexpf({0}, {1})"},
};

constexpr Intrinsic k64BitIntrinsics[] = {
    {Op::BitCount, "{T}(__popcll({0}))"},
    {Op::BitReverse, "{T}(__brevll({0}))"},
    {Op::FindLsb, "{T}(__ffsll({0}) - 1)"},
    {Op::FindMsb, "{T}(63 - __clzll({0}))"},
    {Op::MulHigh, "__mul64hi({0}, {1})", Scalars::Signed},
    {Op::MulHigh, "__umul64hi({0}, {1})"},
};

/// nvcc fuses a product into a sum unless they are spelt like this.
constexpr Intrinsic kPreciseFloats[] = {
    {Op::Add, "__fadd_rn({0}, {1})"},
    {Op::Sub, "__fsub_rn({0}, {1})"},
    {Op::Mul, "__fmul_rn({0}, {1})"},
};
constexpr Intrinsic kPreciseDoubles[] = {
    {Op::Add, "__dadd_rn({0}, {1})"},
    {Op::Sub, "__dsub_rn({0}, {1})"},
    {Op::Mul, "__dmul_rn({0}, {1})"},
};

const Intrinsic* preciseIntrinsicFor(const Inst* inst) {
  if (!inst->has(kPrecise) || !inst->type->holdsFloats() || inst->type->holdsHalves()) return nullptr;
  return findIntrinsic(inst->type->scalar()->bits == 32 ? kPreciseFloats : kPreciseDoubles, inst);
}

const Intrinsic* intrinsicFor(const Inst* inst) {
  const Intrinsic* row = preciseIntrinsicFor(inst);
  if (row == nullptr && inst->type->scalar()->bits == 64) row = findIntrinsic(k64BitIntrinsics, inst);
  return row != nullptr ? row : findIntrinsic(kIntrinsics, inst);
}

std::string patternFor(const Intrinsic& row, const Inst* inst) {
  std::string pattern(row.pattern);
  const Type* scalar = inst->type->scalar();
  if (scalar->holdsFloats() && scalar->bits != 32 && !pattern.starts_with("__"))
    pattern.erase(pattern.find('(') - 1, 1);
  return pattern;
}

bool reinterpretsFloat(const Inst* inst) {
  return inst->is(Op::Bitcast) && inst->type->holdsFloats() != inst->operands[0]->type->holdsFloats();
}

bool needsBitCast(const Inst* inst) {
  return inst->is(Op::Bitcast) && (inst->type->width() != inst->operands[0]->type->width() ||
                                   (reinterpretsFloat(inst) && inst->type->scalar()->bits != 32));
}

bool worksByComponent(const Inst* inst) {
  if (inst->is(Op::Select)) return !inst->operands[0]->type->isScalar();
  return inst->is(Op::Convert) || inst->is(Op::Bitcast) || intrinsicFor(inst) != nullptr ||
         !operatorOf(inst->op, inst->type).empty();
}

/// An overload of the scalar's function where it has a plain one.
std::string functionName(const Inst* inst) {
  if (inst->is(Op::Convert) || inst->is(Op::Bitcast))
    return (reinterpretsFloat(inst) ? "as_" : "to_") + cudaNumberName(inst->type);
  std::string opName(info(inst->op).name);
  const Intrinsic* row = intrinsicFor(inst);
  if (row == nullptr) return inst->is(Op::Select) ? opName : "operator" + std::string(operatorOf(inst->op, inst->type));
  if (row == preciseIntrinsicFor(inst)) return "precise_" + opName;
  const std::string pattern = patternFor(*row, inst);
  return pattern.find("__") == std::string::npos ? pattern.substr(0, pattern.find('(')) : opName;
}

Expr spellOperation(const Inst* inst, const std::vector<Expr>& operands, bool inFloat = false) {
  const Intrinsic* row = intrinsicFor(inst);
  if (row == nullptr) return spellOperator({inst->op, inst->type, operands}).value_or(Expr());
  const std::string pattern = inFloat ? std::string(row->pattern) : patternFor(*row, inst);
  return spellIntrinsic({row->op, pattern, row->scalars, row->precedence}, operands,
                        cudaNumberName(inst->type->scalar()));
}

}  // namespace

std::string vectorFunction(const std::string& type, const std::string& name, const std::vector<std::string>& parameters,
                           const std::vector<std::string>& components) {
  return fmt::format("static __device__ {} {}({}) {{ return {{{}}}; }}", type, name, join(parameters, ", "),
                     join(components, ", "));
}

Expr CudaDialect::scalarArithmetic(const Inst* inst, std::vector<Expr> operands, Speller& speller) {
  const Type* from = inst->operands[0]->type->scalar();
  const Type* to = inst->type->scalar();
  if (reinterpretsFloat(inst))
    return spellCall(fmt::format("__{}_as_{}", cudaNumberName(from), cudaNumberName(to)), operands);
  const bool converts = inst->is(Op::Convert) || inst->is(Op::Bitcast);
  const bool readsAsFloat = (converts && to != job_.module.types.f32()) || inst->is(Op::IsNan) || inst->is(Op::IsInf);
  if (from->holdsHalves() && readsAsFloat) operands = {spellCall("float", operands)};
  if (converts) {
    const bool roundsOnce = to->holdsHalves() && from->isScalar() && from->holdsDoubles();
    return roundsOnce ? doubleToHalf(operands[0]) : spellCall(speller.type(to), operands);
  }
  if (from->holdsHalves() && !readsAsFloat) {
    std::vector<Expr> floats;
    for (const Inst* operand : inst->operands) {
      const std::string name(1, "abc"[floats.size()]);
      floats.push_back({operand->type->holdsHalves() ? "float(" + name + ")" : name});
    }
    defineForHalf(inst, functionName(inst), spellOperation(inst, floats, true).text);
  }
  Expr spelt = spellOperation(inst, operands);
  // C computes in int.
  const bool isPromoted = to->holdsIntegers() && to->bits < 32 && !inst->is(Op::Select);
  return isPromoted ? spellCall(speller.type(to), std::array{spelt}) : spelt;
}

std::string CudaDialect::defineByComponent(const Inst* inst, Speller& speller) {
  std::string name = functionName(inst);
  if (defineForHalfPairs(inst, name, speller)) return name;
  std::vector<std::string> parameters;
  for (const Inst* operand : inst->operands)
    parameters.push_back(speller.type(operand->type) + " " + "abc"[parameters.size()]);
  std::vector<std::string> components;
  for (const char component : std::string_view("xyzw").substr(0, inst->type->count)) {
    std::vector<Expr> scalars;
    for (const Inst* operand : inst->operands) {
      const std::string parameter(1, "abc"[scalars.size()]);
      scalars.push_back({operand->type->isScalar() ? parameter : parameter + "." + component});
    }
    components.push_back(scalarArithmetic(inst, scalars, speller).text);
  }
  support_.add(Section::Vectors, vectorFunction(speller.type(inst->type), name, parameters, components));
  return name;
}

void CudaDialect::prepareCompound(const Inst* value, Speller& speller) {
  if (!value->type->isScalar()) {
    defineByComponent(value, speller);
  } else if (value->type->holdsHalves()) {
    scalarArithmetic(value, {{"a"}, {"b"}}, speller);
  } else {
    return;
  }
  support_.add(Section::Assignments,
               fmt::format("static __device__ void operator{0}=({1}& a, {2} b) {{ a = a {0} b; }}",
                           operatorOf(value->op, value->type), speller.type(value->type),
                           speller.type(value->operands[1]->type)));
}

std::optional<Expr> CudaDialect::arithmetic(const Inst* inst, Speller& speller) {
  if (!worksByComponent(inst)) return std::nullopt;
  const bool promotes = inst->type->isScalar() && !inst->is(Op::Bitcast);
  std::vector<Expr> operands;
  for (const Inst* operand : inst->operands)
    operands.push_back(promotes ? promoted(operand, speller) : speller.value(operand));
  return combine(inst, operands, speller);
}

Expr CudaDialect::promoted(const Inst* operand, Speller& speller) {
  const Type* type = operand->type;
  if (!type->isScalar() || !type->holdsIntegers() || type->bits >= 32) return speller.value(operand);
  if (operand->is(Op::Constant)) {
    const int64_t number = type->holdsSigned() ? signedValue(operand) : static_cast<int64_t>(operand->bits);
    return {std::to_string(number), number < 0 ? Precedence::Unary : Precedence::Postfix};
  }
  const bool staysInRange = operand->is(Op::Shr) || (operand->op >= Op::And && operand->op <= Op::Xor);
  if (!staysInRange || !operand->has(kInline) || operand->isSpecialized()) return speller.value(operand);
  return spellOperation(operand, {promoted(operand->operands[0], speller), promoted(operand->operands[1], speller)});
}

Expr CudaDialect::combine(const Inst* inst, const std::vector<Expr>& operands, Speller& speller) {
  if (needsBitCast(inst)) {
    support_.add(kBitCast);
    return spellCall(fmt::format("bit_cast<{}>", speller.type(inst->type)), operands);
  }
  if (inst->type->isScalar()) return scalarArithmetic(inst, operands, speller);
  const std::string function = defineByComponent(inst, speller);
  return function.starts_with("operator") ? spellOperator({inst->op, inst->type, operands}).value_or(Expr())
                                          : spellCall(function, operands);
}

}  // namespace shadeport::backend
