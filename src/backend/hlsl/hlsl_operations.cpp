#include <fmt/format.h>

#include <algorithm>

#include "backend/common/shading_words.h"
#include "backend/common/speller.h"
#include "backend/hlsl/hlsl_dialect.h"

namespace shadeport::backend {
namespace {

using namespace ir;

constexpr Intrinsic kIntrinsics[] = {
    {Op::BitCount, "countbits({0})"},
    {Op::BitReverse, "reversebits({0})"},
    {Op::FindLsb, "firstbitlow({0})"},
    {Op::FindMsb, "{T}(firstbithigh({0}))", Scalars::Signed},
    {Op::FindMsb, "firstbithigh({0})"},
    {Op::Sign, "{T}(sign({0}))", Scalars::Floats},
    {Op::Sign, "sign({0})"},
    {Op::RoundEven, "round({0})"},
    {Op::Fract, "frac({0})"},
    {Op::Radians, "radians({0})"},
    {Op::Degrees, "degrees({0})"},
    {Op::Fma, "mad({0}, {1}, {2})"},
    {Op::Mix, "lerp({0}, {1}, {2})"},
    {Op::Reflect, "reflect({0}, {1})"},
    {Op::MatrixProduct, "mul({1}, {0})"},
    {Op::PackHalf2x16, "pack_half2x16({0})"},
    {Op::UnpackHalf2x16, "unpack_half2x16({0})"},
    {Op::WaveElect, "WaveIsFirstLane()"},
    {Op::WaveAll, "WaveActiveAllTrue({0})"},
    {Op::WaveAny, "WaveActiveAnyTrue({0})"},
    {Op::WaveAllEqual, "all(WaveActiveAllEqual({0}))"},
    {Op::WaveBallot, "WaveActiveBallot({0})"},
    {Op::WaveBroadcastFirst, "WaveReadLaneFirst({0})"},
    {Op::WaveBroadcast, "WaveReadLaneAt({0}, {1})"},
    {Op::WaveShuffle, "WaveReadLaneAt({0}, {1})"},
    {Op::QuadBroadcast, "QuadReadLaneAt({0}, {1})"},
};

/// HLSL 2021's `&&`, `||` and `?:` take scalars only.
constexpr Intrinsic kVectorLogic[] = {
    {Op::And, "and({0}, {1})", Scalars::Bools},
    {Op::Or, "or({0}, {1})", Scalars::Bools},
    {Op::Select, "select({0}, {1}, {2})"},
};

std::string barrierName(uint32_t fences) {
  if ((fences & ~kFenceWorkgroup) == 0) return "GroupMemoryBarrier";
  return (fences & kFenceWorkgroup) == 0 ? "DeviceMemoryBarrier" : "AllMemoryBarrier";
}

std::string rawMethod(std::string_view verb, const Inst* buffer, const Type* value, Speller& speller) {
  return fmt::format("{}.{}{}", speller.name(buffer), verb, value->isScalar() ? "" : std::to_string(value->count));
}

/// The function for an operation whose name depends on its literals or types; empty for any other.
std::string functionFor(const Inst* inst, Speller& speller) {
  constexpr std::array kWhole = {"Sum", "Product", "Min", "Max", "BitAnd", "BitOr", "BitXor"};
  constexpr std::array kAcross = {"", "X", "Y", "Diagonal"};
  switch (inst->op) {
    case Op::Builtin:
      return inst->literalAs<Builtin>(0) == Builtin::LaneIndex ? "WaveGetLaneIndex" : "WaveGetLaneCount";
    case Op::Barrier: return barrierName(inst->literals[0]) + "WithGroupSync";
    // A wave's lanes run in step, so ordering their memory is all that is left to do.
    case Op::WaveBarrier:
    case Op::Fence: return barrierName(inst->literals[0]);
    case Op::QuadSwap: return std::string("QuadReadAcross") + kAcross[inst->literals[0]];
    case Op::WaveReduce:
      return std::string(inst->literalAs<Scan>(1) == Scan::Whole ? "WaveActive" : "WavePrefix") +
             kWhole[inst->literals[0]];
    case Op::Bitcast:
      if (inst->type->holdsIntegers() && inst->operands[0]->type->holdsIntegers()) return "";
      return "as" + speller.type(inst->type->scalar());
    default: return "";
  }
}

std::string_view interlockedName(Op op) {
  switch (op) {
    case Op::AtomicAdd: return "InterlockedAdd";
    case Op::AtomicMin: return "InterlockedMin";
    case Op::AtomicMax: return "InterlockedMax";
    case Op::AtomicAnd: return "InterlockedAnd";
    case Op::AtomicOr: return "InterlockedOr";
    case Op::AtomicXor: return "InterlockedXor";
    case Op::AtomicExchange: return "InterlockedExchange";
    default: return "InterlockedCompareExchange";
  }
}

std::vector<std::string> interlocked(const Inst* inst, std::string old, Speller& speller) {
  const Inst* pointer = inst->operands[0];
  const bool isRaw = pointer->is(Op::RawAddress);
  std::vector<Expr> arguments = {speller.value(isRaw ? pointer->operands[1] : pointer)};
  // A raw buffer compares by the value's type.
  const auto values = std::span(inst->operands).subspan(1);
  for (const Expr& value : isRaw ? speller.typedValues(values) : speller.values(values)) arguments.push_back(value);
  if (old.empty() && (inst->is(Op::AtomicExchange) || inst->is(Op::AtomicCompareExchange)))
    old = speller.nameLocal(inst);
  std::vector<std::string> lines;
  if (!old.empty()) {
    lines.push_back(speller.declaration(inst->type, old) + ";");
    arguments.push_back({old});
  }
  const std::string owner = isRaw ? speller.name(pointer->operands[0]) + "." : "";
  lines.push_back(owner + spellCall(interlockedName(inst->op), arguments).text + ";");
  return lines;
}

}  // namespace

Expr HlslDialect::floatFromBits(std::string_view bits) const { return {fmt::format("asfloat({})", bits)}; }

Expr HlslDialect::construct(const Type* type, const std::vector<Expr>& parts, Speller& speller) {
  if (parts.size() > 1) return spellCall(speller.type(type), parts);
  return {fmt::format("({}){}", speller.type(type), parts.empty() ? "0" : parts[0].within(Precedence::Postfix)),
          Precedence::Unary};
}

std::optional<Expr> HlslDialect::operation(const Inst* inst, Speller& speller) {
  const Operands& in = inst->operands;
  if (inst->is(Op::RawLoad) || inst->is(Op::RawStore)) {
    const bool isLoad = inst->is(Op::RawLoad);
    return spellCall(rawMethod(isLoad ? "Load" : "Store", in[0], isLoad ? inst->type : in[2]->type, speller),
                     speller.values(std::span(in).subspan(1)));
  }
  if (const std::string function = functionFor(inst, speller); !function.empty())
    return spellCall(function, speller.typedValues(in));

  // DXC's SPIR-V makes `!=` false for a NaN.
  if (vulkanAttributes_ && inst->is(Op::Ne) && in[0]->type->holdsFloats()) {
    return spellOperator(
        {Op::Not, inst->type, {spellOperator({Op::Eq, inst->type, speller.values(in)}).value_or(Expr())}});
  }

  const bool isVectorLogic = std::ranges::any_of(
      in, [](const Inst* operand) { return operand->type->is(TypeKind::Vector) && operand->type->holdsBools(); });
  const Intrinsic* row = isVectorLogic ? findIntrinsic(kVectorLogic, inst) : nullptr;
  if (row == nullptr) row = findIntrinsic(kIntrinsics, inst);
  if (row == nullptr) row = findIntrinsic(shadingIntrinsics(), inst);
  if (row == nullptr) return std::nullopt;
  if (inst->is(Op::PackHalf2x16))
    define("uint pack_half2x16(float2 v) { return f32tof16(v.x) | (f32tof16(v.y) << 16); }");
  if (inst->is(Op::UnpackHalf2x16))
    define("float2 unpack_half2x16(uint word) { return f16tof32(uint2(word, word >> 16)); }");
  return spellIntrinsic(*row, speller.typedValues(in), speller.type(inst->type));
}

std::vector<std::string> HlslDialect::statements(const Inst* inst, const std::string& name, Speller& speller) {
  if (isAtomic(inst->op)) return interlocked(inst, name, speller);
  if (!inst->is(Op::BufferSize) && !inst->is(Op::ArrayLength)) return {};
  const std::string results =
      inst->is(Op::BufferSize) ? name : name + ", " + speller.namer().claim("stride", "", NameLevel::Local);
  return {"uint " + results + ";", fmt::format("{}.GetDimensions({});", speller.name(inst->operands[0]), results)};
}

}  // namespace shadeport::backend
