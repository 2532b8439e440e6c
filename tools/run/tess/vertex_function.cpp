#include "run/tess/vertex_function.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "run/sim/outline.h"
#include "run/tess/stages.h"

namespace shadeport::run::tess {
namespace {

using namespace sim;

constexpr uint32_t kGroupSize = 64;

/// The name before the first `[[`, and what stands inside that, as in `user(locn2)`.
std::pair<std::string_view, std::string_view> nameAndAttribute(Tokens declaration) {
  const auto open = std::ranges::find(declaration, "[", &Token::text);
  const auto close = std::ranges::find(declaration, "]", &Token::text);
  if (open == declaration.begin() || close - open < 3) {
    throw Stop(Status::Failed, fmt::format("'{}' needs an attribute", textOf(declaration)));
  }
  return {open[-1].text, textOf({open + 2, close})};
}

std::string attributeFor(const Varying& varying) {
  if (varying.builtin.empty()) return fmt::format("user(locn{})", varying.location);
  if (varying.builtin == "layer") return "render_target_array_index";
  if (varying.builtin == "viewport_index") return "viewport_array_index";
  return varying.builtin == "point_size" ? "user(point_size)" : varying.builtin;
}

/// The member of the returned struct that has the varying's attribute.
std::string_view memberFor(const Varying& varying, Tokens all, std::string_view structure) {
  const auto opens = [&](const Token& a, const Token& b) { return a == structure && b == "{"; };
  auto at = std::adjacent_find(all.begin(), all.end(), opens);
  for (at = all.end() - at < 2 ? all.end() : at + 2; at != all.end() && *at != "}";) {
    const auto end = std::ranges::find(at, all.end(), ";", &Token::text);
    const auto [name, attribute] = nameAndAttribute({at, end});
    if (attribute.substr(0, attribute.find(',')) == attributeFor(varying)) return name;
    at = end == all.end() ? end : end + 1;
  }
  throw Stop(Status::Failed, fmt::format("the vertex has no member with [[{}]]", attributeFor(varying)));
}

std::string copyVertex(const StageRecord& vertex, Tokens all, std::string_view structure) {
  std::string lines;
  for (const Varying& varying : vertex.varyings) {
    const bool isArray = varying.builtin.ends_with("distance");
    for (uint32_t i = 0; i < varying.count; ++i) {
      const bool isVector = varying.type.back() >= '2' && varying.type.back() <= '4';
      const std::string value =
          fmt::format("draw_vertex.{}{}", memberFor(varying, all, structure), isArray ? fmt::format("[{}]", i) : "");
      // As a `float3` would take the next word too, each component goes alone.
      for (int component = 0; component < (isVector ? varying.type.back() - '0' : 1); ++component) {
        lines += fmt::format("    ((device {}*)(draw_out + {}))[{}] = {}{};\n",
                             varying.type.substr(0, varying.type.size() - (isVector ? 1 : 0)), varying.offset,
                             i + component, value, isVector ? fmt::format("[{}]", component) : "");
      }
    }
  }
  return lines;
}

uint32_t addParameter(Reflection& reflection, ParameterKind kind, const char* name) {
  uint32_t index = 0;
  for (const Parameter& each : reflection.parameters) {
    if (each.slot.kind == "buffer") index = std::max(index, each.slot.index + 1);
  }
  reflection.parameters.push_back(
      {.kind = kind, .name = name, .slot = {"buffer", index}, .size = kind == ParameterKind::WorkCount ? 4U : 0U});
  return index;
}

}  // namespace

void wrapVertexFunction(Kernel& kernel) {
  const TessellationInfo& info = infoOf(kernel);
  Reflection& reflection = kernel.reflection;
  const bool isQuad = info.modes.domain == TessellationDomain::Quads;
  const std::string head =
      fmt::format("[[patch({}, {})]]\nvertex ", isQuad ? "quad" : "triangle", info.modes.outputPoints.value_or(0));
  const size_t start = kernel.code.find(head);
  if (start == std::string::npos) throw Stop(Status::Failed, "there is no function that starts with " + head);
  const std::string code = kernel.code.replace(start, head.size(), "\nstatic ");
  const Outline outline(code);
  const auto function = std::ranges::find(outline.declarations(), reflection.function,
                                          [](const Declaration& each) { return each.name.text; });
  if (function == outline.declarations().end())
    throw Stop(Status::Failed, "there is no function " + reflection.function);

  std::string parameters;
  std::vector<std::string_view> arguments;
  for (const Tokens parameter : function->parameters) {
    if (parameter.empty()) continue;
    const auto [name, attribute] = nameAndAttribute(parameter);
    if (attribute == "position_in_patch" && parameter[0] == (isQuad ? "float2" : "float3")) {
      arguments.emplace_back(isQuad ? "draw_at.xy" : "draw_at");
    } else if (attribute == "patch_id" && parameter[0] == "uint") {
      arguments.emplace_back("draw_point.w");
    } else {
      arguments.push_back(name);
      parameters += fmt::format("{}, ", textOf(parameter));
    }
  }
  const uint32_t domain = addParameter(reflection, ParameterKind::DomainCoordinates, "draw_domain");
  addParameter(reflection, ParameterKind::Vertices, "draw_vertices");
  addParameter(reflection, ParameterKind::WorkCount, "draw_count");
  const std::string_view structure = function->specifiers.back().text;
  kernel.code +=
      fmt::format(R"(
kernel void draw_corners({}const device uint4* draw_domain [[buffer({})]], device uchar* draw_vertices [[buffer({})]],
                         constant uint& draw_count [[buffer({})]], uint draw_id [[thread_position_in_grid]]) {{
    if (draw_id >= draw_count) return;
    uint4 draw_point = draw_domain[draw_id];
    float3 draw_at = as_type<float3>(uint3(draw_point.x, draw_point.y, draw_point.z));
    device uchar* draw_out = draw_vertices + draw_id * {};
    {} draw_vertex = {}({});
{}}}
)",
                  parameters, domain, domain + 1, domain + 2, info.vertex.stride, structure, reflection.function,
                  fmt::join(arguments, ", "), copyVertex(info.vertex, outline.tokens(), structure));
  reflection.function = "draw_corners";
  reflection.workgroupSize = {kGroupSize, 1, 1};
}

}  // namespace shadeport::run::tess
