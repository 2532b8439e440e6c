#include <fmt/format.h>

#include "backend/common/speller.h"
#include "backend/msl/msl_dialect.h"
#include "ir/constant.h"

namespace shadeport::backend {
namespace {

using namespace ir;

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

// Metal has no such operations on 64 bits.
constexpr const char* kAddByHalves = R"(static void atomic_add_by_halves({0} atomic_uint* halves, ulong value) {{
    uint low = uint(value);
    uint old = atomic_fetch_add_explicit(halves, low, memory_order_relaxed);
    atomic_fetch_add_explicit(halves + 1, uint(value >> 32) + uint(old + low < old), memory_order_relaxed);
}})";

constexpr const char* kBitsByHalves = R"(static void atomic_{1}_by_halves({0} atomic_uint* halves, ulong value) {{
    atomic_fetch_{1}_explicit(halves, uint(value), memory_order_relaxed);
    atomic_fetch_{1}_explicit(halves + 1, uint(value >> 32), memory_order_relaxed);
}})";

// One buffer is read and written under several types.
constexpr const char* kLoadAt = R"(template <typename T>
static T load_at({0} uint* buffer, uint offset) {{
    typedef T __attribute__((may_alias)) Aliased;
    return *({0} Aliased*)(({0} uchar*)buffer + offset);
}})";

constexpr const char* kStoreAt = R"(template <typename T>
static void store_at(device uint* buffer, uint offset, T value) {
    typedef T __attribute__((may_alias)) Aliased;
    *(device Aliased*)((device uchar*)buffer + offset) = value;
})";

/// The space without its `const`.
std::string_view atomicSpace(const Inst* pointer) {
  const std::string_view space = mslAddressSpace(rootOf(pointer));
  return space == "const device" ? "device" : space;
}

}  // namespace

std::string_view mslAtomicVerb(const Inst* atomic) {
  const bool isWide = atomic->type->bits == 64;
  switch (atomic->op) {
    case Op::AtomicLoad: return "load";
    case Op::AtomicStore: return "store";
    case Op::AtomicAdd: return "fetch_add";
    case Op::AtomicSub: return "fetch_sub";
    case Op::AtomicMin: return isWide ? "min" : "fetch_min";
    case Op::AtomicMax: return isWide ? "max" : "fetch_max";
    case Op::AtomicAnd: return "fetch_and";
    case Op::AtomicOr: return "fetch_or";
    case Op::AtomicXor: return "fetch_xor";
    default: return "exchange";
  }
}

// A vector's component has no address in Metal, so it is counted from the vector's.
Expr MslDialect::addressOf(const Inst* pointer, const std::string& pointerType, Speller& speller) {
  if (pointer->is(Op::RawAddress)) {
    const std::vector<Expr> in = speller.values(pointer->operands);
    return {fmt::format("({})(({} uchar*){} + {})", pointerType, atomicSpace(pointer), in[0].within(Precedence::Unary),
                        in[1].within(Precedence::Multiplicative)),
            Precedence::Unary};
  }
  const Inst* root = rootOf(pointer);
  Operands path = pathOf(pointer);
  const Type* parent = root->pointee();
  for (size_t i = 0; i + 1 < path.size(); ++i) parent = parent->child(static_cast<uint32_t>(path[i]->bits));
  std::string step;
  if (parent->is(TypeKind::Vector) && !path.empty()) {
    if (!isZeroConstant(path.back())) step = " + " + speller.value(path.back()).within(Precedence::Multiplicative);
    path.pop_back();
  }
  return {fmt::format("({})&{}{}", pointerType, speller.place(root, path).text, step),
          step.empty() ? Precedence::Unary : Precedence::Additive};
}

Expr MslDialect::atomic(const Inst* inst, Speller& speller, bool givesBits) {
  const Inst* pointer = inst->operands[0];
  const Type* type = inst->is(Op::AtomicLoad) ? inst->type : inst->operands[1]->type;
  const std::string_view space = atomicSpace(pointer);
  // What a coherent buffer holds in other widths has no atomic load or store.
  if (type->bits != 32 && (inst->is(Op::AtomicLoad) || inst->is(Op::AtomicStore))) {
    const Expr address = addressOf(pointer, fmt::format("volatile {} {}*", space, speller.type(type)), speller);
    const std::string place = "*" + address.within(Precedence::Unary);
    if (inst->is(Op::AtomicLoad)) return spellCall(speller.type(type), std::array{Expr{place}});
    return {place + " = " + speller.value(inst->operands[1]).text};
  }
  if (type->bits == 64 && !inst->is(Op::AtomicMin) && !inst->is(Op::AtomicMax)) return atomicByHalves(inst, speller);
  // A float that is only moved goes as its bits, which every version and space can do.
  const bool asBits = type->holdsFloats() && !inst->is(Op::AtomicAdd) && !inst->is(Op::AtomicSub);
  const std::string scalar = asBits ? "uint" : speller.type(type);
  std::vector<Expr> arguments = {addressOf(pointer, fmt::format("{} atomic_{}*", space, scalar), speller)};
  for (const Inst* value : std::span(inst->operands).subspan(1)) {
    arguments.push_back(asBits ? spellCall("as_type<uint>", std::array{speller.value(value)}) : speller.value(value));
  }
  std::string function = "compare_exchange";
  if (inst->is(Op::AtomicCompareExchange)) {
    define(fmt::format(fmt::runtime(kCompareExchange), space, scalar));
  } else {
    function = fmt::format("atomic_{}_explicit", mslAtomicVerb(inst));
    arguments.push_back({"memory_order_relaxed"});
  }
  Expr call = spellCall(function, arguments);
  return asBits && inst->type->holdsFloats() && !givesBits ? spellCall("as_type<float>", std::array{call}) : call;
}

