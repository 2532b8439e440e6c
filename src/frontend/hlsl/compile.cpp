#include "frontend/frontend.h"
#include "frontend/hlsl/code_length.h"
#include "frontend/hlsl/lower/lower.h"
#include "frontend/hlsl/preprocessor.h"
#include "frontend/hlsl/sema/check.h"
#include "frontend/hlsl/syntax/parse.h"
#include "ir/validate.h"
#include "passes/wave/waves.h"
#include "spirv/writer.h"
#include "support/text.h"

namespace shadeport::frontend {
namespace {

using namespace hlsl;

Attributes reflectAttributes(const hlsl::Function& function) {
  Attributes attributes;
  for (const auto& [kind, attribute] : function.attributes.all)
    attributes[toLower(ruleOf(kind).name)] = attribute.arguments;
  return attributes;
}

/// A name that several types share, as a descriptor heap's does, says nothing of any of them.
DeclaredTexels declaredTexels(const Program& program) {
  DeclaredTexels texels;
  for (const Variable* variable : program.resources) {
    const Type* type = variable->type->withoutArrays();
    if (!type->is(ResourceFamily::Image) || !type->resource->isWritable()) continue;
    const DeclaredTexel texel{static_cast<uint8_t>(type->element->columns),
                              isFloat(type->element->scalar) ? variable->normalisation : Normalisation::None};
    if (const auto [known, isNew] = texels.emplace(variable->name, texel); known->second != texel) known->second = {};
  }
  return texels;
}

Module compile(const Input& input, const ast::Unit& tree, Reporter& reporter) {
  Program program;
  ir::Module module;
  Lowering lowering(module, program, input.options.hlsl, reporter);
  check(tree, input.options.hlsl, lowering, reporter, program);
  if (reporter.errorCount() > 0) return {};
  const std::vector<EntryPoint> entries = selectEntryPoints(program, input.options, input.stage, reporter);
  if (reporter.errorCount() > 0) return {};
  Module result{.counters = lowering.lower(entries), .texels = declaredTexels(program)};
  if (reporter.errorCount() > 0) return {};
  for (const ir::EntryPoint& entry : module.entryPoints) passes::tileQuads(module, entry);
  if (input.options.validateIr) ir::validate(module);
  result.words = spirv::write(module, input.files, input.options.vulkanVersion);
  for (const EntryPoint& entry : entries) result.attributes[entry.function->name] = reflectAttributes(*entry.function);
  return result;
}

}  // namespace

/// DXC's macros, since shaders use them to find out which language they may write.
std::vector<Define> hlslMacros(const Input& input) {
  // The stage is not known before parsing unless it is given.
  const char* stage = input.stage == Stage::TessControl ? "3" : input.stage == Stage::TessEvaluation ? "4" : "5";
  std::vector<Define> macros = {
      {"__shadeport__"},
      {"__hlsl_dx_compiler"},
      {"__spirv__"},
      {"__HLSL_VERSION", std::to_string(input.options.hlsl.version)},
      {"__SHADER_TARGET_MAJOR", "6"},
      {"__SHADER_TARGET_MINOR", "6"},
      {"__SHADER_TARGET_STAGE", stage},
      {"__SHADER_STAGE_PIXEL", "0"},
      {"__SHADER_STAGE_VERTEX", "1"},
      {"__SHADER_STAGE_GEOMETRY", "2"},
      {"__SHADER_STAGE_HULL", "3"},
      {"__SHADER_STAGE_DOMAIN", "4"},
      {"__SHADER_STAGE_COMPUTE", "5"},
      {"__SHADER_STAGE_LIBRARY", "6"},
      {"__SHADER_STAGE_MESH", "13"},
      {"__SHADER_STAGE_AMPLIFICATION", "14"},
  };
  if (input.options.hlsl.native16BitTypes) macros.push_back({"__HLSL_ENABLE_16_BIT"});
  macros.insert(macros.end(), input.options.defines.begin(), input.options.defines.end());
  return macros;
}

Module compileHlsl(const Input& input) {
  Reporter reporter(input.diagnostics);
  const TokenStream stream = preprocess(input.files, reporter, hlslMacros(input), input.options.includeDirectories);
  if (reporter.errorCount() > 0) return {};
  checkCodeLength(stream.tokens);
  const std::unique_ptr<ast::Unit> tree = parse(stream.tokens, reporter);
  if (tree->lostDeclarations) return {};
  try {
    return compile(input, *tree, reporter);
  } catch (const Failure& failure) {
    failure.report(reporter);
    return {};
  }
}

}  // namespace shadeport::frontend
