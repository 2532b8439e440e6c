#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "backend/common/shading_words.h"
#include "backend/common/speller.h"
#include "backend/cuda/cuda_dialect.h"
#include "backend/cuda/cuda_hints.h"
#include "backend/cuda/cuda_images.h"
#include "ir/constant.h"
#include "support/text.h"

namespace shadeport::backend {
namespace {

using namespace ir;

constexpr Snippet kArrayTemplate = {Section::Numbers, R"(template <typename T, int N>
struct Array {
    T elements[N];
    __device__ T& operator[](uint i) { return elements[i]; }
    __device__ const T& operator[](uint i) const { return elements[i]; }
};)"};

constexpr Snippet kAssumeAligned = {Section::Functions, R"(// Lets neighbouring loads and stores become one.
template <typename... T>
static __device__ void assume_aligned(T*&... buffers) { ((buffers = (T*)__builtin_assume_aligned(buffers, 16)), ...); })"};

constexpr std::array<std::string_view, 4> kComponents = {"x", "y", "z", "w"};

/// CUDA 13 deprecates its own, and CUDA 12 lacks what replaces them.
bool isWideVector(const Type* type) { return type->width() == 4 && type->element->bits == 64; }

/// True unless the output defines the vector type itself.
bool isBuiltIn(const Type* vector) { return !vector->holdsBools() && !vector->holdsHalves() && !isWideVector(vector); }

/// False for a scalar constant that `Speller` makes with a call, which no constant expression may hold.
bool hasLiteral(const Inst* constant) {
  return !constant->type->holdsFloats() || (constant->type->bits != 16 && std::isfinite(floatValue(constant)));
}

}  // namespace

std::set<const Type*> arraysUsedAsValues(const Module& module) {
  std::set<const Type*> arrays;
  const auto note = [&](const Type* type) {
    for (; type->is(TypeKind::Array) && type->count > 0; type = type->element) arrays.insert(type);
  };
  for (const Function* function : module.functions) {
    note(function->returnType);
    for (const Inst* parameter : function->parameters) {
      note(parameter->type->is(TypeKind::Pointer) ? parameter->pointee() : parameter->type);
    }
  }
  forEachInst(module, [&](const Inst* inst) {
    // A list in braces can initialise a plain array.
    if (!inst->is(Op::Construct)) note(inst->type);
    for (const Inst* operand : inst->operands) {
      const bool isList = operand->is(Op::Constant) || (operand->is(Op::Construct) && operand->has(kInline));
      if (!isList || !inst->is(Op::Var)) note(operand->type);
    }
  });
  return arrays;
}

std::string cudaNumberName(TypeKind kind, uint32_t bits) {
  if (kind == TypeKind::Bool) return "bool";
  if (kind == TypeKind::Float) return bits == 16 ? "half" : bits == 32 ? "float" : "double";
  const std::string name = bits == 8 ? "char" : bits == 16 ? "short" : bits == 32 ? "int" : "longlong";
  // A plain char is unsigned where the host's is.
  return (kind == TypeKind::Uint ? "u" : bits == 8 ? "s" : "") + name;
}

std::string cudaNumberName(const Type* type) {
  const std::string scalar = cudaNumberName(type->scalar()->kind, type->scalar()->bits);
  return numberTypeOf(scalar == "schar" && !type->isScalar() ? "char" : scalar, type) +
         (isWideVector(type) ? "_t" : "");
}

CudaDialect::CudaDialect(const Job& job, std::vector<Argument> arguments)
    : job_(job), arguments_(std::move(arguments)), valueArrays_(arraysUsedAsValues(job.module)) {}

// After a `#line`, what follows would pass for a part of the source.
std::string CudaDialect::preamble() const {
  return support_.preamble() + (job_.options.lineDirectives ? support_.imageFunctions() : "");
}

std::string CudaDialect::appendix() const { return job_.options.lineDirectives ? "" : support_.imageFunctions(); }

std::string CudaDialect::vectorType(const Type* type, Speller& speller) {
  std::string name = cudaNumberName(type);
  if (isBuiltIn(type)) return name;
  const bool isAligned = !type->holdsBools() && type->count != 3;
  const std::string definition =
      fmt::format("struct {}{} {{ {} {}; }};",
                  isAligned ? fmt::format("alignas({}) ", isWideVector(type) ? 16 : 2 * type->count) : "", name,
                  speller.type(type->element), join(std::span(kComponents).first(type->count), ", "));
  support_.add(Section::Numbers, definition);
  return name;
}

std::string CudaDialect::numberType(const Type* type, Speller& speller) {
  if (type->is(TypeKind::Sampler)) return samplerType(support_);
  if (type->isHandle()) return isStorageLike(type) ? storageImageType(type, support_) : textureType(type, support_);
  if (type->is(TypeKind::Vector)) return vectorType(type, speller);
  std::string name = cudaNumberName(type);
  if (type->is(TypeKind::Matrix)) {
    support_.add(kArrayTemplate);
    support_.add(Section::Numbers,
                 fmt::format("using {} = Array<{}, {}>;", name, speller.type(type->element), type->count));
  } else if (type->holdsHalves()) {
    defineHalf();
  }
  support_.noteTypesIn(name);
  return name;
}

std::string_view CudaDialect::arrayTemplate(const Type* array) {
  if (array->is(TypeKind::Array) && !valueArrays_.contains(array)) return "";
  support_.add(kArrayTemplate);
  return "Array";
}

std::string CudaDialect::staticInitialiser(const Inst* value, Speller& speller) {
  const Type* type = value->type;
  if (type->isScalar() && type->holdsIntegers()) return promoted(value, speller).text;
  if (type->isScalar() && value->is(Op::Constant) && !hasLiteral(value)) {
    if (type->holdsHalves()) return fmt::format("HalfBits{{0x{:04X}}}", value->bits);
    return fmt::format("__builtin_bit_cast({}, 0x{:X}u{})", speller.type(type), value->bits,
                       type->bits == 64 ? "ll" : "");
  }
  if (type->isScalar()) {
    if (value->is(Op::SpecConstant) && !hasLiteral(value->defaultValue)) return givenValue(value, speller);
    if (!value->is(Op::Select) || !type->holdsFloats()) return speller.value(value).text;
    const std::string ifTrue = staticInitialiser(value->operands[1], speller);
    return fmt::format("({} ? {} : {})", speller.value(value->operands[0]).within(Precedence::LogicalOr), ifTrue,
                       staticInitialiser(value->operands[2], speller));
  }
  std::vector<Expr> parts;
  for (const Inst* part : value->operands) parts.push_back({staticInitialiser(part, speller)});
  return speller.braced(type, parts);
}

std::string CudaDialect::givenValue(const Inst* constant, Speller& speller) {
  std::string& name = givenNames_[constant];
  if (!name.empty()) return name;
  name = speller.namer().claim(speller.name(constant) + "_given", "given", NameLevel::File);
  const std::string macro = specConstantMacro(constant->literals[0]);
  const bool isHalf = constant->type->holdsHalves();
  support_.add(Section::Numbers,
               fmt::format("#ifdef {0}\nconstexpr {1} {2} = {3};\n#else\nconstexpr {1} {2} = {4};\n#endif", macro,
                           isHalf ? "HalfBits" : speller.type(constant->type), name,
                           isHalf ? halfConstant(macro) : macro, staticInitialiser(constant->defaultValue, speller)));
  return name;
}

std::string CudaDialect::global(const Inst* global, Speller& speller) {
  const Space space = global->type->space;
  if (space != Space::Workgroup && space != Space::Constant) return "";
  const std::string declared = speller.declaration(global->pointee(), speller.name(global));
  if (space == Space::Workgroup) return fmt::format("__shared__ {};", declared);
  return fmt::format("static __device__ const {} = {};", declared, staticInitialiser(global->operands[0], speller));
}

// Device code can use only a plain scalar that is declared for the host.
std::string CudaDialect::specialized(const Inst* value, Speller& speller) {
  const bool isPlain = value->type->isScalar() && !value->type->holdsHalves();
  if (isPlain && (!value->type->holdsFloats() || (value->is(Op::SpecConstant) && hasLiteral(value->defaultValue))))
    return "";
  const std::string declared = speller.declaration(value->type, speller.name(value));
  return fmt::format("{} {} = {};", isPlain ? "constexpr" : "static __device__ const", declared,
                     staticInitialiser(value, speller));
}

bool CudaDialect::isCPointer(const Inst* root) const {
  const Space space = root->type->space;
  const bool isBuffer = space == Space::Storage || space == Space::Uniform || space == Space::Device;
  return isBuffer && root->pointee()->is(TypeKind::Struct);
}

std::string CudaDialect::referenceType(const Inst* root, Speller& speller) {
  const Type* type = root->pointee();
  const bool isConst = root->type->space == Space::Handle || (root->global != nullptr && root->global->readOnly);
  const bool isTable = root->global != nullptr && root->global->isDescriptorArray;
  if (isTable) type = type->element;
  const std::string_view kind = isTable ? "* const*" : type->isRuntimeArray() || isCPointer(root) ? "*" : "&";
  return fmt::format("{}{}{}", isConst ? "const " : "", speller.type(type->isRuntimeArray() ? type->element : type),
                     kind);
}

std::string CudaDialect::reference(const Inst* parameter, Speller& speller) {
  return referenceType(parameter, speller) + " " + speller.name(parameter);
}

std::string CudaDialect::entrySignature(const EntryPoint& entry, Speller& speller) {
  std::vector<std::string> parameters;
  for (const Argument& argument : arguments_) {
    const Inst* value = argument.value;
    if (!value->is(Op::Global)) {
      parameters.push_back(speller.declaration(value->type, speller.name(value)));
    } else if (value->type->space == Space::PushConstant || value->pointee()->isHandle()) {
      parameters.push_back(speller.declaration(value->pointee(), speller.name(value)));
    } else {
      parameters.push_back(reference(value, speller));
    }
  }
  const auto size = [&](size_t axis) { return speller.groupSize(entry, axis).text; };
  return withParameters(
      fmt::format("// Launch with blocks of {} x {} x {}.\nextern \"C\" __global__ void __launch_bounds__({}) {}",
                  size(0), size(1), size(2), speller.threadCount(entry).text, speller.name(entry.function)),
      parameters);
}

std::vector<std::string> CudaDialect::entryPrologue(const EntryPoint& entry, Speller& speller) {
  std::vector<std::string> lines;
  const bool needsRange = startsLoopAtThread(job_.module);
  for (size_t axis = 0; needsRange && axis < 3; ++axis) {
    const std::string size = speller.groupSize(entry, axis).within(Precedence::Additive);
    if (size != "1") lines.push_back(fmt::format("__builtin_assume(threadIdx.{} < {});", kComponents[axis], size));
  }
  if (const std::vector<const Inst*> aligned = buffersWorthAligning(job_.module); !aligned.empty()) {
    support_.add(kAssumeAligned);
    const auto nameOf = [&](const Inst* buffer) { return speller.name(buffer); };
    lines.push_back(fmt::format("assume_aligned({});", join(aligned, ", ", nameOf)));
  }
  for (const Inst* global : job_.module.globals) {
    if (!global->is(Op::Global) || global->global->viewOf == nullptr) continue;
    const auto usesView = [&](const Inst* inst) { return std::ranges::count(inst->operands, global) > 0; };
    if (!anyInst(entry.function->body, usesView)) continue;
    lines.push_back(fmt::format("auto{} {} = ({}){};", global->pointee()->isHandle() ? "&" : "", speller.name(global),
                                referenceType(global, speller), speller.name(global->global->viewOf)));
  }
  return lines;
}

std::string_view CudaDialect::hint(const Inst* construct) const {
  return construct->has(kUnroll) ? "#pragma unroll" : construct->has(kDontUnroll) ? "#pragma unroll 1" : "";
}

Expr CudaDialect::construct(const Type* type, const std::vector<Expr>& parts, Speller& speller) {
  if (type->is(TypeKind::Array) && arrayTemplate(type).empty()) return {speller.braced(type, parts)};
  const std::string name = speller.type(type);
  const auto isLikeFirst = [&](const Expr& part) { return part.text == parts[0].text; };
  if (type->is(TypeKind::Vector) && parts.size() > 2 && std::ranges::all_of(parts, isLikeFirst)) {
    support_.add(Section::Vectors, vectorFunction(name, "make_" + name, {speller.type(type->element) + " a"},
                                                  std::vector<std::string>(parts.size(), "a")));
    return spellCall("make_" + name, std::span(parts).first(1));
  }
  const bool hasMaker = type->is(TypeKind::Vector) && isBuiltIn(type);
  return hasMaker ? spellCall("make_" + name, parts) : Expr{name + speller.braced(type, parts)};
}

}  // namespace shadeport::backend
