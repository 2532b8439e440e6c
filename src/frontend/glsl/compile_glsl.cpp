#include <fmt/format.h>
#include <glslang/Public/ResourceLimits.h>
#include <glslang/Public/ShaderLang.h>
#include <glslang/SPIRV/GlslangToSpv.h>
#include <glslang/build_info.h>

#include <algorithm>
#include <charconv>
#include <mutex>

#include "frontend/frontend.h"
#include "spirv/edit.h"
#include "support/limits.h"

namespace shadeport::frontend {
namespace {

// glslang pastes file names into its source and its log, so it gets numbers instead of paths.
constexpr std::string_view kFilePrefix = "shadeport-file-";

std::string aliasOf(FileId file) { return fmt::format("{}{}", kFilePrefix, file); }

/// Takes a number and the colon after it from the front of `text`.
std::optional<uint32_t> takeNumber(std::string_view& text) {
  uint32_t number = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  if (error != std::errc()) return std::nullopt;
  text.remove_prefix(std::min(static_cast<size_t>(end - text.data()) + 1, text.size()));
  return number;
}

/// The file behind an alias, or the one that a `#line` directive named.
FileId fileNamed(SourceFiles& files, std::string_view name) {
  std::string_view digits = name.substr(name.starts_with(kFilePrefix) ? kFilePrefix.size() : 0);
  const auto number = takeNumber(digits);
  if (!number && !name.empty()) return files.name(std::string(name));
  return name.starts_with(kFilePrefix) && number < files.count() ? number.value_or(0) : 0;
}

class Includer : public glslang::TShader::Includer {
 public:
  explicit Includer(const Input& input) : input_(input) {}

  IncludeResult* includeLocal(const char* name, const char* includer, size_t depth) override {
    return include(name, false, includer, depth);
  }
  IncludeResult* includeSystem(const char* name, const char* includer, size_t depth) override {
    return include(name, true, includer, depth);
  }
  void releaseInclude(IncludeResult* result) override { delete result; }

 private:
  IncludeResult* include(const char* name, bool angled, const char* includer, size_t depth) {
    try {
      if (depth > limits::kIncludeDepth) {
        throw CompileError({}, fmt::format("includes nest deeper than the limit of {}", limits::kIncludeDepth));
      }
      SourceFiles& files = input_.files;
      const FileId file =
          files.include(name, angled, {.file = fileNamed(files, includer)}, input_.options.includeDirectories);
      return new IncludeResult(aliasOf(file), files.text(file).data(), files.text(file).size(), nullptr);
    } catch (const CompileError& error) {
      // A result without a name is a failure, and its text goes into glslang's message.
      failure_ = error.what();
      return new IncludeResult("", failure_.data(), failure_.size(), nullptr);
    }
  }

