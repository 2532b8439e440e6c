#include <fmt/format.h>

#include <algorithm>

#include "backend/common/idioms.h"
#include "backend/common/speller.h"
#include "backend/common/version_gate.h"
#include "backend/cuda/cuda_byte_products.h"
#include "backend/cuda/cuda_dialect.h"
#include "backend/cuda/cuda_images.h"
#include "ir/constant.h"
#include "ir/image_operands.h"
#include "support/text.h"

namespace shadeport::backend {
namespace {

using namespace ir;

Expr builtin(Builtin which) {
  return {which == Builtin::LocalInvocationId ? "threadIdx" : which == Builtin::WorkgroupId ? "blockIdx" : "gridDim"};
}

// For before sm_80: a butterfly where all lanes are there, else each lane's value in turn.
constexpr Snippet kReductionByShuffles = {Section::Functions, R"(template <typename T, typename Combine>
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
})"};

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

constexpr Snippet kPackHalves = {
    Section::Numbers,
    "static __device__ uint pack_half2x16(float2 v) { return float_to_half_bits(v.x) | uint(float_to_half_bits(v.y)) "
    "<< 16; }",
    {&kFloatToHalf}};
constexpr Snippet kUnpackHalves = {
    Section::Numbers,
    "static __device__ float2 unpack_half2x16(uint v) { return {half_bits_to_float(v), half_bits_to_float(v >> 16)}; }",
    {&kHalfToFloat}};

// As a statement, `ulonglong(clock64())` would declare a function.
constexpr Snippet kWaveClock = {Section::Functions, "static __device__ ulonglong wave_clock() { return clock64(); }"};

constexpr Snippet kDeviceClock = {Section::Functions, R"(static __device__ ulonglong device_clock() {
    ulonglong nanoseconds;
    asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(nanoseconds));
    return nanoseconds;
})"};

/// The text as a C string. Octal escapes end after three digits, and a `?` could start a trigraph.
std::string stringLiteral(std::string_view text) {
  std::string literal = "\"";
  for (const char c : text) {
    const auto byte = static_cast<unsigned char>(c);
    if (c == '"' || c == '\\' || (c == '?' && literal.back() == '?')) literal += '\\';
    literal += c == '\n' ? "\\n" : byte < ' ' || byte > '~' ? fmt::format("\\{:03o}", byte) : std::string(1, c);
  }
  return literal + '"';
}

}  // namespace

Expr CudaDialect::floatFromBits(std::string_view bits) const { return {fmt::format("__uint_as_float({})", bits)}; }

Expr CudaDialect::component(const Expr& vector, const Expr& index) {
  support_.add(Section::Functions,
               "template <typename V> static __device__ auto& component(V&& v, uint i) { return (&v.x)[i]; }");
  return spellCall("component", std::array{vector, index});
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
  std::string function = inst->is(Op::Swizzle) ? "" : "make_" + speller.type(inst->type);
  std::vector<std::string> chosen;
  for (uint32_t i = 0; i < inst->type->count; ++i) {
    chosen.push_back(components[inst->is(Op::Swizzle) ? inst->literals[i] : i % components.size()]);
    if (inst->is(Op::Swizzle)) function += chosen.back().back();
  }
  if (inst->is(Op::Swizzle) && !speller.namer().isFree(function, NameLevel::File)) function.insert(0, "swizzle_");
  support_.add(Section::Vectors, vectorFunction(speller.type(inst->type), function, parameters, chosen));
  return spellCall(function, speller.values(inst->operands));
}

Expr CudaDialect::reduceVotes(const Inst* inst, Speller& speller) {
  const Type* vector = inst->operands[0]->type;
  const std::string_view name = info(inst->op).name;
  const auto component = [](char c) { return std::string("a.") + c; };
  support_.add(Section::Vectors,
               fmt::format("static __device__ bool {}({} a) {{ return {}; }}", name, speller.type(vector),
                           join(std::string_view("xyzw").substr(0, vector->count), inst->is(Op::Any) ? " || " : " && ",
                                component)));
  return spellCall(name, speller.values(inst->operands));
}

Expr CudaDialect::waveOperation(const Inst* inst, Speller& speller) {
  const std::vector<Expr> in = speller.values(inst->operands);
  if (const Intrinsic* row = findIntrinsic(kWaveIntrinsics, inst)) return spellIntrinsic(*row, in, "");
  constexpr std::array kNames = {"add", "", "min", "max", "and", "or", "xor"};
  constexpr std::array kSteps = {"a + b", "", "min(a, b)", "max(a, b)", "a & b", "a | b", "a ^ b"};
  const uint32_t combiner = inst->literals[0];
  if (hasVersion(job_, {8, 0})) {
    requireVersion(job_, {8, 0}, inst->location, "a native reduction");
    return spellCall(fmt::format("__reduce_{}_sync", kNames[combiner]), std::array{in[1], in[0]});
  }
  support_.add(kReductionByShuffles);
  support_.add(Section::Functions,
               fmt::format(fmt::runtime(kReduction), speller.type(inst->type), kNames[combiner], kSteps[combiner]));
  return spellCall(std::string("wave_reduce_") + kNames[combiner], in);
}

Expr CudaDialect::imageOperation(const Inst* inst, Speller& speller) {
  if (inst->op >= Op::ImageSize) return imageQuery(inst, support_, speller);
  if (!isStorageLike(imageIn(inst->operands[0]->type))) return textureOperation(inst, support_, speller);
  const bool isCoherent = std::ranges::any_of(job_.module.globals, [](const Inst* global) {
    return global->is(Op::Global) && global->type->space == Space::Handle && global->global->coherent;
  });
  return storageImageOperation(inst, isCoherent, support_, speller);
}

std::optional<Expr> CudaDialect::operation(const Inst* inst, Speller& speller) {
  if (isAtomic(inst->op)) return atomic(inst, speller);
  if (inst->has(kMasked)) return waveOperation(inst, speller);
  if (isImageOp(inst->op)) return imageOperation(inst, speller);
  if (auto product = byteProduct(job_, inst, speller)) return product;
  if (const Inst* half = operandOfLoneHalf(inst)) {
    const bool unpacks = inst->is(Op::Extract);
    support_.add(unpacks ? kHalfToFloat : kFloatToHalf);
    const Expr call = spellCall(unpacks ? "half_bits_to_float" : "float_to_half_bits", std::array{speller.value(half)});
    return unpacks ? call : spellCall("uint", std::array{call});
  }
  const auto call = [&](const Snippet& snippet, std::string_view name) {
    support_.add(snippet);
    return spellCall(name, speller.values(inst->operands));
  };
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
    case Op::RawLoad:
    case Op::RawStore: return rawAccess(inst, speller);
    case Op::PointerAt: return pointerAt(inst, speller);
    case Op::PackHalf2x16: return call(kPackHalves, "pack_half2x16");
    case Op::UnpackHalf2x16: return call(kUnpackHalves, "unpack_half2x16");
    case Op::ReadClock:
      return inst->literalAs<Scope>(0) == Scope::Device ? call(kDeviceClock, "device_clock")
                                                        : call(kWaveClock, "wave_clock");
    case Op::Print: {
      std::vector<Expr> arguments = speller.values(inst->operands);
      arguments.insert(arguments.begin(), Expr{stringLiteral(job_.module.printFormats[inst->literals[0]])});
      return spellCall("printf", arguments);
    }
    default: break;
  }
  return arithmetic(inst, speller);
}

}  // namespace shadeport::backend