Expr MslDialect::atomicByHalves(const Inst* inst, Speller& speller) {
  const Inst* pointer = inst->operands[0];
  const std::string_view space = atomicSpace(pointer);
  const bool adds = inst->is(Op::AtomicAdd) || inst->is(Op::AtomicSub);
  const std::string_view verb = adds ? "add" : mslAtomicVerb(inst).substr(std::string_view("fetch_").size());
  define(fmt::format(fmt::runtime(adds ? kAddByHalves : kBitsByHalves), space, verb));
  Expr value = speller.value(inst->operands[1]);
  if (inst->type->holdsSigned()) value = spellCall("ulong", std::array{value});
  if (inst->is(Op::AtomicSub)) value = {"-" + value.within(Precedence::Postfix)};
  const Expr address = addressOf(pointer, fmt::format("{} ulong*", space), speller);
  return {fmt::format("atomic_{}_by_halves(({} atomic_uint*){}, {})", verb, space, address.within(Precedence::Unary),
                      value.text)};
}

Expr MslDialect::rawAccess(const Inst* inst, Speller& speller) {
  if (const Inst* vector = inst->operands[0]; vector->pointee()->is(TypeKind::Vector)) {
    const std::vector<Expr> in = speller.values(inst->operands);
    const Inst* index = inst->operands[1];
    return {fmt::format("(({} {}*)&{})[{}] = {}", atomicSpace(vector), speller.type(vector->pointee()->element),
                        in[0].text, index->is(Op::Constant) ? std::to_string(index->bits) : in[1].text, in[2].text)};
  }
  if (inst->is(Op::RawStore)) {
    define(kStoreAt);
    return spellCall("store_at<" + speller.type(inst->operands[2]->type) + ">", speller.values(inst->operands));
  }
  define(fmt::format(fmt::runtime(kLoadAt),
                     inst->operands[0]->type->space == Space::Storage ? "const device" : "constant"));
  return spellCall("load_at<" + speller.type(inst->type) + ">", speller.values(inst->operands));
}

bool MslDialect::isCPointer(const Inst* root) const {
  return root->is(Op::PointerAt) && root->pointee()->is(TypeKind::Struct);
}

Expr MslDialect::pointerAt(const Inst* inst, Speller& speller) {
  const Type* pointee = inst->pointee();
  const Type* element = pointee->isRuntimeArray() ? pointee->element : pointee;
  std::string name = speller.type(element);
  if (addressesMayAlias_ && !element->is(TypeKind::Array)) {
    define(fmt::format("typedef {}{} __attribute__((may_alias)) aliased_{};",
                       element->is(TypeKind::Struct) ? "struct " : "", name, name));
    name = "aliased_" + name;
  }
  const std::string cast = fmt::format("({} {}*){}", mslAddressSpace(inst), name,
                                       speller.value(inst->operands[0]).within(Precedence::Unary));
  return {pointee->isRuntimeArray() || isCPointer(inst) ? cast : "*" + cast, Precedence::Unary};
}

Expr MslDialect::synchronization(const Inst* inst) {
  const uint32_t fences = inst->literals[0];
  std::string flags;
  const auto add = [&](bool isWanted, std::string_view flag) {
    if (isWanted) flags.append(flags.empty() ? "" : " | ").append("mem_flags::").append(flag);
  };
  add((fences & kFenceBuffers) != 0, "mem_device");
  add((fences & kFenceWorkgroup) != 0, "mem_threadgroup");
  add((fences & kFenceImages) != 0 && writesTextures_, "mem_texture");
  add(flags.empty(), "mem_none");
  if (!inst->is(Op::Fence))
    return {fmt::format("{}_barrier({})", inst->is(Op::Barrier) ? "threadgroup" : "simdgroup", flags)};

  constexpr std::array kScopes = {"simdgroup", "threadgroup", "device"};
  const std::string_view scope = kScopes[inst->literals[1]];
  if (job_.options.mslVersion.value_or(job_.reflection.requiredVersion.value_or(TargetVersion{})) >=
      TargetVersion{3, 2}) {
    return {fmt::format("atomic_thread_fence({}, memory_order_seq_cst, thread_scope_{})", flags, scope)};
  }
  if (job_.options.mslVersion) return {"simdgroup_barrier(" + flags + ")"};
  define(kMemoryFence);
  return {fmt::format("memory_fence({}, thread_scope_{})", flags, scope)};
}

}  // namespace shadeport::backend
