#include <fmt/format.h>

#include "backend/common/shading_words.h"
#include "backend/common/speller.h"
#include "backend/common/stages.h"
#include "backend/cuda/cuda_dialect.h"
#include "support/text.h"

namespace shadeport::backend {
namespace {

using namespace ir;

constexpr const char* kArrayTemplate = R"(template <typename T, int N>
struct Array {
    T elements[N];
    __device__ T& operator[](uint i) { return elements[i]; }
    __device__ const T& operator[](uint i) const { return elements[i]; }
};)";

constexpr std::array<std::string_view, 4> kComponents = {"x", "y", "z", "w"};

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

const ReservedWords& cudaReservedWords() {
  // nvcc includes much of the C library before any source.
  static constexpr ReservedWords kWords = {
      .keywords =
          "Array blockDim blockIdx dim3 gridDim threadIdx warpSize assert errno linux unix offsetof stderr stdin "
          "stdout "
          "alloca math_errhandling BIG_ENDIAN BUFSIZ BYTE_ORDER CHAR_* CLOCKS_PER_SEC CLOCK_* CUDA* CU_* DBL_* EOF "
          "EXIT_* FD_* "
          "FILENAME_MAX FLT_* FP_* HUGE_VAL* INFINITY INT_MAX INT_MIN INT_WIDTH LINE_MAX LITTLE_ENDIAN LLONG_* LONG_* "
          "MATH_ERR* "
          "MAXFLOAT MAX_CANON MAX_INPUT MB_* M_1_PI* M_2_* M_E M_LN* M_LOG* M_PI* M_SQRT* NAME_MAX NAN NZERO PATH_MAX "
          "PIPE_BUF "
          "RAND_MAX SCHAR_* SEEK_* SHRT_* SNAN* SSIZE_MAX TIME_UTC TMP_MAX UCHAR_* UINT_* ULLONG_* ULONG_* USHRT_* "
          "WORD_BIT "
          "BOOL_MAX cudaArray* cudaDevice* cudaEvent* cudaHost* cudaMem* cudaStream* cudaTexture* cudaSurface*",
      .functions =
          "abs acosf acoshf all any as_float* as_int* as_uint* asinf asinhf atan2f atanf atanhf atomicAdd atomicAnd "
          "atomicCAS "
          "atomicExch atomicMax atomicMin atomicOr atomicSub atomicXor bit_count bit_reverse ceilf component cosf "
          "coshf exp2f "
          "expf fabsf find_lsb find_msb floorf fmaf fmaxf fminf fmodf isinf isnan ldexpf log2f logf make_* max min "
          "mul_high "
          "powf precise_* rintf rsqrtf select swizzle_* sinf sinhf sqrtf tanf tanhf to_bool* to_float* to_int* "
          "to_uint* "
          "truncf "
          "wave_reduce_*",
      .library =
          "FILE abort acos acosh asctime asin asinh atan atan2 atanh atexit atof atoi atol atomic* bcopy bsearch bzero "
          "calloc cbrt* "
          "ceil clock* copysign* cos cosh cospi* ctime cuda* cyl_bessel* difftime div drem* erf erfc* erff erfinv* "
          "exit exp exp10* exp2 "
          "expm1* fabs fadd fclose fdim* fdiv fdivide* ffs finite* floor fma fmax fmin fmod fmul fopen free frexp* "
          "fsqrt fsub "
          "gamma* getc getchar getenv getline hypot* ilogb* index initstate isalnum isalpha isdigit isfinite isnormal "
          "isspace j0 j1 "
          "jn labs ldexp ldiv lgamma* llabs llmax llmin llrint* llround* log log10* log1p* log2 logb* lrint* lround* "
          "malloc "
          "memcmp memcpy memmove memset mktime modf* nan nanf nearbyint* nextafter* nextdown* nextup* norm norm3d* "
          "norm4d* "
          "normcdf* normf perror pow printf putc putchar puts qsort rand random rcbrt* realloc remainder* remove "
          "remquo* rename "
          "rewind rhypot* rindex rint rnorm* round roundeven* roundf rsqrt saturate scalb* scanf setstate signbit "
          "significand* "
          "sin sincos* sinh sinpi* sqrt srand srandom std strcat strcmp strcpy strlen surf1D* surf2D* surf3D* "
          "surfCubemap* system "
          "tan tanh tex1D* tex2D* tex3D* texCubemap* tgamma* time timespec timeval timezone tm tolower toupper trunc "
          "ullmax "
          "ullmin umax umin y0 y1 yn daylight signgam"};
  return kWords;
}

std::string CudaDialect::numberType(const Type* type, Speller& speller) {
  std::string name = commonNumberType(type);
  if (type->is(TypeKind::Matrix)) {
    define(kArrayTemplate);
    define(fmt::format("using {} = Array<{}, {}>;", name, speller.type(type->element), type->count));
  } else if (type->is(TypeKind::Vector) && type->holdsBools()) {
    const auto components = std::span(kComponents).first(type->count);
    define(fmt::format("struct {} {{ bool {}; }};", name, join(components, ", ")));
  }
  return name;
}

std::string_view CudaDialect::arrayTemplate(const Type* array) {
  if (array->is(TypeKind::Array) && !valueArrays_.contains(array)) return "";
  define(kArrayTemplate);
  return "Array";
}

std::string CudaDialect::global(const Inst* global, Speller& speller) {
  const Space space = global->type->space;
  if (space != Space::Workgroup && space != Space::Constant) return "";
  const std::string declared = speller.declaration(global->pointee(), speller.name(global));
  if (space == Space::Workgroup) return fmt::format("__shared__ {};", declared);
  return fmt::format("static __device__ const {} = {};", declared, speller.constantList(global->operands[0]));
}

bool CudaDialect::isCPointer(const Inst* root) const {
  const bool isBuffer = root->type->space == Space::Storage || root->type->space == Space::Uniform;
  return isBuffer && root->pointee()->is(TypeKind::Struct);
}

std::string CudaDialect::reference(const Inst* parameter, Speller& speller) {
  const Type* type = parameter->pointee();
  const bool isConst = parameter->global != nullptr && parameter->global->readOnly;
  return fmt::format("{}{}{} {}", isConst ? "const " : "", speller.type(type->isRuntimeArray() ? type->element : type),
                     type->isRuntimeArray() || isCPointer(parameter) ? '*' : '&', speller.name(parameter));
}

std::string CudaDialect::entrySignature(const EntryPoint& entry, Speller& speller) {
  std::vector<std::string> parameters;
  for (const Inst* buffer : buffersInOrder(module_)) {
    const bool isByValue = buffer->type->space == Space::PushConstant;
    parameters.push_back(isByValue ? speller.declaration(buffer->pointee(), speller.name(buffer))
                                   : reference(buffer, speller));
  }
  for (const Inst* size : entry.function->parameters) parameters.push_back("uint " + speller.name(size));
  const auto [x, y, z] = entry.workgroupSize;
  return withParameters(
      fmt::format("// Launch with blocks of {} x {} x {}.\nextern \"C\" __global__ void __launch_bounds__({}) {}", x, y,
                  z, entry.threadCount(), speller.name(entry.function)),
      parameters);
}

std::string_view CudaDialect::hint(const Inst* construct) const {
  return construct->has(kUnroll) ? "#pragma unroll" : construct->has(kDontUnroll) ? "#pragma unroll 1" : "";
}

Expr CudaDialect::construct(const Type* type, const std::vector<Expr>& parts, Speller& speller) {
  if (type->is(TypeKind::Array) && arrayTemplate(type).empty()) return {speller.braced(type, parts)};
  const std::string name = speller.type(type);
  const bool hasMaker = type->is(TypeKind::Vector) && !type->holdsBools();
  return hasMaker ? spellCall("make_" + name, parts) : Expr{name + speller.braced(type, parts)};
}

}  // namespace shadeport::backend
