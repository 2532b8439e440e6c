#include <fmt/core.h>

#include "frontend/hlsl/preprocess/lexer.h"
#include "frontend/preprocess.h"

namespace shadeport::frontend {
namespace {

using hlsl::Token;
using hlsl::TokenKind;

/// A longer gap gets a `#line` directive instead.
constexpr uint32_t kMostBlankLines = 4;

bool wouldJoin(std::string_view first, std::string_view second) {
  const std::string both = std::string(first) + std::string(second);
  const bool startsComment = both.starts_with("//") || both.starts_with("/*");
  return startsComment || hlsl::measureToken(both).first != first.size();
}

/// Puts each token on the line that it came from.
class TokenPrinter {
 public:
  explicit TokenPrinter(const SourceFiles& files) : files_(files) {}

  void print(const Token& token) {
    const Location at = token.position.location;
    if (token.kind == TokenKind::Pragma) {
      text_ += fmt::format("{}#pragma pack_matrix({})", text_.empty() ? "" : "\n", token.text);
      place_.reset();
      return;
    }
    // A macro's own tokens stay on the line of its name, which may be above its arguments.
    if (!place_ || at.file != place_->file || at.line > place_->line || (token.startsLine && at.line < place_->line)) {
      startLine(at);
    } else if (token.followsSpace || wouldJoin(previous_, token.text)) {
      text_ += ' ';
    }
    text_ += previous_ = token.text;
  }

  std::string finish() const { return text_.empty() ? "" : text_ + '\n'; }

 private:
  void startLine(Location at) {
    if (place_ && at.file == place_->file && at.line - place_->line <= kMostBlankLines + 1) {
      text_.append(at.line - place_->line, '\n');
    } else {
      text_ += fmt::format("{}#line {} {}\n", text_.empty() ? "" : "\n", at.line, quotedPath(files_.path(at.file)));
    }
    text_.append(at.column > 0 ? at.column - 1 : 0, ' ');
    place_ = at;
  }

  const SourceFiles& files_;
  std::string text_;
  std::optional<Location> place_;
  std::string_view previous_;
};

}  // namespace

std::string preprocessHlsl(const Input& input) {
  hlsl::Reporter reporter(input.diagnostics);
  const hlsl::TokenStream stream =
      hlsl::preprocess(input.files, reporter, hlslMacros(input), input.options.includeDirectories);
  TokenPrinter printer(input.files);
  for (const Token& token : stream.tokens) {
    if (token.kind != TokenKind::End) printer.print(token);
  }
  return printer.finish();
}

}  // namespace shadeport::frontend
