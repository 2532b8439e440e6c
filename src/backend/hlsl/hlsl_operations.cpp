#include <fmt/format.h>

#include <algorithm>

#include "backend/common/idioms.h"
#include "backend/common/shading_words.h"
#include "backend/common/speller.h"
#include "backend/hlsl/hlsl_dialect.h"
#include "backend/hlsl/hlsl_images.h"
#include "ir/constant.h"

namespace shadeport::backend {
namespace {

using namespace ir;

constexpr Intrinsic kIntrinsics[] = {
    {Op::BitCount, "countbits({0})"},
    {Op::BitReverse, "reversebits({0})"},
    {Op::FindLsb, "firstbitlow({0})"},
    {Op::FindMsb, "{T}(firstbithigh({0}))", Scalars::Signed},
    {Op::FindMsb, "firstbithigh({0})"},
    {Op::Sign, "{T}(sign({0}))"},
    {Op::IntegerDot, "dot({0}, {1})"},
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

Expr rawAccess(const Inst* inst, Speller& speller) {
  const Operands& in = inst->operands;
  const bool isLoad = inst->is(Op::RawLoad);
  const std::string_view verb = isLoad ? "Load" : "Store";
  const Type* type = isLoad ? inst->type : in[2]->type;
  std::vector<Expr> arguments = speller.values(std::span(in).subspan(1));
  if (in[0]->is(Op::PointerAt)) {
    arguments[0] = speller.value(in[0]->operands[0]);
    arguments.push_back({std::to_string(in[0]->literals[0])});
    return spellCall(fmt::format("vk::RawBuffer{}<{}>", verb, speller.type(type)), arguments);
  }
  const bool isWords = type->holdsUnsigned() && type->scalar()->bits == 32;
  const std::string suffix = !isWords           ? fmt::format("<{}>", speller.type(type))
                             : type->isScalar() ? ""
                                                : std::to_string(type->count);
  return spellCall(fmt::format("{}.{}{}", speller.value(in[0]).text, verb, suffix), arguments);
}

/// `asfloat`, `asuint16` and their kin.
std::string reinterpreter(const Type* type) {
  const std::string_view kind = type->holdsFloats() ? "float" : type->holdsSigned() ? "int" : "uint";
  return fmt::format("as{}{}", kind, type->scalar()->bits == 16 ? "16" : "");
}

Expr stringLiteral(std::string_view text) {
  std::string spelt = "\"";
  for (const char c : text) {
    const size_t escape = std::string_view("\"\\\a\b\f\n\r\t\v").find(c);
    spelt += escape == std::string_view::npos ? std::string{c} : std::string{'\\', "\"\\abfnrtv"[escape]};
  }
  return {spelt + "\""};
}

/// The function for an operation whose name depends on its literals or types; empty for any other.
std::string functionFor(const Inst* inst) {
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
    case Op::Fma: return inst->type->scalar()->bits == 64 ? "fma" : "";
    case Op::Sign: return inst->type->holdsSigned() && inst->type->scalar()->bits == 32 ? "sign" : "";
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
  std::string function(interlockedName(inst->op));
  if (inst->is(Op::AtomicCompareExchange) && inst->type->holdsFloats()) function += "FloatBitwise";
  if (isRaw)
    function = speller.value(pointer->operands[0]).text + "." + function + (inst->type->bits == 64 ? "64" : "");
  lines.push_back(spellCall(function, arguments).text + ";");
  return lines;
}

}  // namespace

Expr HlslDialect::floatFromBits(std::string_view bits) const { return {fmt::format("asfloat({})", bits)}; }

Expr HlslDialect::construct(const Type* type, const std::vector<Expr>& parts, Speller& speller) {
  const bool isSplat = type->is(TypeKind::Vector) && parts.size() == type->count && type->count > 2 &&
                       std::ranges::count(parts, parts[0].text, &Expr::text) == std::ssize(parts);
  if (parts.size() > 1 && !isSplat) return spellCall(speller.type(type), parts);
  return {fmt::format("({}){}", speller.type(type), parts.empty() ? "0" : parts[0].within(Precedence::Postfix)),
          Precedence::Unary};
}

/// HLSL reinterprets a double only as two words.
Expr HlslDialect::bitcastDoubles(const Inst* inst, Speller& speller) {
  const Type* from = inst->operands[0]->type;
  const Type* to = inst->type;
  const bool makesDouble = to->holdsDoubles();
  const Type* other = makesDouble ? from : to;
  const bool isPair = from->width() != to->width();
  const std::string shape = isPair || to->isScalar() ? "" : std::to_string(to->count);
  const Type* bits = job_.module.types.withKind(other, TypeKind::Uint);
  const auto recast = [&](const Type* type, const Expr& value) {
    return other == bits ? value : spellCall(isPair ? reinterpreter(type) : speller.type(type), std::array{value});
  };
  const Expr operand = speller.value(inst->operands[0]);
  if (makesDouble) {
    define(isPair ? "double double_from_bits(uint2 words) { return asdouble(words.x, words.y); }"
                  : fmt::format("double{0} double_from_bits(uint64_t{0} bits) {{ return asdouble(uint{0}(bits), "
                                "uint{0}(bits >> 32)); }}",
                                shape));
    return spellCall("double_from_bits", std::array{recast(bits, operand)});
  }
  const std::string_view function = isPair ? "asuint2" : "asuint64";
  define(
      fmt::format("{} {}(double{} value) {{\n    uint{} low, high;\n    asuint(value, low, high);\n    return {};\n}}",
                  speller.type(bits), function, shape, shape,
                  isPair ? "uint2(low, high)" : fmt::format("(uint64_t{}(high) << 32) | low", shape)));
  return recast(to, spellCall(function, std::array{operand}));
}

std::optional<Expr> HlslDialect::bitcast(const Inst* inst, Speller& speller) {
  const Type* from = inst->operands[0]->type;
  if (inst->type->holdsIntegers() && from->holdsIntegers()) return std::nullopt;
  if (inst->type->scalar()->bits == 64 || from->scalar()->bits == 64) return bitcastDoubles(inst, speller);
  return spellCall(reinterpreter(inst->type), speller.typedValues(inst->operands));
}

std::optional<Expr> HlslDialect::operation(const Inst* inst, Speller& speller) {
  const Operands& in = inst->operands;
  if (isImageOp(inst->op)) return imageOperation(inst, speller);
  if (inst->is(Op::RawLoad) || inst->is(Op::RawStore)) return rawAccess(inst, speller);
  if (inst->is(Op::Bitcast)) return bitcast(inst, speller);
  if (isSaturation(job_.module, inst)) return spellCall("saturate", std::array{speller.value(in[0])});
  if (inst->is(Op::Print)) {
    std::vector<Expr> arguments = speller.values(in);
    arguments.insert(arguments.begin(), stringLiteral(job_.module.printFormats.at(inst->literals[0])));
    return spellCall("printf", arguments);
  }
  if (inst->is(Op::ReadClock)) {
    return Expr{
        fmt::format("vk::ReadClock(vk::{}Scope)", inst->literalAs<Scope>(0) == Scope::Wave ? "Subgroup" : "Device")};
  }
  if (inst->is(Op::PackedDot)) {
    const bool isSigned = inst->literals[0] != 0;
    const Expr sum = spellCall(isSigned ? "dot4add_i8packed" : "dot4add_u8packed",
                               std::array{speller.value(in[0]), speller.value(in[1]), Expr{"0"}});
    return isSigned == inst->type->holdsSigned() ? sum : spellCall(speller.type(inst->type), std::array{sum});
  }
  // DXC's SPIR-V cuts an integer to the float's width before it converts.
  if (job_.options.vulkanAttributes && inst->is(Op::Convert) && inst->type->holdsFloats() &&
      in[0]->type->holdsIntegers() && in[0]->type->scalar()->bits > inst->type->scalar()->bits) {
    const Type* asWide = job_.module.types.withKind(in[0]->type, TypeKind::Float);
    return spellCall(speller.type(inst->type), std::array{spellCall(speller.type(asWide), speller.values(in))});
  }
  // DXC's SPIR-V makes `!=` false for a NaN.
  if (job_.options.vulkanAttributes && inst->is(Op::Ne) && in[0]->type->holdsFloats()) {
    return spellOperator(
        {Op::Not, inst->type, {spellOperator({Op::Eq, inst->type, speller.values(in)}).value_or(Expr())}});
  }
  return intrinsic(inst, speller);
}

std::optional<Expr> HlslDialect::intrinsic(const Inst* inst, Speller& speller) {
  const Operands& in = inst->operands;
  if (const std::string function = functionFor(inst); !function.empty())
    return spellCall(function, speller.typedValues(in));
  // DXC's fmod scales the quotient's fraction, so that fmod(7, 3) is a little less than 1.
  if (inst->is(Op::Rem)) return std::nullopt;
  if (const Inst* half = operandOfLoneHalf(inst))
    return spellCall(inst->is(Op::Extract) ? "f16tof32" : "f32tof16", std::array{speller.value(half)});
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
  if (asksDimensions(inst)) return imageDimensions(inst, name, speller);
  if (!inst->is(Op::BufferSize) && !inst->is(Op::ArrayLength)) return {};
  const std::string results =
      inst->is(Op::BufferSize) ? name : name + ", " + speller.namer().claim("stride", "", NameLevel::Local);
  return {"uint " + results + ";",
          fmt::format("{}.GetDimensions({});", speller.value(inst->operands[0]).text, results)};
}

}  // namespace shadeport::backend