  const Input& input_;
  std::string failure_;
};

/// glslang writes `'token' : reason`, also when it has no token.
std::string plainMessage(std::string_view text) {
  for (const std::string_view prefix : {" ", "'' : ", " ", "'#include' : "}) {
    if (text.starts_with(prefix)) text.remove_prefix(prefix.size());
  }
  text = text.substr(0, text.rfind(" for header name: "));
  std::string message(text.substr(0, text.find_last_not_of(' ') + 1));
  if (const size_t colon = message.find("' : "); colon != std::string::npos) message.replace(colon, 4, "': ");
  return message;
}

/// Reports one line of the form `ERROR: file:line:column: message`. The place or its column may be absent.
void reportLine(const Input& input, std::string_view line) {
  const bool isError = line.starts_with("ERROR: ");
  if (!isError && !line.starts_with("WARNING: ")) return;
  line.remove_prefix(line.find(' ') + 1);
  if (line.ends_with("No code generated.") || line.find("compilation terminated") != std::string_view::npos) return;

  Location location;
  const size_t colon = line.find(':');
  std::string_view rest = line.substr(colon + 1);
  if (const auto number = colon == std::string_view::npos ? std::nullopt : takeNumber(rest)) {
    location = {fileNamed(input.files, line.substr(0, colon)), *number, takeNumber(rest).value_or(0)};
    line = rest;
  }
  std::string message = plainMessage(line);
  // Before version 15 glslang gives no column, but it quotes the token.
  if (location.column == 0 && message.starts_with('\'')) {
    const size_t at = input.files.line(location.file, location.line).find(message.substr(1, message.find("':") - 1));
    if (at != std::string_view::npos) location.column = static_cast<uint32_t>(at) + 1;
  }
  // glslang reports each byte of such a character as a token of its own.
  if (message.ends_with("unexpected token") && static_cast<unsigned char>(message[1]) >= 0x80) {
    message = "this character is not ASCII, which GLSL allows only in comments; is it a no-break space?";
    const std::vector<Diagnostic>& earlier = input.diagnostics.all();
    if (!earlier.empty() && earlier.back().line == location.line && earlier.back().message == message) return;
  }
  input.diagnostics.report(isError ? Severity::Error : Severity::Warning, location, std::move(message));
}

void reportLog(const Input& input, std::string_view log, bool succeeded) {
  while (!log.empty()) {
    const size_t end = std::min(log.find('\n'), log.size());
    reportLine(input, log.substr(0, end));
    log.remove_prefix(std::min(end + 1, log.size()));
  }
  if (!succeeded && input.diagnostics.errorCount() == 0) throw CompileError({}, "glslang refused the shader");
}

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

EShMessages messageRules() {
  int rules = EShMsgSpvRules | EShMsgVulkanRules | EShMsgDebugInfo | EShMsgCascadingErrors;
#if GLSLANG_VERSION_MAJOR >= 15
  rules |= EShMsgDisplayErrorColumn;
#endif
  return static_cast<EShMessages>(rules);
}

std::vector<uint32_t> generate(const Input& input, const glslang::TIntermediate& tree) {
  glslang::SpvOptions options;
  options.generateDebugInfo = true;
  spv::SpvBuildLogger logger;
  std::vector<uint32_t> words;
  glslang::GlslangToSpv(tree, words, &logger, &options);
  const std::string log = logger.getAllMessages();
  if (log.find("Missing functionality") != std::string::npos || log.find("error: ") != std::string::npos) {
    throw CompileError({}, "glslang cannot compile this shader: " + log.substr(0, log.find('\n')));
  }
  return spirv::renameFiles(words,
                            [&](const std::string& name) { return input.files.path(fileNamed(input.files, name)); });
}

}  // namespace

Module compileGlsl(const Input& input) {
  static std::once_flag started;
  std::call_once(started, glslang::InitializeProcess);

  const Options& options = input.options;
  if (!input.stage) {
    throw CompileError({}, "the file name does not tell the stage; pass -S comp, -S tesc or -S tese");
  }
  if (options.entries.size() > 1) throw CompileError({}, "a GLSL shader has one entry point");
  const EShLanguage stage = glslangStage(*input.stage);
  glslang::TShader shader(stage);
  setEnvironment(shader, options.vulkanVersion);
  shader.setEntryPoint(options.entries.empty() ? "main" : options.entries[0].c_str());
  shader.setSourceEntryPoint("main");

  std::string preamble = "#extension GL_GOOGLE_include_directive : enable\n";
  for (const Define& define : options.defines) preamble += fmt::format("#define {} {}\n", define.name, define.value);
  shader.setPreamble(preamble.c_str());
  const std::string alias = aliasOf(0);
  const std::string_view source = input.files.text(0);
  const char* const text = source.data();
  const char* const name = alias.c_str();
  const auto length = static_cast<int>(source.size());
  shader.setStringsWithLengthsAndNames(&text, &length, &name, 1);

  Includer includer(input);
  const bool parsed = shader.parse(GetDefaultResources(), 450, false, messageRules(), includer);
  reportLog(input, shader.getInfoLog(), parsed);
  if (input.diagnostics.errorCount() > 0) return {};

  glslang::TProgram program;
  program.addShader(&shader);
  const bool linked = program.link(messageRules()) && program.mapIO();
  reportLog(input, program.getInfoLog(), linked);
  if (input.diagnostics.errorCount() > 0) return {};
  return {.words = generate(input, *program.getIntermediate(stage))};
}

}  // namespace shadeport::frontend
