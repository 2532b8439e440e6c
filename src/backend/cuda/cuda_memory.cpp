#include <fmt/format.h>

#include "backend/common/speller.h"
#include "backend/common/version_gate.h"
#include "backend/cuda/cuda_dialect.h"

namespace shadeport::backend {
namespace {

using namespace ir;

const Snippet kAtomicUpdate = {Section::Functions,
                               R"(template <typename Bits, typename T, typename Update>
static __device__ T atomic_update(T* address, Update update) {
    Bits old = *(volatile Bits*)address, expected;
    do {
        expected = old;
        old = atomicCAS((Bits*)address, expected, bit_cast<Bits>(update(bit_cast<T>(expected))));
    } while (old != expected);
    return bit_cast<T>(old);
})",
                               {&kBitCast}};

// memcpy lets one buffer hold values of several types.
constexpr Snippet kLoadAt = {Section::Functions, R"(template <typename T>
static __device__ T load_at(const void* buffer, uint offset) {
    T value;
    memcpy(&value, __builtin_assume_aligned((const char*)buffer + offset, alignof(T)), sizeof(T));
    return value;
})"};

constexpr Snippet kStoreAt = {Section::Functions, R"(template <typename T>
static __device__ void store_at(void* buffer, uint offset, T value) {
    memcpy(__builtin_assume_aligned((char*)buffer + offset, alignof(T)), &value, sizeof(T));
})"};

std::string bitsTypeOf(const Type* type) {
  return cudaNumberName(TypeKind::Uint, type->scalar()->bits * type->width());
}

/// The pointer as one to `pointee`.
std::string addressOf(const Inst* pointer, const std::string& pointee, Speller& speller) {
  if (pointer->is(Op::RawAddress)) {
    const std::vector<Expr> in = speller.values(pointer->operands);
    return fmt::format("({}*)((char*){} + {})", pointee, in[0].text, in[1].within(Precedence::Multiplicative));
  }
  const std::string address = "&" + speller.value(pointer).text;
  return speller.type(pointer->pointee()) == pointee ? address : fmt::format("({}*){}", pointee, address);
}

bool isNative(const Inst* inst, const Job& job) {
  const Type* type = inst->type;
  if (!type->isScalar()) return false;
  if (type->bits == 16) return type->holdsUnsigned() && inst->is(Op::AtomicCompareExchange);
  if (type->holdsFloats() && type->bits == 32) return inst->is(Op::AtomicAdd) || inst->is(Op::AtomicExchange);
  if (type->holdsFloats()) return inst->is(Op::AtomicAdd) && mayRequireVersion(job, {6, 0});
  if (type->bits == 32 || (inst->op >= Op::AtomicMin && inst->op <= Op::AtomicXor)) return true;
  return type->holdsUnsigned() && !inst->is(Op::AtomicSub);
}

Op stepOf(Op atomic) {
  constexpr std::array kSteps = {Op::Add, Op::Sub, Op::Min, Op::Max, Op::And, Op::Or, Op::Xor};
  return kSteps[static_cast<size_t>(atomic) - static_cast<size_t>(Op::AtomicAdd)];
}

}  // namespace

void CudaDialect::defineAtomic(const Inst* inst, const std::string& name, Speller& speller) {
  const std::string type = speller.type(inst->type);
  const std::string bits = bitsTypeOf(inst->type);
  support_.noteTypesIn(bits);
  const bool compares = inst->is(Op::AtomicCompareExchange);
  const bool isWideInteger = inst->type->holdsIntegers() && inst->type->bits == 64;
  std::string result;
  if (isWideInteger && !compares) {
    result = fmt::format("{}((ulonglong*)p, {})", inst->is(Op::AtomicSub) ? "atomicAdd" : name,
                         inst->is(Op::AtomicSub) ? "0 - ulonglong(v)" : "v");
  } else if (compares || (inst->is(Op::AtomicExchange) && bits != "ushort")) {
    support_.add(kBitCast);
    result = fmt::format("bit_cast<{0}>({1}(({2}*)p, {3}bit_cast<{2}>(v)))", type, name, bits,
                         compares ? fmt::format("bit_cast<{}>(expected), ", bits) : "");
  } else {
    std::string updated = "v";
    if (!inst->is(Op::AtomicExchange)) {
      Inst old{.op = Op::Parameter, .type = inst->type};
      const Inst step{.op = stepOf(inst->op), .type = inst->type, .operands = {&old, &old}, .location = inst->location};
      updated = combine(&step, {{"old"}, {"v"}}, speller).text;
    }
    support_.add(kAtomicUpdate);
    result = fmt::format("atomic_update<{}>(p, [=]({} old) {{ return {}; }})", bits, type, updated);
  }
  support_.add(Section::Functions, fmt::format("static __device__ {0} {1}({0}* p, {2}{0} v) {{ return {3}; }}", type,
                                               name, compares ? type + " expected, " : "", result));
}

