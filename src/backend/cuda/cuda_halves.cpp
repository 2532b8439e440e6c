// cuda_fp16.h is a header, so an output defines its own `half` over PTX's instructions.
#include <fmt/format.h>

#include "backend/common/speller.h"
#include "backend/common/version_gate.h"
#include "backend/cuda/cuda_dialect.h"
#include "support/text.h"

namespace shadeport::backend {
namespace {

using namespace ir;

constexpr TargetVersion kHalfArithmetic = {5, 3};

const Snippet kHalf = {Section::Numbers,
                       R"(struct HalfBits { ushort bits; };
struct half {
    ushort bits;
    half() = default;
    __device__ constexpr half(HalfBits h) : bits(h.bits) {}
    __device__ explicit half(float x) : bits(float_to_half_bits(x)) {}
    __device__ explicit operator float() const { return half_bits_to_float(bits); }
};)",
                       {&kFloatToHalf, &kHalfToFloat}};

constexpr Snippet kDoubleToHalf = {Section::Numbers, R"(static __device__ half double_to_half(double x) {
    half h;
    asm("cvt.rn.f16.f64 %0, %1;" : "=h"(h.bits) : "d"(x));
    return h;
})"};

constexpr Snippet kHalfConstant = {Section::Numbers, R"(// Rounds while compiling.
__device__ constexpr HalfBits half_constant(double x) {
    double units = (x < 0 ? -x : x) * 0x1p24;
    uint exponent = 0;
    for (; units >= 2048 && exponent < 31; exponent++) units /= 2;
    uint digits = units < 2048 ? uint(units) : 0;
    digits += units - digits > 0.5 || (units - digits == 0.5 && digits % 2 == 1);
    uint size = (exponent << 10) + digits;
    return {ushort((x < 0 ? 0x8000 : 0) | (size < 0x7C00 ? size : 0x7C00))};
})"};

/// With a rounding mode, PTX never fuses these.
std::string_view instructionFor(Op op) {
  switch (op) {
    case Op::Add: return "add.rn.f16";
    case Op::Sub: return "sub.rn.f16";
    case Op::Mul: return "mul.rn.f16";
    case Op::Fma: return "fma.rn.f16";
    default: return "";
  }
}

/// `a = op(a, b, c)`, where `part` of each is in a register of the kind `constraint`.
std::string inlinePtx(const Inst* inst, std::string_view width, char constraint, std::string_view part,
                      std::string_view names) {
  const bool hasThree = inst->operands.size() == 3;
  const auto operand = [&](size_t i) { return fmt::format("{}\"({}{})", constraint, names[i], part); };
  return fmt::format("asm(\"{}{} %0, %0, %1{};\" : \"+{} : \"{}{});", instructionFor(inst->op), width,
                     hasThree ? ", %2" : "", operand(0), operand(1), hasThree ? ", \"" + operand(2) : "");
}

std::string parametersOf(const Inst* inst, bool asScalars) {
  size_t index = 0;
  return join(inst->operands, ", ", [&](const Inst* operand) {
    return cudaNumberName(asScalars ? operand->type->scalar() : operand->type) + " " + "abc"[index++];
  });
}

}  // namespace

void CudaDialect::defineHalf() { support_.add(kHalf); }

void CudaDialect::defineForHalf(const Inst* inst, const std::string& name, const std::string& inFloat) {
  defineHalf();
  const bool givesHalf = inst->type->holdsHalves();
  std::string body = fmt::format(fmt::runtime(givesHalf ? "return half({});" : "return {};"), inFloat);
  if (inst->is(Op::Neg)) body = "a.bits ^= 0x8000; return a;";
  if (inst->is(Op::Abs)) body = "a.bits &= 0x7FFF; return a;";
  if (!instructionFor(inst->op).empty() && mayRequireVersion(job_, kHalfArithmetic)) {
    requireVersion(job_, kHalfArithmetic, inst->location, "half arithmetic");
    body = inlinePtx(inst, "", 'h', ".bits", "abc") + " return a;";
  }
  support_.add(Section::Numbers, fmt::format("static __device__ {} {}({}) {{ {} }}", givesHalf ? "half" : "bool", name,
                                             parametersOf(inst, true), body));
}

bool CudaDialect::defineForHalfPairs(const Inst* inst, const std::string& name, Speller& speller) {
  const auto isAlike = [&](const Inst* operand) { return operand->type == inst->type; };
  if (!inst->type->holdsHalves() || inst->type->count == 3 || instructionFor(inst->op).empty() ||
      !std::ranges::all_of(inst->operands, isAlike) || !mayRequireVersion(job_, kHalfArithmetic)) {
    return false;
  }
  requireVersion(job_, kHalfArithmetic, inst->location, "half arithmetic");
  const std::string type = speller.type(inst->type);
  support_.add(kBitCast);
  const std::string_view words = inst->type->count == 2 ? "uint" : "uint2";
  size_t index = 0;
  const std::string casts = join(inst->operands, ", ", [&](const Inst*) {
    const size_t i = index++;
    return fmt::format("{} = bit_cast<{}>({})", "uvw"[i], words, "abc"[i]);
  });
  const auto step = [&](std::string_view part) { return inlinePtx(inst, "x2", 'r', part, "uvw"); };
  support_.add(Section::Numbers,
               fmt::format("static __device__ {0} {1}({2}) {{\n    {3} {4};\n    {5}\n    return bit_cast<{0}>(u);\n}}",
                           type, name, parametersOf(inst, false), words, casts,
                           inst->type->count == 2 ? step("") : step(".x") + "\n    " + step(".y")));
  return true;
}

Expr CudaDialect::doubleToHalf(const Expr& value) {
  defineHalf();
  support_.add(kDoubleToHalf);
  return spellCall("double_to_half", std::array{value});
}

std::string CudaDialect::halfConstant(const std::string& number) {
  defineHalf();
  support_.add(kHalfConstant);
  return fmt::format("half_constant({})", number);
}

}  // namespace shadeport::backend
