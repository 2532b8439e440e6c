// A column of the IR's matrix is a row of HLSL's, so `m[i]` means the same in both and mul() takes its operands the
// other way round. For the same reason, a matrix whose columns are contiguous is `row_major`.
#include <fmt/format.h>

#include "backend/common/shading_words.h"
#include "backend/common/speller.h"
#include "backend/common/stages.h"
#include "backend/hlsl/hlsl_dialect.h"
#include "backend/hlsl/hlsl_images.h"
#include "backend/hlsl/hlsl_requirements.h"
#include "support/text.h"

namespace shadeport::backend {
namespace {

using namespace ir;

std::string vulkanAttributes(const Inst* global, const Type* resource) {
  if (global->type->space == Space::PushConstant) return "[[vk::push_constant]] ";
  std::string text = fmt::format("[[vk::binding({}, {})]] ", global->global->binding, global->global->set);
  if (!resource->image.storage) return text;
  // Without one, DXC would guess a format from the type.
  std::string format = resource->image.format == "r11f_g11f_b10f" ? "r11g11b10f" : resource->image.format;
  std::erase(format, '_');
  return fmt::format("{}[[vk::image_format(\"{}\")]]\n", text, format.empty() ? "unknown" : format);
}

std::string resourceType(const Inst* global, const Type* resource, Speller& speller) {
  const GlobalInfo& info = *global->global;
  const std::string coherence = info.coherent ? "globallycoherent " : "";
  if (resource->isHandle()) return (resource->image.storage ? coherence : "") + speller.type(resource);
  if (global->type->space != Space::Storage) return fmt::format("ConstantBuffer<{}>", speller.type(resource));
  return (info.readOnly ? "" : coherence + "RW") +
         (info.raw ? "ByteAddressBuffer" : fmt::format("StructuredBuffer<{}>", speller.type(resource->element)));
}

}  // namespace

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
          "triangle triangleadj uniform unorm vector vertexfragment vertices select hlsl dx vk int8_t4_packed "
          "uint8_t4_packed",
      .functions =
          "AllMemoryBarrier* DeviceMemoryBarrier* GroupMemoryBarrier* Interlocked* NonUniformResourceIndex QuadRead* "
          "WaveActive* WaveGet* WaveIsFirstLane WavePrefix* WaveRead* ArrayOf* abs acos all any asdouble asfloat "
          "asfloat16 asin asint asint16 asuint asuint16 asuint2 asuint64 atan atan2 ceil clamp cos cosh countbits "
          "cross "
          "ddx_coarse ddx_fine ddy_coarse ddy_fine degrees determinant distance dot dot4add* double_from_bits exp exp2 "
          "f16tof32 f32tof16 firstbithigh firstbitlow floor fma fmod frac isinf isnan length lerp log log2 mad max min "
          "mul normalize pack_half2x16 pow printf radians reflect refract reversebits round rsqrt saturate sign sin "
          "sinh smoothstep sqrt step tan tanh transpose trunc unpack_half2x16",
      .library =
          "Barrier CheckAccessFullyMapped D3DCOLORtoUBYTE4 DispatchMesh Evaluate* GetAttributeAtVertex "
          "GetRenderTarget* IsHelperLane Process2DQuad* ProcessIsoline* ProcessQuad* ProcessTri* QuadAll QuadAny "
          "WaveMatch WaveMultiPrefix* WaveMask* AddUint64 AcceptHitAndEndSearch CallShader DispatchRays* GeometryIndex "
          "HitKind IgnoreHit InstanceID InstanceIndex ObjectRay* ObjectToWorld* PrimitiveIndex RayFlags RayTCurrent "
          "RayTMin ReportHit TraceRay WorldRay* WorldToObject* abort clip ddx ddy dot2add errorf faceforward frexp "
          "fwidth isfinite isnormal ldexp lit log10 modf msad4 noise pack_clamp* pack_s8 pack_u8 rcp sincos "
          "ALL_MEMORY UAV_MEMORY GROUP_SHARED_MEMORY NODE_INPUT_MEMORY NODE_OUTPUT_MEMORY GROUP_SCOPE GROUP_SYNC "
          "DEVICE_SCOPE REORDER_SCOPE BARRIER_SEMANTIC_FLAG MEMORY_TYPE_FLAG CLUSTER_ID_INVALID RAYQUERY_FLAG* "
          "RAYTRACING_PIPELINE_FLAG* SAMPLER_FEEDBACK_* STATE_OBJECT_FLAG* BuiltInTriangle* DispatchNodeInputRecord "
          "EmptyNode* GroupNode* NodeOutput NodeOutputArray RWDispatchNode* RWGroupNode* RWThreadNode* ThreadNode* "
          "GlobalRootSignature LocalRootSignature ProceduralPrimitiveHitGroup TriangleHitGroup "
          "RaytracingPipelineConfig* RaytracingShaderConfig StateObjectConfig SubobjectToExportsAssociation "
          "source_mark std tex1D* tex2D* tex3D* texCUBE* unpack_s8* unpack_u8*"};
  return kWords;
}

