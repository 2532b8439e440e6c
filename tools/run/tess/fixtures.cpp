#include "run/tess/fixtures.h"

#include <fmt/format.h>
#include <glslang/Public/ResourceLimits.h>
#include <glslang/Public/ShaderLang.h>
#include <glslang/SPIRV/GlslangToSpv.h>

#include <map>

#include "run/stop.h"

namespace shadeport::run::tess {
namespace {

std::string toSpirv(EShLanguage stage, const std::string& body) {
  static const bool isStarted = glslang::InitializeProcess();
  const std::string source = "#version 450\n" + body;
  const char* const text = source.c_str();
  const auto rules = static_cast<EShMessages>(EShMsgSpvRules | EShMsgVulkanRules);
  glslang::TShader shader(stage);
  shader.setStrings(&text, 1);
  shader.setEnvClient(glslang::EShClientVulkan, glslang::EShTargetVulkan_1_1);
  shader.setEnvTarget(glslang::EShTargetSpv, glslang::EShTargetSpv_1_3);
  glslang::TProgram program;
  program.addShader(&shader);
  if (!isStarted || !shader.parse(GetDefaultResources(), 450, false, rules) || !program.link(rules)) {
    throw Stop(Status::Failed, fmt::format("a stage that feeds or captures the pair does not compile:\n{}{}{}",
                                           shader.getInfoLog(), program.getInfoLog(), source));
  }
  std::vector<uint32_t> words;
  glslang::GlslangToSpv(*program.getIntermediate(stage), words);
  return {reinterpret_cast<const char*>(words.data()), words.size() * sizeof(uint32_t)};
}

std::string typeOf(const Varying& varying) {
  const uint32_t width = scalarsIn(varying) / varying.count;
  if (width == 1) return varying.type;
  return fmt::format("{}vec{}", varying.type[0] == 'f' ? "" : varying.type.substr(0, 1), width);
}

bool isArray(const Varying& varying) {
  return varying.builtin.ends_with("distance") || varying.builtin.starts_with("tess");
}
std::string lengthOf(const Varying& varying) { return isArray(varying) ? fmt::format("[{}]", varying.count) : ""; }

std::string nameOf(const Varying& varying) {
  static const std::map<std::string, std::string> kBuiltins = {{"position", "gl_Position"},
                                                               {"point_size", "gl_PointSize"},
                                                               {"clip_distance", "gl_ClipDistance"},
                                                               {"cull_distance", "gl_CullDistance"},
                                                               {"tess_level_outer", "gl_TessLevelOuter"},
                                                               {"tess_level_inner", "gl_TessLevelInner"}};
  return varying.builtin.empty() ? fmt::format("at{}", varying.location) : kBuiltins.at(varying.builtin);
}

/// The varying of one of the points that a stage is given.
std::string ofPoint(const Varying& varying, std::string_view point) {
  return varying.builtin.empty() ? fmt::format("{}[{}]", nameOf(varying), point)
                                 : fmt::format("gl_in[{}].{}", point, nameOf(varying));
}

/// `suffix` is "[]" for the points that a stage is given.
std::string declare(const StageRecord& record, std::string_view direction, std::string_view suffix) {
  std::string located;
  std::string builtins;
  for (const Varying& varying : record.varyings) {
    if (varying.builtin.empty()) {
      located += fmt::format("layout(location = {}) {} {} {}{};\n", varying.location, direction, typeOf(varying),
                             nameOf(varying), suffix);
    } else if (!varying.builtin.starts_with("tess")) {
      builtins += fmt::format(" {} {}{};", typeOf(varying), nameOf(varying), lengthOf(varying));
    }
  }
  if (builtins.empty()) return located;
  return located + fmt::format("{} gl_PerVertex {{{} }} {};\n", direction, builtins, suffix.empty() ? "" : "gl_in[]");
}

std::string wordBuffer(std::string_view name, std::string_view access, Binding binding) {
  return fmt::format("layout(set = {}, binding = {}) {} buffer Block_{} {{ uint {}[]; }};\n", binding.set,
                     binding.binding, access, name, name);
}

/// A line for each scalar. In `pattern`, {value} is the scalar, {word} its number in the record and {decode} and
/// {encode} the functions from and to its bits.
std::string forEachScalar(const Varying& varying, const std::string& value, uint32_t count,
                          const std::string& pattern) {
  const bool isFloat = varying.type[0] == 'f';
  const bool isIndexed = isArray(varying) || scalarsIn(varying) > 1;
  std::string lines;
  for (uint32_t i = 0; i < count; ++i) {
    lines += fmt::format(fmt::runtime(pattern), fmt::arg("value", isIndexed ? fmt::format("{}[{}]", value, i) : value),
                         fmt::arg("word", varying.offset / 4 + i),
                         fmt::arg("decode", isFloat                  ? "uintBitsToFloat"
                                            : varying.type[0] == 'i' ? "int"
                                                                     : "uint"),
                         fmt::arg("encode", isFloat ? "floatBitsToUint" : "uint"));
  }
  return lines;
}

}  // namespace

std::string feedingVertexShader(const StageRecord& inputs, Binding buffer) {
  std::string code = declare(inputs, "out", "") + wordBuffer("words", "readonly", buffer);
  code += fmt::format("void main() {{\nint first = gl_VertexIndex * {};\n", inputs.stride / 4);
  for (const Varying& varying : inputs.varyings) {
    code += forEachScalar(varying, nameOf(varying), scalarsIn(varying), "{value} = {decode}(words[first + {word}]);\n");
  }
  return toSpirv(EShLangVertex, code + "}\n");
}

std::string capturingGeometryShader(const StageRecord& vertex, const TessellationModes& modes) {
  const uint32_t corners = cornersPerPrimitive(modes);
  const uint32_t words = vertex.stride / 4;
  std::string code = fmt::format(
      "layout({}) in;\nlayout(points, max_vertices = 3) out;\nlayout(xfb_buffer = 0, xfb_stride = {}) out;\n",
      std::array{"points", "lines", "triangles"}[corners - 1], (words + 1) * 4);
  code += declare(vertex, "in", "[]");
  std::string outputs;
  for (uint32_t first = 0; first <= words; first += 4) {
    const uint32_t width = std::min(words + 1 - first, 4U);
    code += fmt::format("layout(location = {}, xfb_offset = {}) out {} out{};\n", first / 4, first * 4,
                        width == 1 ? "uint" : fmt::format("uvec{}", width), first);
    outputs += fmt::format("out{0} = uvec4(words[{0}], words[{0} + 1], words[{0} + 2], words[{0} + 3]).{1};\n", first,
                           std::string_view("xyzw", width));
  }
  code += fmt::format(
      "void main() {{\nuint words[{0} + 4];\nfor (int i = 0; i < {0} + 4; ++i) words[i] = uint(i == {0});\n", words);
  for (uint32_t corner = 0; corner < corners; ++corner) {
    for (const Varying& varying : vertex.varyings) {
      code += forEachScalar(varying, ofPoint(varying, std::to_string(corner)), scalarsIn(varying),
                            "words[{word}] = {encode}({value});\n");
    }
    code += outputs + "EmitVertex();\n";
  }
  return toSpirv(EShLangGeometry, code + "}\n");
}

std::string probingEvaluationShader(const TessellationInfo& info, Binding points, Binding patches) {
  const TessellationModes& modes = info.modes;
  std::string code = fmt::format(
      "layout({}, {}_spacing, {}{}) in;\n",
      std::array{"triangles", "quads", "isolines"}[static_cast<size_t>(modes.domain.value_or(TessellationDomain{}))],
      std::array{"equal", "fractional_even",
                 "fractional_odd"}[static_cast<size_t>(modes.spacing.value_or(TessellationSpacing{}))],
      modes.winding == TessellationWinding::Clockwise ? "cw" : "ccw", modes.pointMode ? ", point_mode" : "");
  code += declare(info.outputPoint, "in", "[]") + declare(info.patch, "patch in", "");
  code += wordBuffer("points", "writeonly", points) + wordBuffer("patches", "writeonly", patches);
  code += "layout(location = 0) out vec3 coordinates;\nlayout(location = 1) out uint number;\n";
  code += fmt::format(
      "void main() {{\ncoordinates = gl_TessCoord;\nnumber = gl_PrimitiveID;\nint first = gl_PrimitiveID * {};\n",
      info.patch.stride / 4);
  for (const Varying& varying : info.patch.varyings) {
    const uint32_t count = scalarsIn(varying) / varying.count * usedCount(varying, modes);
    code += forEachScalar(varying, nameOf(varying), count, "patches[first + {word}] = {encode}({value});\n");
  }
  code += fmt::format("for (int i = 0; i < {0}; ++i) {{\nfirst = (gl_PrimitiveID * {0} + i) * {1};\n",
                      modes.outputPoints.value_or(0), info.outputPoint.stride / 4);
  for (const Varying& varying : info.outputPoint.varyings) {
    code += forEachScalar(varying, ofPoint(varying, "i"), scalarsIn(varying),
                          "points[first + {word}] = {encode}({value});\n");
  }
  return toSpirv(EShLangTessEvaluation, code + "}\n}\n");
}

StageRecord domainPointRecord() {
  return {sizeof(DomainPoint), {{"coordinates", "float3"}, {"patch", "uint", "", 1, 1, offsetof(DomainPoint, patch)}}};
}

}  // namespace shadeport::run::tess
