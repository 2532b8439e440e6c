#include <fmt/format.h>
#include <glslang/build_info.h>

#include <algorithm>
#include <map>
#include <tuple>

#include "frontend/control_depth.h"
#include "frontend/glsl/glslang_bridge.h"
#include "frontend/glsl/glslang_log.h"
#include "frontend/glsl/guard.h"
#include "frontend/glsl/lone_matrix_arrays.h"
#include "frontend/glsl/narrow_constructors.h"
#include "frontend/glsl/sign_calls.h"
#include "frontend/glsl/whole_values.h"
#include "frontend/hlsl/code_length.h"
#include "frontend/hlsl/preprocessor.h"
#include "frontend/preprocess.h"
#include "spirv/edit.h"
#include "spirv/logical_copies.h"
#include "spirv/stray_spec_operations.h"
#include "support/limits.h"

namespace shadeport::frontend {
namespace {

constexpr std::string_view kIncludeExtension = "#extension GL_GOOGLE_include_directive : enable\n";

/// glslang's preprocessor prints the preamble's directive before `#version`, which must come first.
std::string withVersionFirst(std::string text) {
  if (text.starts_with(kIncludeExtension)) text.erase(0, kIncludeExtension.size());
  const size_t version = text.find("#version");
  const size_t body = version == std::string::npos ? 0 : text.find('\n', version) + 1;
  const auto line = std::ranges::count(std::string_view(text).substr(0, body), '\n') + 1;
  return text.insert(body, fmt::format("{}#line {} \"{}\"\n", kIncludeExtension, line, aliasOf(0)));
}

std::string withPathsForAliases(std::string text, SourceFiles& files) {
  const std::string opening = fmt::format("\"{}", kAliasPrefix);
  for (size_t at = text.find(opening); at != std::string::npos; at = text.find(opening, at + 1)) {
    const size_t end = text.find('"', at + 1);
    text.replace(at, end + 1 - at, quotedPath(files.path(fileNamed(files, text.substr(at + 1, end - at - 1)))));
  }
  return text;
}

/// One shader on its way through glslang, which may have to read it several times.
class GlslangRuns final : hlsl::ForeignPreprocessor {
 public:
  explicit GlslangRuns(const Input& input) : input_(input), source_(input.files.text(0)), preamble_(kIncludeExtension) {
    for (const Define& define : input.options.defines) {
      // The empty line ends a value that ends in a backslash.
      preamble_ += fmt::format("#define {} {}\n\n", define.name, define.value);
    }
  }

  std::string preprocess() {
    rehearse();
    const GlslangAnswer answer = run(GlslangGoal::Preprocess);
    reportLog(input_, answer.log, answer.succeeded);
    return withPathsForAliases(withVersionFirst(answer.text), input_.files);
  }

  GlslangAnswer compile() {
    const hlsl::TokenStream foreseen = rehearse();
    hlsl::checkCodeLength(foreseen.tokens);
    checkGlslLimits(foreseen.tokens, controlDepthLimit(input_.options));
    const Outline code(foreseen.tokens);
    if (mayHaveHugeValues(code)) checkWholeValues(run(GlslangGoal::Tree).text, code, input_.options.vulkanVersion);

    GlslangAnswer answer = run(GlslangGoal::Module);
    refuseRecursion(answer.log, foreseen.tokens);
    reportLog(input_, answer.log, answer.succeeded);
    if (!answer.succeeded) return answer;
    refuseLoneMatrixArrays(code);
    if (const Token* call = findDoubtfulSignCall(code, answer.words)) mendFolding(answer, *call);
    mendNarrowConstructors(answer);
    return answer;
  }

 private:
  struct Found {
    FileId file = 0;
    std::string failure;
  };

  /// What our own preprocessor makes of the source. It throws past a limit, and for nothing else.
  hlsl::TokenStream rehearse() { return hlsl::rehearse(input_.files, input_.options.defines, *this); }

  /// Finds each include once, although the rehearsal and each run ask for it.
  FileId findInclude(std::string_view name, bool angled, Location from) override {
    const auto [known, isNew] = includes_.try_emplace({std::string(name), angled, from.file});
    Found& found = known->second;
    try {
      if (isNew) found.file = input_.files.include(name, angled, from, input_.options.includeDirectories);
    } catch (const CompileError& error) {
      found.failure = error.what();
    }
    if (!found.failure.empty()) throw CompileError(from, found.failure);
    return found.file;
  }

  bool mayPredefine(std::string_view name) const override {
    return name.starts_with("GL_") || name == "__VERSION__" || name == "VULKAN";
  }

  std::string predefinedValue(std::string_view name, std::string_view version) override {
    const std::string question = fmt::format("{}{}\n{}\n", version.empty() ? "" : "#version ", version, name);
    std::string answer = run(GlslangGoal::Preprocess, question, "").text;
    answer.erase(answer.find_last_not_of(" \n") + 1);
    answer.erase(0, answer.find_last_of(" \n") + 1);
    return answer == name ? "" : answer;
  }

