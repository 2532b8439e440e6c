#include "frontend/glsl/glslang_bridge.h"

#include <glslang/Public/ResourceLimits.h>
#include <glslang/Public/ShaderLang.h>
#include <glslang/SPIRV/GlslangToSpv.h>
#include <glslang/build_info.h>

#include <array>
#include <mutex>

namespace shadeport::frontend {
namespace {

constexpr int kDefaultVersion = 450;

class Includer : public glslang::TShader::Includer {
 public:
  explicit Includer(const GlslangRequest& request) : request_(request) {}

  IncludeResult* includeLocal(const char* name, const char* includer, size_t depth) override {
    return resultOf(request_.include(name, false, includer, depth));
  }
  IncludeResult* includeSystem(const char* name, const char* includer, size_t depth) override {
    return resultOf(request_.include(name, true, includer, depth));
  }
  void releaseInclude(IncludeResult* result) override { delete result; }

 private:
  static IncludeResult* resultOf(const GlslangInclude& file) {
    return new IncludeResult(file.name, file.text.data(), file.text.size(), nullptr);
  }

  const GlslangRequest& request_;
};

EShLanguage glslangStage(Stage stage) {
  if (stage == Stage::Compute) return EShLangCompute;
  return stage == Stage::TessControl ? EShLangTessControl : EShLangTessEvaluation;
}

void setEnvironment(glslang::TShader& shader, VulkanVersion version) {
  constexpr std::array kClients = {glslang::EShTargetVulkan_1_1, glslang::EShTargetVulkan_1_2,
                                   glslang::EShTargetVulkan_1_3};
  constexpr std::array kTargets = {glslang::EShTargetSpv_1_3, glslang::EShTargetSpv_1_5, glslang::EShTargetSpv_1_6};
  shader.setEnvInput(glslang::EShSourceGlsl, shader.getStage(), glslang::EShClientVulkan, 100);
  shader.setEnvClient(glslang::EShClientVulkan, kClients[static_cast<size_t>(version)]);
  shader.setEnvTarget(glslang::EShTargetSpv, kTargets[static_cast<size_t>(version)]);
  shader.setAutoMapBindings(true);
  shader.setAutoMapLocations(true);
}

EShMessages messageRules(bool printsTree = false) {
  int rules = EShMsgSpvRules | EShMsgVulkanRules | EShMsgDebugInfo | EShMsgCascadingErrors;
  if (printsTree) rules |= EShMsgAST;
#if GLSLANG_VERSION_MAJOR >= 15
  rules |= EShMsgDisplayErrorColumn;
#endif
  return static_cast<EShMessages>(rules);
}

void linkAndGenerate(glslang::TShader& shader, GlslangAnswer& answer) {
  glslang::TProgram program;
  program.addShader(&shader);
  answer.succeeded = program.link(messageRules()) && program.mapIO();
  answer.log += program.getInfoLog();
  if (!answer.succeeded) return;
  glslang::SpvOptions options;
  options.generateDebugInfo = true;
  spv::SpvBuildLogger logger;
  glslang::GlslangToSpv(*program.getIntermediate(shader.getStage()), answer.words, &logger, &options);
  answer.generatorLog = logger.getAllMessages();
}

void run(const GlslangRequest& request, GlslangAnswer& answer) {
  static std::once_flag started;
  std::call_once(started, glslang::InitializeProcess);

  glslang::TShader shader(glslangStage(request.stage));
  setEnvironment(shader, request.version);
  shader.setEntryPoint(request.entry.c_str());
  shader.setSourceEntryPoint("main");
  shader.setPreamble(request.preamble.c_str());
  const char* const text = request.source.data();
  const char* const name = request.name.c_str();
  const auto length = static_cast<int>(request.source.size());
  shader.setStringsWithLengthsAndNames(&text, &length, &name, 1);

  Includer includer(request);
  const EShMessages rules = messageRules(request.goal == GlslangGoal::Tree);
  answer.succeeded = request.goal == GlslangGoal::Preprocess
                         ? shader.preprocess(GetDefaultResources(), kDefaultVersion, ENoProfile, false, false, rules,
                                             &answer.text, includer)
                         : shader.parse(GetDefaultResources(), kDefaultVersion, false, rules, includer);
  answer.log = shader.getInfoLog();
  if (answer.succeeded && request.goal == GlslangGoal::Tree) answer.text = shader.getInfoDebugLog();
  if (answer.succeeded && request.goal == GlslangGoal::Module) linkAndGenerate(shader, answer);
}

}  // namespace
}  // namespace shadeport::frontend

void shadeport_run_glslang(const shadeport::frontend::GlslangRequest& request,
                           shadeport::frontend::GlslangAnswer& answer) {
  shadeport::frontend::run(request, answer);
}
