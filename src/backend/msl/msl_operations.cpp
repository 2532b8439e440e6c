#include <fmt/format.h>

#include <algorithm>

#include "backend/common/shading_words.h"
#include "backend/common/speller.h"
#include "backend/msl/msl_dialect.h"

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
    {Op::Sign, "sign({0})"},
    {Op::RoundEven, "rint({0})"},
    {Op::Fract, "fract({0})"},
    {Op::Asinh, "asinh({0})"},
    {Op::Acosh, "acosh({0})"},
    {Op::Atanh, "atanh({0})"},
    // The fast forms of these give NaN for a large argument, and at the origin.
    {Op::Tanh, "precise::tanh({0})"},
    {Op::Atan2, "precise::atan2({0}, {1})"},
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
    ulong bits = (simd_vote::vote_t)vote;
    return uint4(uint(bits), uint(bits >> 32), 0u, 0u);
})";

// Before Metal 3.2, a barrier is the only way to order memory, and one for the SIMD-group waits for the fewest threads.
constexpr const char* kMemoryFence = R"(#if __METAL_VERSION__ >= 320
#define memory_fence(flags, scope) atomic_thread_fence(flags, memory_order_seq_cst, scope)
#else
#define memory_fence(flags, scope) simdgroup_barrier(flags)
#endif)";

// The weak form may fail although the values are equal.
constexpr const char* kCompareExchange =
    R"(static {1} compare_exchange({0} atomic_{1}* place, {1} comparator, {1} value) {{
    {1} found = comparator;
    while (!atomic_compare_exchange_weak_explicit(place, &found, value, memory_order_relaxed, memory_order_relaxed) &&
           found == comparator) {{
    }}
    return found;
}})";

std::string memoryFlags(uint32_t fences) {
  const bool device = (fences & kFenceBuffers) != 0;
  if ((fences & kFenceWorkgroup) == 0) return device ? "mem_flags::mem_device" : "mem_flags::mem_none";
  return device ? "mem_flags::mem_device | mem_flags::mem_threadgroup" : "mem_flags::mem_threadgroup";
}

std::string reductionName(const Inst* inst) {
  constexpr std::array kCombiners = {"sum", "product", "min", "max", "and", "or", "xor"};
  constexpr std::array kScans = {"", "prefix_inclusive_", "prefix_exclusive_"};
  return fmt::format("simd_{}{}", kScans[inst->literals[1]], kCombiners[inst->literals[0]]);
}

std::string_view atomicVerb(Op op) {
  switch (op) {
    case Op::AtomicLoad: return "load";
    case Op::AtomicStore: return "store";
    case Op::AtomicAdd: return "fetch_add";
    case Op::AtomicSub: return "fetch_sub";
    case Op::AtomicMin: return "fetch_min";
    case Op::AtomicMax: return "fetch_max";
    case Op::AtomicAnd: return "fetch_and";
    case Op::AtomicOr: return "fetch_or";
    case Op::AtomicXor: return "fetch_xor";
    default: return "exchange";
  }
}

/// A vector's component has no address in Metal, so it is counted from the vector's.
Expr atomicAddress(const Inst* pointer, const std::string& pointerType, Speller& speller) {
  const Inst* root = rootOf(pointer);
  Operands path = pathOf(pointer);
  const Type* parent = root->pointee();
  for (size_t i = 0; i + 1 < path.size(); ++i) parent = parent->child(static_cast<uint32_t>(path[i]->bits));
  std::string step;
  if (parent->is(TypeKind::Vector)) {
    step = " + " + speller.value(path.back()).within(Precedence::Multiplicative);
    path.pop_back();
  }
  return {fmt::format("({})&{}{}", pointerType, speller.place(root, path).text, step)};
}

}  // namespace

Expr MslDialect::floatFromBits(std::string_view bits) const { return {fmt::format("as_type<float>({})", bits)}; }

Expr MslDialect::construct(const Type* type, const std::vector<Expr>& parts, Speller& speller) {
  if (type->is(TypeKind::Array) || type->is(TypeKind::Struct))
    return {speller.type(type) + speller.braced(type, parts)};
  const bool isSplat = type->is(TypeKind::Vector) && parts.size() == type->count &&
                       std::ranges::count(parts, parts[0].text, &Expr::text) == std::ssize(parts);
  return spellCall(speller.type(type), std::span(parts).first(isSplat ? 1 : parts.size()));
}

// Floats come here from coherent buffers, and go as their bits.
Expr MslDialect::atomic(const Inst* inst, Speller& speller) {
  const Inst* pointer = inst->operands[0];
  const Type* type = inst->is(Op::AtomicLoad) ? inst->type : inst->operands[1]->type;
  const std::string_view scalar = type->holdsSigned() ? "int" : "uint";
  const std::string_view space = pointer->type->space == Space::Workgroup ? "threadgroup" : "device";
  std::vector<Expr> arguments = {atomicAddress(pointer, fmt::format("{} atomic_{}*", space, scalar), speller)};
  for (const Inst* value : std::span(inst->operands).subspan(1)) {
    arguments.push_back(type->holdsFloats() ? spellCall("as_type<uint>", std::array{speller.value(value)})
                                            : speller.value(value));
  }
  if (inst->is(Op::AtomicCompareExchange)) {
    define(fmt::format(fmt::runtime(kCompareExchange), space, scalar));
    return spellCall("compare_exchange", arguments);
  }
  arguments.push_back({"memory_order_relaxed"});
  Expr call = spellCall(fmt::format("atomic_{}_explicit", atomicVerb(inst->op)), arguments);
  return inst->type->holdsFloats() ? spellCall("as_type<float>", std::array{call}) : call;
}

Expr MslDialect::fence(const Inst* inst) {
  constexpr std::array kScopes = {"simdgroup", "threadgroup", "device"};
  define(kMemoryFence);
  return {fmt::format("memory_fence({}, thread_scope_{})", memoryFlags(inst->literals[0]), kScopes[inst->literals[1]])};
}

std::optional<Expr> MslDialect::operation(const Inst* inst, Speller& speller) {
  const Operands& in = inst->operands;
  if (isAtomic(inst->op)) return atomic(inst, speller);
  switch (inst->op) {
    case Op::Barrier: return Expr{"threadgroup_barrier(" + memoryFlags(inst->literals[0]) + ")"};
    case Op::WaveBarrier: return Expr{"simdgroup_barrier(" + memoryFlags(inst->literals[0]) + ")"};
    case Op::Fence: return fence(inst);
    case Op::WaveReduce: return spellCall(reductionName(inst), speller.values(in));
    case Op::QuadSwap:
      return Expr{fmt::format("quad_shuffle_xor({}, {})", speller.value(in[0]).text, inst->literals[0])};
    case Op::WaveBallot: define(kVotesOf); break;
    case Op::Bitcast:
      if (inst->type->holdsIntegers() && in[0]->type->holdsIntegers()) return std::nullopt;
      return spellCall("as_type<" + speller.type(inst->type) + ">", speller.values(in));
    case Op::Select:
      if (in[0]->type->isScalar()) return std::nullopt;
      return spellIntrinsic({Op::Select, "select({2}, {1}, {0})"}, speller.values(in), "");
    default: break;
  }
  const Intrinsic* row = findIntrinsic(kIntrinsics, inst);
  if (row == nullptr) row = findIntrinsic(shadingIntrinsics(), inst);
  if (row == nullptr) return std::nullopt;
  return spellIntrinsic(*row, speller.values(in), speller.type(inst->type));
}

}  // namespace shadeport::backend
