// A column of the IR's matrix is a row of HLSL's, so `m[i]` means the same in both and mul() takes its operands the
// other way round. For the same reason, a matrix whose columns are contiguous is `row_major`.
#include <fmt/format.h>

#include "backend/common/shading_words.h"
#include "backend/common/speller.h"
#include "backend/hlsl/hlsl_dialect.h"
#include "support/text.h"

namespace shadeport::backend {

using namespace ir;

std::string registerClass(const Inst* buffer) {
  if (buffer->type->space != Space::Storage) return "b";
  return buffer->global->readOnly ? "t" : "u";
}

const ReservedWords& HlslDialect::reservedWords() const {
  static constexpr ReservedWords kWords = {
      .keywords =
          "AppendStructuredBuffer BlendState Buffer ByteAddressBuffer CompileShader ComputeShader ConstantBuffer "
          "ConsumeStructuredBuffer DepthStencilState DepthStencilView DomainShader GeometryShader HullShader "
          "InputPatch "
          "LineStream OutputPatch PixelShader PointStream RWBuffer RWByteAddressBuffer RWStructuredBuffer RWTexture* "
          "RasterizerOrdered* RasterizerState RayDesc RayQuery RaytracingAccelerationStructure RenderTargetView "
          "SamplerComparisonState SamplerState StructuredBuffer SubpassInput* Technique Texture Texture1D* Texture2D* "
          "Texture3D TextureBuffer TextureCube* TriangleStream VertexShader FeedbackTexture* ResourceDescriptorHeap "
          "SamplerDescriptorHeap RAY_FLAG_* HIT_KIND_* COMMITTED_* CANDIDATE_* asm_fragment attributes cbuffer center "
          "centroid column_major compile compile_fragment discard fxgroup globallycoherent groupshared in indices "
          "inout "
          "interface line lineadj linear matrix nointerpolation noperspective out packoffset pass payload "
          "pixelfragment "
          "point precise primitives reordercoherent row_major sample sampler sampler1D sampler2D sampler3D samplerCUBE "
          "sampler_state shared snorm stateblock stateblock_state string tbuffer technique technique10 technique11 "
          "texture "
          "triangle triangleadj uniform unorm vector vertexfragment vertices select hlsl dx vk",
      .functions =
          "AllMemoryBarrier* DeviceMemoryBarrier* GroupMemoryBarrier* Interlocked* QuadRead* WaveActive* WaveGet* "
          "WaveIsFirstLane WavePrefix* WaveRead* ArrayOf* abs acos all any asfloat asin asint asuint atan atan2 ceil "
          "clamp cos "
          "cosh countbits cross degrees determinant distance dot exp exp2 f16tof32 f32tof16 firstbithigh firstbitlow "
          "floor fmod frac isinf isnan length lerp log log2 mad max min mul normalize pack_half2x16 pow radians "
          "reflect "
          "refract reversebits round rsqrt sign sin sinh smoothstep sqrt step tan tanh transpose trunc unpack_half2x16",
      .library =
          "Barrier CheckAccessFullyMapped D3DCOLORtoUBYTE4 DispatchMesh Evaluate* GetAttributeAtVertex "
          "GetRenderTarget* "
          "IsHelperLane NonUniformResourceIndex Process2DQuad* ProcessIsoline* ProcessQuad* ProcessTri* QuadAll "
          "QuadAny "
          "WaveMatch WaveMultiPrefix* WaveMask* AddUint64 AcceptHitAndEndSearch CallShader DispatchRays* GeometryIndex "
          "HitKind "
          "IgnoreHit InstanceID InstanceIndex ObjectRay* ObjectToWorld* PrimitiveIndex RayFlags RayTCurrent RayTMin "
          "ReportHit TraceRay WorldRay* WorldToObject* abort asdouble asfloat16 asint16 asuint16 clip ddx ddx_coarse "
          "ddx_fine ddy ddy_coarse ddy_fine dot2add dot4add* errorf faceforward fma frexp fwidth isfinite isnormal "
          "ldexp "
          "lit log10 modf msad4 noise pack_clamp* pack_s8 pack_u8 printf rcp saturate sincos source_mark std tex1D* "
          "tex2D* "
          "tex3D* texCUBE* unpack_s8* unpack_u8*"};
  return kWords;
}

std::string HlslDialect::numberType(const Type* type, Speller& /*speller*/) { return commonNumberType(type); }

std::string_view HlslDialect::memberQualifier(const Type* type) const {
  while (type->is(TypeKind::Array)) type = type->element;
  return type->is(TypeKind::Matrix) ? "row_major " : "";
}

std::string HlslDialect::global(const Inst* global, Speller& speller) {
  const Space space = global->type->space;
  const std::string& name = speller.name(global);
  if (space == Space::Workgroup) return fmt::format("groupshared {};", speller.declaration(global->pointee(), name));
  if (space == Space::Private || space == Space::Constant) {
    return fmt::format("static {}{}{};", space == Space::Constant ? "const " : "",
                       speller.declaration(global->pointee(), name),
                       global->operands.empty() ? "" : " = " + speller.initialiser(global->operands[0]));
  }

  const GlobalInfo& info = *global->global;
  std::string text;
  if (vulkanAttributes_) {
    text = space == Space::PushConstant ? "[[vk::push_constant]] "
                                        : fmt::format("[[vk::binding({}, {})]] ", info.binding, info.set);
  }
  if (space != Space::Storage) {
    text += fmt::format("ConstantBuffer<{}>", speller.type(global->pointee()));
  } else {
    text += info.readOnly ? "" : info.coherent ? "globallycoherent RW" : "RW";
    text +=
        info.raw ? "ByteAddressBuffer" : fmt::format("StructuredBuffer<{}>", speller.type(global->pointee()->element));
  }
  return fmt::format("{} {} : register({}{}{});", text, name, registerClass(global), info.binding,
                     info.set == 0 ? "" : fmt::format(", space{}", info.set));
}

std::string HlslDialect::reference(const Inst* parameter, Speller& speller) {
  return "inout " + speller.declaration(parameter->pointee(), speller.name(parameter));
}

std::string HlslDialect::entrySignature(const EntryPoint& entry, Speller& speller) {
  constexpr std::array kSemantics = {"SV_DispatchThreadID", "SV_GroupThreadID", "SV_GroupID", "", "SV_GroupIndex"};
  std::vector<std::string> parameters;
  for (const Inst* parameter : entry.function->parameters) {
    parameters.push_back(speller.declaration(parameter->type, speller.name(parameter)) + " : " +
                         kSemantics[parameter->literals[0]]);
  }
  const auto [x, y, z] = entry.workgroupSize;
  std::string head = fmt::format("[numthreads({}, {}, {})]\n", x, y, z);
  if (!waveSizes_.empty()) {
    head += fmt::format("[WaveSize({})]\n", join(waveSizes_, ", ", [](int64_t size) { return std::to_string(size); }));
  }
  return withParameters(head + "void " + speller.name(entry.function), parameters);
}

// A function can return an array only by a typedef, which goes on the line before it.
std::string HlslDialect::returnType(const Type* type, Speller& speller) {
  if (!type->is(TypeKind::Array)) return speller.type(type);
  const auto [alias, isNew] = arrayAliases_.try_emplace(type, "ArrayOf" + std::to_string(arrayAliases_.size()));
  return isNew ? fmt::format("typedef {};\n{}", speller.declaration(type, alias->second), alias->second)
               : alias->second;
}

std::string_view HlslDialect::localQualifier(const Inst* inst) const { return inst->has(kPrecise) ? "precise " : ""; }

std::string_view HlslDialect::hint(const Inst* construct) const {
  if (construct->has(kUnroll)) return "[unroll]";
  if (construct->has(kDontUnroll)) return "[loop]";
  return construct->has(kFlatten) ? "[flatten]" : construct->has(kDontFlatten) ? "[branch]" : "";
}

}  // namespace shadeport::backend