  GlslangAnswer run(GlslangGoal goal) { return run(goal, source_, preamble_); }

  GlslangAnswer run(GlslangGoal goal, std::string_view source, std::string_view preamble) {
    const Options& options = input_.options;
    GlslangRequest request{.name = aliasOf(0),
                           .source = source,
                           .preamble = std::string(preamble),
                           .entry = options.entries.empty() ? "main" : options.entries[0],
                           .stage = input_.stage.value_or(Stage::Compute),
                           .version = options.vulkanVersion,
                           .goal = goal};
    std::string failure;
    bool wasTooDeep = false;
    request.include = [&](const char* name, bool angled, const char* includer, size_t depth) -> GlslangInclude {
      try {
        // glslang goes on after a failure, and so would walk every path through a cycle that the rehearsal has missed.
        wasTooDeep = wasTooDeep || depth > limits::kIncludeDepth;
        if (wasTooDeep) {
          throw CompileError({}, fmt::format("includes nest deeper than the limit of {}", limits::kIncludeDepth));
        }
        const FileId file = findInclude(name, angled, {.file = fileNamed(input_.files, includer)});
        return {aliasOf(file), input_.files.text(file)};
      } catch (const CompileError& error) {
        return {"", failure = error.what()};
      }
    };
    GlslangAnswer answer;
    shadeport_run_glslang(request, answer);
    return answer;
  }

  /// glslang tells of recursion with no place, and then in a line such as `f(u1; calling g(u1;`.
  static void refuseRecursion(std::string_view log, Tokens tokens) {
    const size_t heading = log.find("Recursion detected:\n");
    const size_t calling = log.find(" calling ", heading);
    if (calling == std::string_view::npos) return;
    const auto nameAt = [&](size_t at) { return log.substr(at, log.find('(', at) - at); };
    const std::string_view caller = nameAt(log.rfind(' ', calling - 1) + 1);
    const std::string_view callee = nameAt(log.find(' ', calling + 1) + 1);
    throw CompileError(findGlslCall(tokens, caller, callee).value_or(Location()),
                       fmt::format("'{}' calls itself, and GLSL has no recursion", callee));
  }

  void mendFolding(GlslangAnswer& answer, const Token& call) {
    const auto logOf = [&](std::string_view text) { return run(GlslangGoal::Parse, text, "").log; };
    std::optional<std::string> mended = mendSignCalls(withVersionFirst(run(GlslangGoal::Preprocess).text), logOf);
    if (mended && mended->empty()) return;
    if (mended) {
      source_ = mendedSource_ = std::move(*mended);
      preamble_ = kMacroForMendedCalls;
      answer = run(GlslangGoal::Module);
      if (answer.succeeded) return;
    }
    throw CompileError(call.position.location,
                       "glslang gets 'abs' and 'sign' of a constant integer of 8, 16 or 64 bits wrong, and this shader "
                       "does not compile with them mended; write the value instead");
  }

  void mendNarrowConstructors(GlslangAnswer& answer) {
    const std::string macros = macrosForNarrowConstructors(answer.words, input_.files);
    if (macros.empty()) return;
    answer = run(GlslangGoal::Module, source_, preamble_ + macros);
    if (answer.succeeded) return;
    throw CompileError(
        {},
        "glslang cannot convert the argument of an 8- or 16-bit type's constructor in this shader; enable "
        "GL_EXT_shader_explicit_arithmetic_types");
  }

  const Input& input_;
  std::string_view source_;
  std::string mendedSource_;
  std::string preamble_;
  std::map<std::tuple<std::string, bool, FileId>, Found> includes_;
};

}  // namespace

std::string glslangVersion() {
  return fmt::format("{}.{}.{}", GLSLANG_VERSION_MAJOR, GLSLANG_VERSION_MINOR, GLSLANG_VERSION_PATCH);
}

std::string preprocessGlsl(const Input& input) { return GlslangRuns(input).preprocess(); }

Module compileGlsl(const Input& input) {
  if (!input.stage) {
    throw CompileError({}, "the file name does not tell the stage; pass -S comp, -S tesc or -S tese");
  }
  if (input.options.entries.size() > 1) throw CompileError({}, "a GLSL shader has one entry point");
  GlslangAnswer answer = GlslangRuns(input).compile();
  if (input.diagnostics.errorCount() > 0) return {};
  const std::string& log = answer.generatorLog;
  if (log.find("Missing functionality") != std::string::npos || log.find("error: ") != std::string::npos) {
    throw CompileError({}, "glslang cannot compile this shader: " + log.substr(0, log.find('\n')));
  }
  answer.words = spirv::mendStraySpecOperations(std::move(answer.words), input.files);
  if (input.stage != Stage::Compute) answer.words = spirv::dropBlockLocations(answer.words);
  const auto pathOf = [&](const std::string& name) { return input.files.path(fileNamed(input.files, name)); };
  return {.words = spirv::mendBoolCopies(spirv::renameFiles(answer.words, pathOf), input.files)};
}

}  // namespace shadeport::frontend
