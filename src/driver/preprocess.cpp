#include "frontend/preprocess.h"

#include "driver/input_kind.h"
#include "shadeport/shadeport.h"

namespace shadeport {

Result preprocess(const Source& source, const Options& options) {
  SourceFiles files(options.includeCallback);
  files.name(source.path);
  Diagnostics diagnostics(files);
  Result result;
  try {
    std::string content = source.content ? *source.content : readFile(source.path);
    const driver::InputKind kind = driver::classify(source.path, content, options);
    if (kind.language != Language::Glsl && kind.language != Language::Hlsl) {
      throw CompileError({}, "SPIR-V has no preprocessor");
    }
    files.setText(0, std::move(content));
    const frontend::Input input{files, diagnostics, options, kind.stage};
    std::string text = kind.language == Language::Glsl ? preprocessGlsl(input) : preprocessHlsl(input);
    if (diagnostics.errorCount() == 0) result.outputs.push_back({.code = std::move(text)});
  } catch (const CompileError& error) {
    diagnostics.error(error.location(), error.what());
  }
  result.diagnostics = diagnostics.all();
  result.dependencies = files.dependencies();
  return result;
}

}  // namespace shadeport
