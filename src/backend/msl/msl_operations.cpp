#include <fmt/format.h>

#include <algorithm>

#include "backend/common/idioms.h"
#include "backend/common/shading_words.h"
#include "backend/common/speller.h"
#include "backend/msl/msl_dialect.h"
#include "backend/msl/msl_passes.h"
#include "ir/constant.h"
#include "support/text.h"

namespace shadeport::backend {
namespace {

using namespace ir;

constexpr Intrinsic kIntrinsics[] = {
    {Op::BitCount, "popcount({0})"},
    {Op::BitReverse, "reverse_bits({0})"},
    {Op::FindMsb, "31u - clz({0})", Scalars::Unsigned, Precedence::Additive},
    {Op::BitFieldExtract, "extract_bits({0}, {1}, {2})"},
    {Op::BitFieldInsert, "insert_bits({0}, {1}, {2}, {3})"},
    {Op::MulHigh, "mulhi({0}, {1})"},
    {Op::AddSaturate, "addsat({0}, {1})"},
    {Op::Sign, "sign({0})"},
    {Op::RoundEven, "rint({0})"},
    {Op::Fract, "fract({0})"},
    {Op::Asinh, "asinh({0})"},
    {Op::Acosh, "acosh({0})"},
    {Op::Atanh, "atanh({0})"},
    {Op::Fma, "fma({0}, {1}, {2})"},
    {Op::Ldexp, "ldexp({0}, {1})"},
    {Op::PackSnorm4x8, "pack_float_to_snorm4x8({0})"},
    {Op::PackUnorm4x8, "pack_float_to_unorm4x8({0})"},
    {Op::PackSnorm2x16, "pack_float_to_snorm2x16({0})"},
    {Op::PackUnorm2x16, "pack_float_to_unorm2x16({0})"},
    {Op::PackHalf2x16, "as_type<uint>(half2({0}))"},
    {Op::UnpackSnorm4x8, "unpack_snorm4x8_to_float({0})"},
    {Op::UnpackUnorm4x8, "unpack_unorm4x8_to_float({0})"},
    {Op::UnpackSnorm2x16, "unpack_snorm2x16_to_float({0})"},
    {Op::UnpackUnorm2x16, "unpack_unorm2x16_to_float({0})"},
    {Op::UnpackHalf2x16, "float2(as_type<half2>({0}))"},
    {Op::WaveElect, "simd_is_first()"},
    {Op::WaveAll, "simd_all({0})"},
    {Op::WaveAny, "simd_any({0})"},
    {Op::WaveBallot, "votes_of(simd_ballot({0}))"},
    {Op::WaveBroadcastFirst, "simd_broadcast_first({0})"},
    {Op::WaveBroadcast, "simd_broadcast({0}, ushort({1}))"},
    {Op::WaveShuffle, "simd_shuffle({0}, ushort({1}))"},
    {Op::WaveShuffleXor, "simd_shuffle_xor({0}, {1})"},
    {Op::WaveShuffleUp, "simd_shuffle_up({0}, {1})"},
    {Op::WaveShuffleDown, "simd_shuffle_down({0}, {1})"},
    {Op::QuadBroadcast, "quad_broadcast({0}, {1})"},
};

constexpr const char* kVotesOf = R"(static uint4 votes_of(simd_vote vote) {
    return uint4(as_type<uint2>((simd_vote::vote_t)vote), 0u, 0u);
})";

std::string reductionName(const Inst* inst) {
  constexpr std::array kCombiners = {"sum", "product", "min", "max", "and", "or", "xor"};
  constexpr std::array kScans = {"", "prefix_inclusive_", "prefix_exclusive_"};
  return fmt::format("simd_{}{}", kScans[inst->literals[1]], kCombiners[inst->literals[0]]);
}

/// A string literal in which no character has a meaning of its own.
std::string literalOf(std::string_view text) {
  return '"' +
         join(text, "",
              [](char c) {
                if (c == '"' || c == '\\' || c == '?') return fmt::format("\\{}", c);
                if (c == '\n') return std::string("\\n");
                return c >= ' ' && c <= '~' ? std::string(1, c)
                                            : fmt::format("\\{:03o}", static_cast<unsigned char>(c));
              }) +
         '"';
}

/// A function of floats has a fast form and a precise one, and no pragma chooses between them.
bool needsPreciseForm(const Inst* inst, bool isStrict) {
  if (!inst->type->holdsFloats() || inst->type->scalar()->bits != 32) return false;
  switch (inst->op) {
    // The fast forms give NaN for a large argument, are undefined on the axes, and have no stated accuracy.
    case Op::Tanh:
    case Op::Atan2:
    case Op::Rem: return true;
    // The fast forms are undefined for a NaN.
    case Op::Min:
    case Op::Max:
    case Op::Clamp: return isStrict;
    default: return false;
  }
}

