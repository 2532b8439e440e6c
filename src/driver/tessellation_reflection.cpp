#include "driver/tessellation_reflection.h"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "driver/reflect.h"
#include "passes/tess/records.h"

namespace shadeport::driver {
namespace {

using namespace ir;
using Json = nlohmann::ordered_json;

void listParts(Varying part, const Type* type, const Layout& layout, std::vector<Varying>& varyings) {
  if (type->isScalarOrVector() || !part.builtin.empty()) {
    const bool isArray = type->is(TypeKind::Array);
    part.type = typeName(isArray ? type->element : type);
    part.count = isArray ? type->count : 1;
    return varyings.push_back(part);
  }
  Varying child = part;
  for (uint32_t i = 0; i < type->childCount(); ++i) {
    const bool isMember = type->is(TypeKind::Struct);
    const Layout inside = type->is(TypeKind::Matrix) ? Layout() : layout.children[isMember ? i : 0];
    child.name =
        isMember ? fmt::format("{}.{}", part.name, type->members[i].name) : fmt::format("{}[{}]", part.name, i);
    child.offset = part.offset + (isMember ? inside.offset : i * layout.stride);
    listParts(child, type->child(i), inside, varyings);
    child.location += tess::locationsIn(type->child(i));
  }
}

StageRecord describe(Types& types, const tess::Record& fields) {
  const Layout array = tess::bufferLayoutOf(types.array(tess::structOf(types, "", fields), 0));
  StageRecord record{array.stride};
  for (size_t i = 0; i < fields.size(); ++i) {
    const tess::Field& field = fields[i];
    const Layout& layout = array.children[0].children[i];
    const std::string builtin(field.builtin ? toString(*field.builtin) : "");
    listParts({field.name, "", builtin, field.location, 1, layout.offset}, field.type, layout, record.varyings);
  }
  return record;
}

template <typename To, typename From>
std::optional<To> published(std::optional<From> mode) {
  return mode ? std::optional(static_cast<To>(*mode)) : std::nullopt;
}

Json recordJson(const StageRecord& record) {
  Json members = Json::array();
  for (const Varying& varying : record.varyings) {
    Json member = {{"name", varying.name}, {"type", varying.type}, {"offset", varying.offset}};
    if (varying.builtin.empty()) {
      member["location"] = varying.location;
    } else {
      member["builtin"] = varying.builtin;
      member["count"] = varying.count;
    }
    members.push_back(std::move(member));
  }
  return {{"stride", record.stride}, {"members", std::move(members)}};
}

}  // namespace

TessellationInfo describeTessellation(const tess::Linkage& linkage, Stage stage) {
  const TessModes& modes = linkage.modes;
  TessellationInfo info{{published<TessellationDomain>(modes.domain), published<TessellationSpacing>(modes.spacing),
                         published<TessellationWinding>(modes.winding), modes.pointMode, modes.outputPoints},
                        modes.inputPoints};
  Types types;
  const auto record = [&](const tess::StageVariables& variables) {
    return describe(types, tess::layOut(types, variables, tess::RecordStyle::Buffer));
  };
  info.outputPoint = record(linkage.points);
  info.patch = describe(types, tess::layOutPatch(types, linkage.patch));
  if (stage == Stage::TessControl) {
    info.inputPoint = record(linkage.inputs);
  } else {
    info.vertex = record(linkage.vertex);
  }
  return info;
}

Json tessellationJson(const TessellationInfo& info) {
  const TessellationModes& modes = info.modes;
  Json json = Json::object();
  if (modes.domain) json["domain"] = wordFor(*modes.domain);
  if (modes.spacing) json["spacing"] = wordFor(*modes.spacing);
  if (modes.winding) json["winding"] = wordFor(*modes.winding);
  json["point_mode"] = modes.pointMode;
  if (info.inputPoints) json["input_points"] = *info.inputPoints;
  if (modes.outputPoints) json["output_points"] = *modes.outputPoints;
  if (!info.patchFunction.empty()) json["patch_function"] = info.patchFunction;
  if (info.factorStride != 0) json["factor_stride"] = info.factorStride;
  for (const auto& [key, record] :
       {std::pair("input_point", &info.inputPoint), std::pair("output_point", &info.outputPoint),
        std::pair("patch", &info.patch), std::pair("vertex", &info.vertex)}) {
    if (record->stride != 0) json[key] = recordJson(*record);
  }
  return json;
}

std::string_view wordFor(TessellationDomain domain) {
  return std::array{"triangles", "quads", "isolines"}[static_cast<size_t>(domain)];
}

std::string_view wordFor(TessellationSpacing spacing) {
  return std::array{"equal", "fractional_even", "fractional_odd"}[static_cast<size_t>(spacing)];
}

std::string_view wordFor(TessellationWinding winding) {
  return winding == TessellationWinding::Clockwise ? "cw" : "ccw";
}

}  // namespace shadeport::driver
