#include "frontend/hlsl/builtin_types.h"

#include <utility>

#include "frontend/hlsl/spelling.h"

namespace shadeport::hlsl {
namespace {

using enum ir::ImageDimension;
using Family = ResourceFamily;
using Kind = ir::TypeKind;

constexpr ScalarInfo kScalars[] = {
    {"bool", Kind::Bool, 0, 32},        {"literal int", Kind::Int, 0, 64},     {"min16int", Kind::Int, 16, 32},
    {"min16uint", Kind::Uint, 16, 32},  {"int16_t", Kind::Int, 16, 16},        {"uint16_t", Kind::Uint, 16, 16},
    {"int", Kind::Int, 32, 32},         {"uint", Kind::Uint, 32, 32},          {"int64_t", Kind::Int, 64, 64},
    {"uint64_t", Kind::Uint, 64, 64},   {"literal float", Kind::Float, 0, 64}, {"min16float", Kind::Float, 16, 32},
    {"float16_t", Kind::Float, 16, 16}, {"half", Kind::Float, 32, 32},         {"float", Kind::Float, 32, 32},
    {"double", Kind::Float, 64, 64},
};

constexpr std::pair<std::string_view, Scalar> kScalarAliases[] = {
    {"dword", Scalar::Uint},        {"int32_t", Scalar::Int},         {"uint32_t", Scalar::Uint},
    {"float32_t", Scalar::Float},   {"float64_t", Scalar::Double},    {"min10float", Scalar::Min16Float},
    {"min12int", Scalar::Min16Int}, {"int8_t4_packed", Scalar::Uint}, {"uint8_t4_packed", Scalar::Uint},
    {"WaveMask", Scalar::Uint},
};

constexpr ResourceInfo kResources[] = {
    {"SamplerState", Family::Sampler, 's'},
    {"SamplerComparisonState", Family::ComparisonSampler, 's'},
    {"Buffer", Family::Image, 't', Buffer},
    {"RWBuffer", Family::Image, 'u', Buffer},
    {"Texture1D", Family::Image, 't', D1},
    {"Texture1DArray", Family::Image, 't', D1, true},
    {"Texture2D", Family::Image, 't', D2},
    {"Texture2DArray", Family::Image, 't', D2, true},
    {"Texture2DMS", Family::Image, 't', D2, false, true},
    {"Texture2DMSArray", Family::Image, 't', D2, true, true},
    {"Texture3D", Family::Image, 't', D3},
    {"TextureCube", Family::Image, 't', Cube},
    {"TextureCubeArray", Family::Image, 't', Cube, true},
    {"RWTexture1D", Family::Image, 'u', D1},
    {"RWTexture1DArray", Family::Image, 'u', D1, true},
    {"RWTexture2D", Family::Image, 'u', D2},
    {"RWTexture2DArray", Family::Image, 'u', D2, true},
    {"RWTexture2DMS", Family::Image, 'u', D2, false, true},
    {"RWTexture2DMSArray", Family::Image, 'u', D2, true, true},
    {"RWTexture3D", Family::Image, 'u', D3},
    {"SampledTexture1D", Family::Image, 't', D1, false, false, true},
    {"SampledTexture1DArray", Family::Image, 't', D1, true, false, true},
    {"SampledTexture2D", Family::Image, 't', D2, false, false, true},
    {"SampledTexture2DArray", Family::Image, 't', D2, true, false, true},
    {"SampledTexture3D", Family::Image, 't', D3, false, false, true},
    {"SampledTextureCUBE", Family::Image, 't', Cube, false, false, true},
    {"SampledTextureCUBEArray", Family::Image, 't', Cube, true, false, true},
    {"StructuredBuffer", Family::Structured, 't'},
    {"RWStructuredBuffer", Family::Structured, 'u'},
    {"AppendStructuredBuffer", Family::Append, 'u'},
    {"ConsumeStructuredBuffer", Family::Consume, 'u'},
    {"ByteAddressBuffer", Family::Bytes, 't'},
    {"RWByteAddressBuffer", Family::Bytes, 'u'},
    {"ConstantBuffer", Family::Constants, 'b'},
    {"TextureBuffer", Family::Constants, 't'},
};

struct UnsupportedFeature {
  std::string_view name;
  std::string_view types;
  std::string_view values;
  std::string_view prefixes;
};

constexpr UnsupportedFeature kUnsupported[] = {
    {"ray tracing",
     "RaytracingAccelerationStructure RayQuery BuiltInTriangleIntersectionAttributes GlobalRootSignature "
     "LocalRootSignature TriangleHitGroup ProceduralPrimitiveHitGroup RaytracingShaderConfig RaytracingPipelineConfig "
     "SubobjectToExportsAssociation StateObjectConfig RAY_FLAG COMMITTED_STATUS CANDIDATE_TYPE",
     "TraceRay ReportHit CallShader IgnoreHit AcceptHitAndEndSearch DispatchRaysIndex DispatchRaysDimensions "
     "WorldRayOrigin WorldRayDirection ObjectRayOrigin ObjectRayDirection RayTMin RayTCurrent RayFlags PrimitiveIndex "
     "InstanceID InstanceIndex GeometryIndex HitKind ObjectToWorld WorldToObject ObjectToWorld3x4 ObjectToWorld4x3 "
     "WorldToObject3x4 WorldToObject4x3",
     "RAY_FLAG_ COMMITTED_ CANDIDATE_ HIT_KIND_"},
    {"geometry shaders", "PointStream LineStream TriangleStream", "", ""},
    {"mesh shaders", "", "SetMeshOutputCounts DispatchMesh", ""},
    {"pixel shaders",
     "RasterizerOrderedBuffer RasterizerOrderedByteAddressBuffer RasterizerOrderedStructuredBuffer "
     "RasterizerOrderedTexture1D RasterizerOrderedTexture1DArray RasterizerOrderedTexture2D "
     "RasterizerOrderedTexture2DArray RasterizerOrderedTexture3D SubpassInput SubpassInputMS",
     "clip EvaluateAttributeAtSample EvaluateAttributeCentroid EvaluateAttributeSnapped GetAttributeAtVertex "
     "GetRenderTargetSampleCount GetRenderTargetSamplePosition",
     ""},
    {"sampler feedback", "FeedbackTexture2D FeedbackTexture2DArray", "", "SAMPLER_FEEDBACK_"},
    {"tiled resources", "", "CheckAccessFullyMapped", ""},
    {"work graphs",
     "DispatchNodeInputRecord RWDispatchNodeInputRecord GroupNodeInputRecords RWGroupNodeInputRecords "
     "ThreadNodeInputRecord RWThreadNodeInputRecord EmptyNodeInput NodeOutput NodeOutputArray EmptyNodeOutput "
     "EmptyNodeOutputArray ThreadNodeOutputRecords GroupNodeOutputRecords",
     "", ""},
    {"inline SPIR-V", "SpirvType SpirvOpaqueType", "ext_execution_mode ext_execution_mode_id", ""},
    {"typed buffer pointers; vk::RawBufferLoad and vk::RawBufferStore take addresses", "BufferPointer", "", ""},
    {"Direct3D 9 sampling", "sampler1D sampler2D sampler3D samplerCUBE", "", "tex1D tex2D tex3D texCUBE"},
    {"Direct3D's tessellation factor rounding", "", "",
     "Process2DQuadTessFactors ProcessIsolineTessFactors ProcessQuadTessFactors ProcessTriTessFactors"},
};

std::optional<NumericName> withShape(std::string_view name, std::string_view prefix, Scalar scalar) {
  if (!name.starts_with(prefix)) return std::nullopt;
  const std::string_view shape = name.substr(prefix.size());
  const auto size = [&](size_t at) { return shape[at] >= '1' && shape[at] <= '4' ? uint32_t(shape[at] - '0') : 0; };
  if (shape.empty()) return NumericName{scalar};
  if (shape.size() == 1 && size(0) != 0) return NumericName{scalar, 0, size(0)};
  if (shape.size() == 3 && shape[1] == 'x' && size(0) * size(2) != 0) return NumericName{scalar, size(0), size(2)};
  return std::nullopt;
}

}  // namespace

const ScalarInfo& info(Scalar scalar) { return kScalars[static_cast<size_t>(scalar)]; }

Scalar integerScalar(uint32_t bits, bool withoutSign) {
  if (bits == 16) return withoutSign ? Scalar::Uint16 : Scalar::Int16;
  if (bits == 64) return withoutSign ? Scalar::Uint64 : Scalar::Int64;
  return withoutSign ? Scalar::Uint : Scalar::Int;
}

std::optional<NumericName> findNumericName(std::string_view name) {
  for (size_t i = 0; i < std::size(kScalars); ++i) {
    if (auto found = withShape(name, kScalars[i].name, static_cast<Scalar>(i))) return found;
  }
  for (const auto& [alias, scalar] : kScalarAliases) {
    if (auto found = withShape(name, alias, scalar)) return found;
  }
  return std::nullopt;
}

uint32_t ResourceInfo::axes() const {
  if (dimension == D2) return 2;
  return dimension == D3 || dimension == Cube ? 3 : 1;
}

std::span<const ResourceInfo> allResources() { return kResources; }

const ResourceInfo* findResource(std::string_view name) {
  if (name == "sampler") return &kResources[0];
  for (const ResourceInfo& resource : kResources) {
    if (resource.name == name) return &resource;
  }
  return nullptr;
}

std::string_view unsupportedFeatureOf(std::string_view name) {
  for (const UnsupportedFeature& feature : kUnsupported) {
    if (isOneOf(name, feature.types) || isOneOf(name, feature.values)) return feature.name;
    for (const std::string_view prefix : split(feature.prefixes, ' ')) {
      if (name.starts_with(prefix)) return feature.name;
    }
  }
  return {};
}

bool isBuiltinTypeName(std::string_view name) {
  if (findNumericName(name) || findResource(name) != nullptr) return true;
  for (const UnsupportedFeature& feature : kUnsupported) {
    if (isOneOf(name, feature.types)) return true;
  }
  return isOneOf(name, "void vector matrix InputPatch OutputPatch RayDesc auto");
}

}  // namespace shadeport::hlsl