// atomicMin and atomicMax compare by the pointer's type; a volatile access is CUDA's relaxed load and store.
Expr CudaDialect::atomicAt(const Inst* inst, const std::function<std::string(const std::string&)>& addressAs,
                           std::vector<Expr> arguments, Speller& speller) {
  if (inst->is(Op::AtomicLoad) || inst->is(Op::AtomicStore)) {
    const Type* type = inst->is(Op::AtomicLoad) ? inst->type : inst->operands[1]->type;
    const std::string name = speller.type(type);
    const std::string place = "*" + addressAs("volatile " + (type->holdsHalves() ? "ushort" : name));
    if (inst->is(Op::AtomicLoad))
      return type->holdsHalves() ? Expr{"half(HalfBits{" + place + "})"} : Expr{place, Precedence::Unary};
    return {place + " = " +
            (type->holdsHalves() ? arguments[0].within(Precedence::Postfix) + ".bits" : arguments[0].text)};
  }
  constexpr std::array kNames = {"Add", "Sub", "Min", "Max", "And", "Or", "Xor", "Exch", "CAS"};
  const std::string name =
      std::string("atomic") + kNames[static_cast<size_t>(inst->op) - static_cast<size_t>(Op::AtomicAdd)];
  if (!isNative(inst, job_)) {
    defineAtomic(inst, name, speller);
  } else if (inst->type->holdsDoubles()) {
    requireVersion(job_, {6, 0}, inst->location, "an atomic sum of doubles");
  }
  arguments.insert(arguments.begin(), Expr{addressAs(speller.type(inst->type))});
  return spellCall(name, arguments);
}

Expr CudaDialect::atomic(const Inst* inst, Speller& speller) {
  const Inst* pointer = inst->operands[0];
  if (!pointer->is(Op::ImageTexel)) {
    const auto addressAs = [&](const std::string& pointee) { return addressOf(pointer, pointee, speller); };
    return atomicAt(inst, addressAs, speller.values(std::span(inst->operands).subspan(1)), speller);
  }
  // Outside the image it changes nothing, and gives zero.
  const std::string stored = speller.type(pointer->pointee());
  const auto texelAs = [&](const std::string& pointee) {
    return pointee == stored ? "texel" : "(" + pointee + "*)texel";
  };
  std::string parameters = stored + "* texel";
  std::vector<Expr> names;
  for (size_t i = 1; i < inst->operands.size(); ++i) {
    names.push_back({i + 1 == inst->operands.size() ? "v" : "expected"});
    parameters += fmt::format(", {} {}", speller.type(inst->operands[i]->type), names.back().text);
  }
  const std::string operation = atomicAt(inst, texelAs, names, speller).text;
  const std::string result = speller.type(inst->type);
  const std::string name = fmt::format("image_{}", info(inst->op).name);
  support_.add(Section::Functions,
               fmt::format("static __device__ {} {}({}) {{ {}; }}", result, name, parameters,
                           inst->is(Op::AtomicStore) ? "if (texel) " + operation
                                                     : fmt::format("return texel ? {} : {}()", operation, result)));
  return spellCall(name, speller.values(inst->operands));
}

Expr CudaDialect::rawAccess(const Inst* inst, Speller& speller) {
  const bool loads = inst->is(Op::RawLoad);
  support_.add(loads ? kLoadAt : kStoreAt);
  return spellCall(loads ? fmt::format("load_at<{}>", speller.type(inst->type)) : "store_at",
                   speller.values(inst->operands));
}

Expr CudaDialect::pointerAt(const Inst* inst, Speller& speller) {
  const Type* type = inst->pointee();
  const bool isPlace = !type->isRuntimeArray() && !isCPointer(inst);
  return {fmt::format("{}({}*){}", isPlace ? "*" : "", speller.type(type->isRuntimeArray() ? type->element : type),
                      speller.value(inst->operands[0]).within(Precedence::Unary)),
          Precedence::Unary};
}

}  // namespace shadeport::backend