/// A change of signedness alone reads better as a conversion.
bool isPlainCast(const Inst* bitcast) {
  const Type* from = bitcast->operands[0]->type;
  return bitcast->type->holdsIntegers() && from->holdsIntegers() && from->width() == bitcast->type->width();
}

}  // namespace

std::optional<std::string_view> MslDialect::literalSuffix(const Type* scalar) const {
  if (scalar->bits == 64) return scalar->holdsSigned() ? "l" : "ul";
  return scalar->bits == 16 && scalar->holdsFloats() ? "h" : Dialect::literalSuffix(scalar);
}

Expr MslDialect::floatFromBits(std::string_view bits) const {
  if (bits == "0x7F800000u") return {"INFINITY"};
  if (bits == "0xFF800000u") return {"-INFINITY", Precedence::Unary};
  return {fmt::format("as_type<float>({})", bits)};
}

Expr MslDialect::construct(const Type* type, const std::vector<Expr>& parts, Speller& speller) {
  if (type->is(TypeKind::Array) || type->is(TypeKind::Struct))
    return {speller.type(type) + speller.braced(type, parts)};
  const bool isSplat = type->is(TypeKind::Vector) && parts.size() == type->count &&
                       std::ranges::count(parts, parts[0].text, &Expr::text) == std::ssize(parts);
  return spellCall(speller.type(type), std::span(parts).first(isSplat ? 1 : parts.size()));
}

std::optional<Expr> MslDialect::operation(const Inst* inst, Speller& speller) {
  const Operands& in = inst->operands;
  if (isAtomic(inst->op)) return in[0]->is(Op::ImageTexel) ? texelAtomic(inst, speller) : atomic(inst, speller);
  if (isImageOp(inst->op)) return textureCall(inst, speller);
  switch (inst->op) {
    case Op::Barrier:
    case Op::WaveBarrier:
    case Op::Fence: return synchronization(inst);
    case Op::RawLoad:
    case Op::RawStore: return rawAccess(inst, speller);
    case Op::PointerAt: return pointerAt(inst, speller);
    case Op::Print: {
      std::vector<Expr> arguments = speller.values(in);
      arguments.insert(arguments.begin(), Expr{literalOf(job_.module.printFormats[inst->literals[0]])});
      return spellCall("os_log_default.log", arguments);
    }
    case Op::WaveReduce: return spellCall(reductionName(inst), speller.values(in));
    case Op::QuadSwap:
      return Expr{fmt::format("quad_shuffle_xor({}, {})", speller.value(in[0]).text, inst->literals[0])};
    case Op::FindMsb:
      if (inst->type->scalar()->bits != 64) break;
      return Expr{"63ul - " + spellCall("clz", speller.values(in)).text, Precedence::Additive};
    case Op::WaveBallot: define(kVotesOf); break;
    case Op::Bitcast:
      if (isPlainCast(inst)) return std::nullopt;
      if (in[0]->is(Op::AtomicLoad) && in[0]->has(kInline) && in[0]->type->bits == 32 &&
          inst->type->is(TypeKind::Uint)) {
        return atomic(in[0], speller, true);
      }
      return spellCall("as_type<" + speller.type(inst->type) + ">", speller.values(in));
    case Op::Select:
      if (in[0]->type->isScalar()) return std::nullopt;
      return spellIntrinsic({Op::Select, "select({2}, {1}, {0})"}, speller.values(in), "");
    default: break;
  }
  std::optional<Expr> call = intrinsic(inst, speller);
  if (call && needsPreciseForm(inst, !job_.reflection.allowsFastMath)) call->text.insert(0, "precise::");
  return call;
}

std::optional<Expr> MslDialect::intrinsic(const Inst* inst, Speller& speller) const {
  const Operands& in = inst->operands;
  if (isSaturation(job_.module, inst)) {
    return spellCall("saturate", std::array{speller.value(in[0])});
  }
  const Intrinsic* row = findIntrinsic(kIntrinsics, inst);
  if (row == nullptr) row = findIntrinsic(shadingIntrinsics(), inst);
  if (row == nullptr) return std::nullopt;
  return spellIntrinsic(*row, speller.values(in), speller.type(inst->type));
}

std::vector<std::string> MslDialect::statements(const Inst* inst, const std::string& name, Speller& speller) {
  if (!isFollowedByFence(inst)) return {};
  const std::string result = name.empty() ? "" : speller.declaration(inst->type, name) + " = ";
  return {result + speller.expression(inst).text + ";", textureFence(texturePointerOf(inst), speller) + ";"};
}

}  // namespace shadeport::backend