std::string HlslDialect::preamble() const {
  return compilerComment(job_) + (copiesMatrixArrays(job_.module) ? "\n#pragma pack_matrix(row_major)\n" : "");
}

// `half` would silently have 32 bits if the compiler's flag were forgotten.
std::string HlslDialect::numberType(const Type* type, Speller& speller) {
  if (type->isHandle()) return handleType(type, speller);
  const uint32_t bits = type->scalar()->bits;
  if (bits != 16 && (bits != 64 || type->holdsFloats())) return commonNumberType(type);
  const std::string_view kind = type->holdsFloats() ? "float" : type->holdsSigned() ? "int" : "uint";
  return numberTypeOf(fmt::format("{}{}_t", kind, bits), type);
}

std::optional<std::string_view> HlslDialect::literalSuffix(const Type* scalar) const {
  if (!scalar->holdsFloats() || scalar->bits == 32) return Dialect::literalSuffix(scalar);
  return scalar->bits == 16 ? "h" : "L";
}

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

  const auto [resource, sizes] = declared(global);
  const auto bracketed = [](uint32_t size) { return size == 0 ? "[]" : fmt::format("[{}]", size); };
  const Slot& slot = registers_.at(global);
  return fmt::format("{}{} {}{} : register({}{}{});",
                     job_.options.vulkanAttributes ? vulkanAttributes(global, resource) : "",
                     resourceType(global, resource, speller), name, join(sizes, "", bracketed), slot.kind, slot.index,
                     slot.space == 0 ? "" : fmt::format(", space{}", slot.space));
}

Expr HlslDialect::descriptor(const Inst* /*root*/, const Expr& array, const Expr& index, bool isNonUniform,
                             Speller& /*speller*/) {
  return {isNonUniform ? fmt::format("{}[NonUniformResourceIndex({})]", array.text, index.text)
                       : fmt::format("{}[{}]", array.text, index.text)};
}

std::string HlslDialect::reference(const Inst* parameter, Speller& speller) {
  return (outputs_.contains(parameter) ? "out " : "inout ") +
         speller.declaration(parameter->pointee(), speller.name(parameter));
}

std::string HlslDialect::entrySignature(const EntryPoint& entry, Speller& speller) {
  constexpr std::array kSemantics = {"SV_DispatchThreadID", "SV_GroupThreadID", "SV_GroupID", "", "SV_GroupIndex"};
  std::vector<std::string> parameters;
  for (const Inst* parameter : entry.function->parameters) {
    parameters.push_back(speller.declaration(parameter->type, speller.name(parameter)) + " : " +
                         kSemantics[parameter->literals[0]]);
  }
  const auto size = [&](size_t axis) { return speller.groupSize(entry, axis).text; };
  std::string head = fmt::format("[numthreads({}, {}, {})]\n", size(0), size(1), size(2));
  if (const std::vector<int64_t> lanes = requestedWaveSizes(job_.reflection); !lanes.empty()) {
    head += fmt::format("[WaveSize({})]\n", join(lanes, ", ", [](int64_t count) { return std::to_string(count); }));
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
