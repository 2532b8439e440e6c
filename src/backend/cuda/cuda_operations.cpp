// CUDA's vector types have no operators and no functions. Each operation on them gets a one-line definition, made from
// its spelling for scalars.
#include <fmt/format.h>

#include <algorithm>

#include "backend/common/shading_words.h"
#include "backend/common/speller.h"
#include "backend/cuda/cuda_dialect.h"
#include "support/text.h"

namespace shadeport::backend {
namespace {

using namespace ir;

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

/// nvcc fuses a product into a sum unless they are spelt like this.
constexpr Intrinsic kPreciseIntrinsics[] = {
    {Op::Add, "__fadd_rn({0}, {1})", Scalars::Floats},
    {Op::Sub, "__fsub_rn({0}, {1})", Scalars::Floats},
    {Op::Mul, "__fmul_rn({0}, {1})", Scalars::Floats},
};

const Intrinsic* intrinsicFor(const Inst* inst) {
  const Intrinsic* precise = inst->has(kPrecise) ? findIntrinsic(kPreciseIntrinsics, inst) : nullptr;
  return precise != nullptr ? precise : findIntrinsic(kIntrinsics, inst);
}

bool reinterpretsFloat(const Inst* inst) {
  return inst->is(Op::Bitcast) && inst->type->holdsFloats() != inst->operands[0]->type->holdsFloats();
}

bool worksByComponent(const Inst* inst) {
  if (inst->is(Op::Select)) return !inst->operands[0]->type->isScalar();
  return inst->is(Op::Convert) || inst->is(Op::Bitcast) || intrinsicFor(inst) != nullptr ||
         !operatorOf(inst->op, inst->type).empty();
}

Expr spellScalar(const Inst* inst, const std::vector<Expr>& operands) {
  const std::string result = commonNumberType(inst->type->scalar());
  if (reinterpretsFloat(inst)) {
    return spellCall(fmt::format("__{}_as_{}", commonNumberType(inst->operands[0]->type->scalar()), result), operands);
  }
  if (inst->is(Op::Convert) || inst->is(Op::Bitcast)) return spellCall(result, operands);
  if (const Intrinsic* row = intrinsicFor(inst)) return spellIntrinsic(*row, operands, result);
  return spellOperator({inst->op, inst->type, operands}).value_or(Expr());
}

/// An overload of the scalar's function where it has a plain one.
std::string vectorFunctionName(const Inst* inst) {
  if (inst->is(Op::Convert) || inst->is(Op::Bitcast))
    return (reinterpretsFloat(inst) ? "as_" : "to_") + commonNumberType(inst->type);
  std::string opName(info(inst->op).name);
  const Intrinsic* row = intrinsicFor(inst);
  if (row == nullptr) return inst->is(Op::Select) ? opName : "operator" + std::string(operatorOf(inst->op, inst->type));
  if (row != findIntrinsic(kIntrinsics, inst)) return "precise_" + opName;
  return row->pattern.find("__") == std::string_view::npos ? std::string(row->pattern.substr(0, row->pattern.find('(')))
                                                           : opName;
}

std::string vectorFunction(const std::string& type, const std::string& name, const std::vector<std::string>& parameters,
                           const std::vector<std::string>& components) {
  return fmt::format("static __device__ {} {}({}) {{ return {{{}}}; }}", type, name, join(parameters, ", "),
                     join(components, ", "));
}

Expr builtin(Builtin which) {
  return {which == Builtin::LocalInvocationId ? "threadIdx" : which == Builtin::WorkgroupId ? "blockIdx" : "gridDim"};
}

// atomicMin and atomicMax compare by the pointer's type; a volatile access is CUDA's relaxed load and store.
Expr atomic(const Inst* inst, Speller& speller) {
  const Inst* pointer = inst->operands[0];
  std::vector<Expr> arguments = speller.values(inst->operands);
  const std::string address = "&" + arguments[0].text;
  if (inst->is(Op::AtomicLoad) || inst->is(Op::AtomicStore)) {
    const std::string place = fmt::format("*(volatile {}*){}", speller.type(pointer->pointee()), address);
    return {inst->is(Op::AtomicLoad) ? place : place + " = " + arguments[1].text, Precedence::Unary};
  }
  arguments[0].text =
      pointer->pointee() == inst->type ? address : fmt::format("({}*){}", speller.type(inst->type), address);
  constexpr std::array kNames = {"Add", "Sub", "Min", "Max", "And", "Or", "Xor", "Exch", "CAS"};
  return spellCall(std::string("atomic") + kNames[static_cast<size_t>(inst->op) - static_cast<size_t>(Op::AtomicAdd)],
                   arguments);
}

// For before sm_80: a butterfly where all lanes are there, else each lane's value in turn.
constexpr const char* kReductionByShuffles = R"(template <typename T, typename Combine>
static __device__ T wave_reduce_by_shuffles(uint mask, T value, Combine combine) {
    if (mask == 0xFFFFFFFFu) {
        for (int gap = 16; gap > 0; gap /= 2) {
            value = combine(value, __shfl_xor_sync(mask, value, gap));
        }
        return value;
    }
    T total = __shfl_sync(mask, value, __ffs(mask) - 1);
    for (uint rest = mask & (mask - 1u); rest != 0u; rest &= rest - 1u) {
        total = combine(total, __shfl_sync(mask, value, __ffs(rest) - 1));
    }
    return total;
})";

constexpr const char* kReduction = R"(static __device__ {0} wave_reduce_{1}({0} value, uint mask) {{
#if __CUDA_ARCH__ >= 800
    return __reduce_{1}_sync(mask, value);
#else
    return wave_reduce_by_shuffles(mask, value, []({0} a, {0} b) {{ return {2}; }});
#endif
}})";

