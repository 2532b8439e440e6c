#include "driver/input_kind.h"

#include <fmt/format.h>

#include <filesystem>

#include "support/diagnostics.h"
#include "support/text.h"

namespace shadeport::driver {
namespace {

struct Extension {
  std::string_view text;
  std::optional<Language> language;
  std::optional<Stage> stage;
  std::string_view unsupportedStage;
};

constexpr Extension kExtensions[] = {
    {".glsl", Language::Glsl},
    {".hlsl", Language::Hlsl},
    {".hlsli", Language::Hlsl},
    {".fx", Language::Hlsl},
    {".compute", Language::Hlsl, Stage::Compute},
    {".spv", Language::Spirv},
    {".spvasm", Language::SpirvAssembly},
    {".asm", Language::SpirvAssembly},
    {".comp", {}, Stage::Compute},
    {".cs", {}, Stage::Compute},
    {".tesc", {}, Stage::TessControl},
    {".hs", {}, Stage::TessControl},
    {".tese", {}, Stage::TessEvaluation},
    {".ds", {}, Stage::TessEvaluation},
    {".vert", {}, {}, "vertex"},
    {".frag", {}, {}, "fragment"},
    {".geom", {}, {}, "geometry"},
    {".task", {}, {}, "task"},
    {".mesh", {}, {}, "mesh"},
    {".rgen", {}, {}, "ray generation"},
    {".rchit", {}, {}, "closest-hit"},
    {".rahit", {}, {}, "any-hit"},
    {".rmiss", {}, {}, "miss"},
    {".rint", {}, {}, "intersection"},
    {".rcall", {}, {}, "callable"},
};

const Extension* findExtension(const std::filesystem::path& path) {
  const auto* found = std::ranges::find(kExtensions, toLower(path.extension().string()), &Extension::text);
  return found == std::end(kExtensions) ? nullptr : found;
}

/// A stage's extension is GLSL's by custom, but projects put HLSL and assembly under it too.
Language languageOfStageFile(std::string_view content) {
  const auto has = [&](std::string_view word) { return content.find(word) != std::string_view::npos; };
  if (has("OpMemoryModel") && has("OpEntryPoint")) return Language::SpirvAssembly;
  const bool looksLikeHlsl = has("[numthreads") || has("[domain") || has("[patchconstantfunc");
  return looksLikeHlsl && !has("#version") ? Language::Hlsl : Language::Glsl;
}

}  // namespace

InputKind classify(const std::string& path, std::string_view content, const Options& options) {
  std::optional<Language> language = options.language;
  std::optional<Stage> stage = options.stage;
  bool namesStage = false;
  // In `a.comp.glsl`, the last extension gives the language and the one before it the stage.
  for (std::filesystem::path name = path; const Extension* extension = findExtension(name); name = name.stem()) {
    if (!stage && !extension->unsupportedStage.empty()) {
      throw CompileError({}, fmt::format("the {} stage is not supported", extension->unsupportedStage));
    }
    if (!language) language = extension->language;
    if (!stage) stage = extension->stage;
    namesStage = !extension->language;
    if (namesStage) break;
  }
  if (!language && !namesStage) {
    throw CompileError({}, "the file name does not tell the language; pass -x glsl, hlsl, spirv or spirv-asm");
  }
  if (!language) language = languageOfStageFile(content);
  if (!stage && language == Language::Glsl && content.find("local_size_") != std::string_view::npos) {
    stage = Stage::Compute;
  }
  return {*language, stage};
}

}  // namespace shadeport::driver
