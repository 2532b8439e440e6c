#include <fmt/format.h>

#include "backend/common/shading_words.h"
#include "backend/common/speller.h"
#include "backend/common/stages.h"
#include "backend/msl/msl_dialect.h"

namespace shadeport::backend {
namespace {

using namespace ir;

std::string_view addressSpace(const Inst* root) {
  switch (root->type->space) {
    case Space::Storage: return root->global->readOnly ? "const device" : "device";
    case Space::Workgroup: return "threadgroup";
    case Space::Function:
    case Space::Private: return "thread";
    default: return "constant";
  }
}

}  // namespace

const ReservedWords& mslReservedWords() {
  static constexpr ReservedWords kWords = {
      .keywords =
          "array as_type compute constant device fragment generic global kernel local mesh metal object object_data "
          "pipe ray_data read_only read_write stage_in thread threadgroup threadgroup_imageblock vertex visible "
          "write_only assert offsetof ptrdiff_t size_t atomic_int atomic_uint simd_vote mem_flags vec_step CHAR_* "
          "DBL_* FLT_* "
          "FP_* HALF_* HUGE_VAL* INFINITY INT_MAX INT_MIN LONG_* MAXFLOAT MAXHALF METAL_* M_1_PI* M_2_* M_E M_E_F "
          "M_E_H M_LN* "
          "M_LOG* M_PI* M_SQRT* NAN SCHAR_* SHRT_* UCHAR_MAX UINT_MAX ULONG_MAX USHRT_MAX",
      .functions =
          "abs acos acosh all any asin asinh atan atan2 atanh atomic_* ceil clamp clz compare_exchange cos cosh cross "
          "determinant distance dot exp exp2 extract_bits floor fma fmod fract insert_bits isinf isnan ldexp length "
          "log log2 max "
          "memory_fence memory_order* min mulhi normalize pack_float* popcount pow precise quad_broadcast "
          "quad_shuffle* "
          "refract reverse_bits rint rsqrt select sign simd_* simdgroup_* sin sinh smoothstep sqrt step tan tanh "
          "thread_scope* threadgroup_barrier transpose trunc unpack_snorm* unpack_unorm* votes_of",
      .library =
          "absdiff access addsat address array_ref atomic bias border_color component compare_func coord copysign "
          "cospi ctz "
          "depth2d* depthcube* dfdx dfdy discard_fragment distance_squared divide exp10 fabs faceforward fast fdim "
          "filter "
          "fmax fmax3 fmedian3 fmin fmin3 frexp fwidth gradient2d gradient3d gradientcube hadd ilogb imageblock "
          "isfinite "
          "isnormal isordered isunordered length_squared level log10 mad24 madhi madsat mag_filter matrix max3 "
          "max_anisotropy median3 min3 min_filter mip_filter mix modf mul24 nextafter numeric_limits powr quad_* "
          "raytracing "
          "reflect rhadd rotate round sampler saturate signbit simd sincos sinpi std subsat tanpi texture1d* "
          "texture2d* "
          "texture3d texture_buffer texturecube* uniform vec"};
  return kWords;
}

std::string MslDialect::preamble() const {
  std::string text = "#include <metal_stdlib>\nusing namespace metal;\n";
  if (strictMath_) text += "\n#pragma METAL fp math_mode(safe)\n#pragma METAL fp contract(off)\n";
  return text;
}

std::string MslDialect::numberType(const Type* type, Speller& /*speller*/) {
  return (type->packed ? "packed_" : "") + commonNumberType(type);
}

std::string MslDialect::global(const Inst* global, Speller& speller) {
  if (global->type->space != Space::Constant) return "";
  return fmt::format("constant {} = {};", speller.declaration(global->pointee(), speller.name(global)),
                     speller.initialiser(global->operands[0]));
}

std::string MslDialect::reference(const Inst* parameter, Speller& speller) {
  const Type* type = parameter->pointee();
  return fmt::format("{} {}{} {}", addressSpace(parameter), speller.type(type->isRuntimeArray() ? type->element : type),
                     type->isRuntimeArray() ? '*' : '&', speller.name(parameter));
}

std::string MslDialect::entrySignature(const EntryPoint& entry, Speller& speller) {
  constexpr std::array kAttributes = {
      "thread_position_in_grid", "thread_position_in_threadgroup", "threadgroup_position_in_grid",
      "threadgroups_per_grid",   "thread_index_in_threadgroup",    "thread_index_in_simdgroup",
      "threads_per_simdgroup",   "simdgroup_index_in_threadgroup", "simdgroups_per_threadgroup"};
  std::vector<std::string> parameters;
  for (const Inst* buffer : buffersInOrder(module_)) {
    parameters.push_back(fmt::format("{} [[buffer({})]]", reference(buffer, speller), parameters.size()));
  }
  for (const Inst* parameter : entry.function->parameters) {
    const std::string& name = speller.name(parameter);
    parameters.push_back(parameter->global != nullptr
                             ? fmt::format("constant uint& {} [[buffer({})]]", name, parameters.size())
                             : fmt::format("{} [[{}]]", speller.declaration(parameter->type, name),
                                           kAttributes[parameter->literals[0]]));
  }
  const auto [x, y, z] = entry.workgroupSize;
  return withParameters(
      fmt::format(
          "// Dispatch whole threadgroups of {} x {} x {}.\n[[max_total_threads_per_threadgroup({})]]\nkernel void {}",
          x, y, z, entry.threadCount(), speller.name(entry.function)),
      parameters);
}

std::string_view MslDialect::localQualifier(const Inst* inst) const {
  return inst->type->space == Space::Workgroup ? "threadgroup " : "";
}

}  // namespace shadeport::backend