constexpr Intrinsic kWaveIntrinsics[] = {
    {Op::WaveAll, "__all_sync({1}, {0}) != 0", Scalars::Any, Precedence::Equality},
    {Op::WaveAny, "__any_sync({1}, {0}) != 0", Scalars::Any, Precedence::Equality},
    {Op::WaveBallot32, "__ballot_sync({1}, {0})"},
    {Op::WaveMatch, "make_uint4(__match_any_sync({1}, {0}), 0u, 0u, 0u)"},
    {Op::WaveShuffle, "__shfl_sync({2}, {0}, {1})"},
    {Op::WaveShuffleXor, "__shfl_xor_sync({2}, {0}, {1})"},
    {Op::WaveShuffleUp, "__shfl_up_sync({2}, {0}, {1})"},
    {Op::WaveShuffleDown, "__shfl_down_sync({2}, {0}, {1})"},
    {Op::WaveBarrier, "__syncwarp({0})"},
};

}  // namespace

Expr CudaDialect::floatFromBits(std::string_view bits) const { return {fmt::format("__uint_as_float({})", bits)}; }

Expr CudaDialect::component(const Expr& vector, const Expr& index) {
  define("template <typename V> static __device__ auto& component(V&& v, uint i) { return (&v.x)[i]; }");
  return spellCall("component", std::array{vector, index});
}

std::string CudaDialect::defineByComponent(const Inst* inst, Speller& speller) {
  std::vector<std::string> parameters;
  for (const Inst* operand : inst->operands)
    parameters.push_back(speller.type(operand->type) + " " + "abc"[parameters.size()]);
  std::vector<std::string> components;
  for (const char component : std::string_view("xyzw").substr(0, inst->type->count)) {
    std::vector<Expr> scalars;
    for (const Inst* operand : inst->operands) {
      const std::string name(1, "abc"[scalars.size()]);
      scalars.push_back({operand->type->isScalar() ? name : name + "." + component});
    }
    components.push_back(spellScalar(inst, scalars).text);
  }
  std::string name = vectorFunctionName(inst);
  define(vectorFunction(speller.type(inst->type), name, parameters, components));
  return name;
}

Expr CudaDialect::gather(const Inst* inst, Speller& speller) {
  std::vector<std::string> parameters;
  std::vector<std::string> components;
  for (const Inst* operand : inst->operands) {
    const std::string name(1, "abc"[parameters.size()]);
    parameters.push_back(speller.type(operand->type) + " " + name);
    for (uint32_t i = 0; i < operand->type->width(); ++i) {
      components.push_back(operand->type->isScalar() ? name : name + "." + "xyzw"[i]);
    }
  }
  std::string function = inst->is(Op::Swizzle) ? "swizzle_" : "make_" + speller.type(inst->type);
  std::vector<std::string> chosen;
  for (uint32_t i = 0; i < inst->type->count; ++i) {
    chosen.push_back(components[inst->is(Op::Swizzle) ? inst->literals[i] : i % components.size()]);
    if (inst->is(Op::Swizzle)) function += chosen.back().back();
  }
  define(vectorFunction(speller.type(inst->type), function, parameters, chosen));
  return spellCall(function, speller.values(inst->operands));
}

void CudaDialect::prepareCompound(const Inst* value, Speller& speller) {
  if (value->type->isScalar()) return;
  defineByComponent(value, speller);
  define(fmt::format("static __device__ void operator{0}=({1}& a, {2} b) {{ a = a {0} b; }}",
                     operatorOf(value->op, value->type), speller.type(value->type),
                     speller.type(value->operands[1]->type)));
}

Expr CudaDialect::reduceVotes(const Inst* inst, Speller& speller) {
  const Type* vector = inst->operands[0]->type;
  const std::string_view name = info(inst->op).name;
  const auto component = [](char c) { return std::string("a.") + c; };
  define(fmt::format(
      "static __device__ bool {}({} a) {{ return {}; }}", name, speller.type(vector),
      join(std::string_view("xyzw").substr(0, vector->count), inst->is(Op::Any) ? " || " : " && ", component)));
  return spellCall(name, speller.values(inst->operands));
}

Expr CudaDialect::waveOperation(const Inst* inst, Speller& speller) {
  const std::vector<Expr> in = speller.values(inst->operands);
  if (const Intrinsic* row = findIntrinsic(kWaveIntrinsics, inst)) return spellIntrinsic(*row, in, "");
  constexpr std::array kNames = {"add", "", "min", "max", "and", "or", "xor"};
  constexpr std::array kSteps = {"a + b", "", "min(a, b)", "max(a, b)", "a & b", "a | b", "a ^ b"};
  define(kReductionByShuffles);
  const uint32_t combiner = inst->literals[0];
  define(fmt::format(fmt::runtime(kReduction), speller.type(inst->type), kNames[combiner], kSteps[combiner]));
  return spellCall(std::string("wave_reduce_") + kNames[combiner], in);
}

std::optional<Expr> CudaDialect::operation(const Inst* inst, Speller& speller) {
  if (isAtomic(inst->op)) return atomic(inst, speller);
  if (inst->has(kMasked)) return waveOperation(inst, speller);
  switch (inst->op) {
    case Op::Builtin: return builtin(inst->literalAs<Builtin>(0));
    case Op::Barrier: return Expr{"__syncthreads()"};
    case Op::Fence: {
      const bool isDeviceWide = inst->literalAs<Scope>(1) == Scope::Device && inst->literals[0] != kFenceWorkgroup;
      return Expr{isDeviceWide ? "__threadfence()" : "__threadfence_block()"};
    }
    case Op::Swizzle: return gather(inst, speller);
    case Op::Construct:
      if (inst->type->is(TypeKind::Vector) && inst->operands.size() < inst->type->count) return gather(inst, speller);
      break;
    case Op::Any:
    case Op::All: return reduceVotes(inst, speller);
    default: break;
  }
  if (!worksByComponent(inst)) return std::nullopt;
  const std::vector<Expr> operands = speller.values(inst->operands);
  if (inst->type->isScalar()) return spellScalar(inst, operands);
  const std::string function = defineByComponent(inst, speller);
  return function.starts_with("operator") ? spellOperator({inst->op, inst->type, operands})
                                          : spellCall(function, operands);
}

}  // namespace shadeport::backend
