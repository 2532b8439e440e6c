#include "frontend/hlsl/preprocessor.h"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <unordered_set>

#include "frontend/hlsl/preprocess/condition.h"
#include "frontend/hlsl/preprocess/expander.h"
#include "frontend/hlsl/preprocess/file_stack.h"
#include "frontend/hlsl/preprocess/lexer.h"
#include "frontend/hlsl/preprocess/macro.h"
#include "support/text.h"

namespace shadeport::hlsl {
namespace {

using Line = std::span<const Token>;

// In tokens: finding a file is slow, and passing over a token is quick.
constexpr size_t kCostOfInclude = 256;
constexpr size_t kCostOfForeignMacro = 4096;
constexpr size_t kSkippedTokensForOne = 16;
constexpr size_t kFileNamesForOne = 16;
constexpr size_t kRereadBytesForOne = 16;

std::string_view insideQuotes(const Token& string) { return string.text.substr(1, string.text.size() - 2); }

std::string unescaped(const Token& string) {
  const std::string_view inside = insideQuotes(string);
  std::string text;
  for (size_t i = 0; i < inside.size(); ++i) {
    if (inside.substr(i, 2) == "\\\\" || inside.substr(i, 2) == "\\\"") ++i;
    text += inside[i];
  }
  return text;
}

std::optional<HeaderName> writtenHeaderName(Line line) {
  if (line.empty()) return std::nullopt;
  if (line[0].kind == TokenKind::String) return HeaderName{std::string(insideQuotes(line[0]))};
  const auto close = std::ranges::find(line, ">", &Token::text);
  if (line[0].text != "<" || close == line.end()) return std::nullopt;
  return HeaderName{spell(Line(line.begin() + 1, close)), true};
}

class Preprocessor final : TokenSource {
 public:
  Preprocessor(SourceFiles& files, Reporter& reporter, std::span<const std::string> directories, TextPool& texts,
               ForeignPreprocessor* foreign = nullptr)
      : sources_(files),
        foreign_(foreign),
        reporter_(reporter),
        texts_(texts),
        files_(files, reporter, directories, texts),
        macros_(reporter),
        expander_(*this, macros_, files, reporter, texts) {}

  std::vector<Token> run(std::span<const Define> defines) {
    for (const Define& each : defines) define(each);
    files_.open(0, std::nullopt);
    std::vector<Token> tokens;
    do {
      const Token token = expander_.next();
      if (token.text != "_Pragma") {
        tokens.push_back(token);
      } else if (const auto pragma = pragmaOperator(token)) {
        tokens.push_back(*pragma);
      }
    } while (tokens.empty() || tokens.back().kind != TokenKind::End);
    return tokens;
  }

 private:
  void define(const Define& define) {
    std::vector<Token> line = lexMadeText(define.name + " " + define.value, {});
    if (line.empty()) throw FatalError{{}, "a macro from the options has no name"};
    macros_.define(line);
  }

  struct Conditional {
    Position start;
    size_t fileDepth = 0;
    bool isActive = false;
    bool isSettled = false;  ///< An arm was taken, or the whole group is in a skipped block.
    bool sawElse = false;
  };

  const Token& peek() const override { return files_.peek(); }

  Token read() override {
    for (;;) {
      const size_t skipped = isSkipping() ? files_.skipToDirective() : 0;
      const Token token = files_.read();
      expander_.spend(1 + skipped / kSkippedTokensForOne, token.position);
      if (token.kind == TokenKind::End) {
        for (; hasOpenConditional(); conditionals_.pop_back()) error(conditionals_.back().start, "this has no #endif");
        if (files_.depth() == 1) return token;
        files_.close();
      } else if (!token.startsLine || token.text != "#") {
        return token;
      } else if (const auto pragma = directive(files_.readRestOfLine())) {
        return *pragma;
      }
    }
  }

  void error(Position position, std::string message) { reporter_.error(position, std::move(message)); }
  bool isSkipping() const { return !conditionals_.empty() && !conditionals_.back().isActive; }
  bool hasOpenConditional() const { return !conditionals_.empty() && conditionals_.back().fileDepth == files_.depth(); }

  /// The tokens of text that no file holds, all at `position`.
  std::vector<Token> lexMadeText(std::string text, Position position) {
    const std::string& kept = texts_.emplace_back(std::move(text));
    try {
      std::vector<Token> tokens = lex(kept, 0, texts_);
      tokens.pop_back();
      for (Token& token : tokens) token.position = position;
      return tokens;
    } catch (const CompileError& error) {
      throw FatalError{position, fmt::format("in '{}': {}", kept, error.what())};
    }
  }

  /// Carries out a directive. Gives a token if the parser must hear of it.
  std::optional<Token> directive(Line line) {
    if (line.empty()) return std::nullopt;
    const Token& name = line[0];
    const Line rest = line.subspan(1);
    expander_.spend(line.size() / (isSkipping() ? kSkippedTokensForOne : 1), name.position);
    if (conditional(name, rest) || isSkipping()) return std::nullopt;
    const bool isFollowed = name.text == "define" || name.text == "undef" || name.text == "line";
    if (foreign_ != nullptr && !isFollowed) {
      if (name.text == "include") includeForeign(name, rest);
      if (name.text == "version") foreignVersion_ = spell(rest);
      return std::nullopt;
    }
    if (name.text == "pragma") return pragma(rest);

    if (name.text == "define") {
      if (hasMacroName(name, rest)) macros_.define(rest);
    } else if (name.text == "undef") {
      if (hasMacroName(name, rest)) macros_.undefine(rest[0].text);
    } else if (name.text == "include") {
      include(name, rest);
    } else if (name.text == "line" || name.kind == TokenKind::Number) {
      renumber(name, expander_.expand(name.text == "line" ? rest : line));
    } else if (name.text == "error") {
      error(name.position, rest.empty() ? "#error" : spell(rest));
    } else if (name.text == "warning") {
      reporter_.warning(name.position, rest.empty() ? "#warning" : spell(rest));
    } else {
      error(name.position, fmt::format("unknown directive '#{}'", name.text));
    }
    return std::nullopt;
  }

  bool hasMacroName(const Token& directive, Line rest) {
    if (!rest.empty() && rest[0].kind == TokenKind::Identifier) return true;
    error((rest.empty() ? directive : rest[0]).position, fmt::format("#{} needs a macro's name", directive.text));
    return false;
  }

  /// False if the directive is not one of the #if family.
  bool conditional(const Token& name, Line rest) {
    if (name.text == "if" || name.text == "ifdef" || name.text == "ifndef") {
      const bool isSkipped = isSkipping();
      const bool holds = !isSkipped && test(name, rest);
      conditionals_.push_back({name.position, files_.depth(), holds, holds || isSkipped});
      return true;
    }
    if (name.text != "elif" && name.text != "else" && name.text != "endif") return false;
    if (!hasOpenConditional()) {
      error(name.position, fmt::format("#{} without #if", name.text));
    } else if (name.text == "endif") {
      conditionals_.pop_back();
    } else {
      Conditional& group = conditionals_.back();
      if (group.sawElse) error(name.position, fmt::format("#{} after #else", name.text));
      if (name.text == "else" && !rest.empty() && !group.isSettled) {
        reporter_.warning(rest[0].position, "what follows #else on its line is ignored");
      }
      group.sawElse |= name.text == "else";
      group.isActive = !group.isSettled && (group.sawElse || test(name, rest));
      group.isSettled |= group.isActive;
    }
    return true;
  }

  /// A foreign macro is defined when a condition first names it.
  const Macro* findMacro(const Token& name) {
    const bool mayBeForeign =
        foreign_ != nullptr && name.kind == TokenKind::Identifier && foreign_->mayPredefine(name.text);
    if (mayBeForeign && macros_.find(name) == nullptr && askedNames_.insert(name.text).second) {
      expander_.spend(kCostOfForeignMacro, name.position);
      const std::string value = foreign_->predefinedValue(name.text, foreignVersion_);
      if (!value.empty()) define({std::string(name.text), value});
    }
    return macros_.find(name);
  }

  bool test(const Token& directive, Line rest) {
    if (directive.text.ends_with("def")) {
      if (!hasMacroName(directive, rest)) return false;
      if (rest.size() > 1) {
        reporter_.warning(rest[1].position, fmt::format("#{} tests one name; the rest is ignored", directive.text));
      }
      return (findMacro(rest[0]) != nullptr) == (directive.text == "ifdef");
    }
    std::vector<Token> tokens;
    expander_.enter(rest);
    for (Token token = expander_.next(); token.kind != TokenKind::End; token = expander_.next()) {
      const Macro* macro = findMacro(token);
      if (macro != nullptr && askedNames_.contains(token.text) && !macro->body.empty()) token = macro->body[0];
      if (token.text == "defined" || (macro != nullptr && macro->kind == Macro::Kind::Operator)) {
        token.text = (token.text == "defined" ? isDefined(token) : hasCapability(token)) ? "1" : "0";
        token.kind = TokenKind::Number;
      }
      tokens.push_back(token);
    }
    expander_.leave();
    tokens.push_back({.position = (rest.empty() ? directive : rest.back()).position});
    return evaluateCondition(tokens, reporter_);
  }

  bool isDefined(const Token& op) {
    Token name = expander_.nextUnexpanded();
    const bool hasParentheses = name.text == "(";
    if (hasParentheses) name = expander_.nextUnexpanded();
    if (name.kind != TokenKind::Identifier || (hasParentheses && expander_.nextUnexpanded().text != ")")) {
      error(op.position, "expected 'defined NAME' or 'defined(NAME)'");
    }
    return findMacro(name) != nullptr;
  }

  /// The unexpanded tokens between the parentheses that follow `op`.
  std::vector<Token> operandOf(const Token& op) {
    std::vector<Token> tokens;
    if (expander_.nextUnexpanded().text == "(") {
      int open = 0;
      for (Token token = expander_.nextUnexpanded(); token.kind != TokenKind::End; token = expander_.nextUnexpanded()) {
        open += static_cast<int>(token.text == "(") - static_cast<int>(token.text == ")");
        if (open < 0) return tokens;
        tokens.push_back(token);
      }
    }
    throw FatalError{op.position, fmt::format("'{}' needs an operand in parentheses", op.text)};
  }

  /// Clang's features, attributes and built-ins are all absent.
  bool hasCapability(const Token& op) {
    const std::vector<Token> operand = operandOf(op);
    if (op.text != "__has_include") return false;
    const HeaderName name = headerName(op, operand);
    try {
      files_.find(name, op.position.location);
      return true;
    } catch (const CompileError&) {
      return false;
    }
  }

  HeaderName headerName(const Token& op, Line line) {
    expander_.spend(kCostOfInclude, op.position);
    std::optional<HeaderName> name = writtenHeaderName(line);
    if (!name) name = writtenHeaderName(expander_.expand(line));
    if (!name || name->path.empty()) throw FatalError{op.position, "expected \"file\" or <file>"};
    return *name;
  }

  void include(const Token& directive, Line rest) {
    const HeaderName name = headerName(directive, rest);
    const Position position = rest[0].position;
    try {
      files_.open(files_.find(name, position.location), position);
    } catch (const CompileError& error) {
      const bool isAtDirective =
          error.location().line == position.location.line && error.location().column == position.location.column;
      throw FatalError{isAtDirective ? position : Position{error.location(), reporter_.includedAt(position)},
                       error.what()};
    }
  }

  /// The other preprocessor reads a file anew each time, and goes on without one that it cannot find.
  void includeForeign(const Token& directive, Line rest) {
    const HeaderName name = headerName(directive, rest);
    FileId file = 0;
    try {
      file = foreign_->findInclude(name.path, name.isAngled, {.file = files_.innermost()});
    } catch (const CompileError&) {
      return;
    }
    expander_.spend(sources_.text(file).size() / kRereadBytesForOne, rest[0].position);
    files_.open(file, rest[0].position);
  }

  void renumber(const Token& directive, Line line) {
    const std::string_view digits = line.empty() ? "" : line[0].text;
    int32_t number = 0;
    const bool isValid = std::ranges::all_of(digits, isDigit) &&
                         std::from_chars(digits.data(), digits.data() + digits.size(), number).ec == std::errc() &&
                         (line.size() == 1 || line[1].kind == TokenKind::String);
    if (!isValid) return error(directive.position, "expected '#line NUMBER' or '#line NUMBER \"file\"'");
    expander_.spend(sources_.count() / kFileNamesForOne, directive.position);
    files_.renumber(static_cast<uint32_t>(number), line.size() > 1 ? std::optional(unescaped(line[1])) : std::nullopt);
  }

  std::optional<Token> pragmaOperator(const Token& op) {
    const std::vector<Token> operand = expander_.expand(operandOf(op));
    if (operand.size() == 1 && operand[0].kind == TokenKind::String) {
      return pragma(lexMadeText(unescaped(operand[0]), op.position));
    }
    error(op.position, "'_Pragma' needs one string");
    return std::nullopt;
  }

  /// Other pragmas are meant for other tools, and ignored.
  std::optional<Token> pragma(Line line) {
    if (line.empty()) return std::nullopt;
    if (line[0].text == "once") files_.includeOnlyOnce();
    if (line[0].text == "message") {
      std::string message;
      for (const Token& token : expander_.expand(line.subspan(1))) {
        if (token.kind == TokenKind::String) message += unescaped(token);
      }
      reporter_.warning(line[0].position, message);
    }
    if (line[0].text != "pack_matrix") return std::nullopt;
    const std::vector<Token> rest = expander_.expand(line.subspan(1));
    if (rest.size() == 3 && rest[0].text == "(" && rest[2].text == ")" &&
        (rest[1].text == "row_major" || rest[1].text == "column_major")) {
      return Token{.kind = TokenKind::Pragma, .text = rest[1].text, .position = rest[1].position};
    }
    error(line[0].position, "expected 'pack_matrix(row_major)' or 'pack_matrix(column_major)'");
    return std::nullopt;
  }

  const SourceFiles& sources_;
  ForeignPreprocessor* foreign_;  ///< Only in a rehearsal.
  std::string foreignVersion_;
  std::unordered_set<std::string_view> askedNames_;
  Reporter& reporter_;
  TextPool& texts_;
  FileStack files_;
  MacroTable macros_;
  Expander expander_;
  std::vector<Conditional> conditionals_;
};

}  // namespace

TokenStream preprocess(SourceFiles& files, Reporter& reporter, std::span<const Define> defines,
                       std::span<const std::string> includeDirectories) {
  TokenStream stream{.texts = std::make_shared<TextPool>()};
  try {
    stream.tokens = Preprocessor(files, reporter, includeDirectories, *stream.texts).run(defines);
  } catch (const FatalError& error) {
    reporter.error(error.position, error.message);
    stream.tokens = {Token{.position = error.position}};
  }
  return stream;
}

TokenStream rehearse(SourceFiles& files, std::span<const Define> defines, ForeignPreprocessor& foreign) {
  Diagnostics unheard(files);
  Reporter reporter(unheard);
  TokenStream stream{.tokens = {Token()}, .texts = std::make_shared<TextPool>()};
  try {
    stream.tokens = Preprocessor(files, reporter, {}, *stream.texts, &foreign).run(defines);
  } catch (const FatalError& error) {
    if (error.isPastLimit) throw CompileError(error.position.location, error.message);
  } catch (const CompileError&) {
    // Too many errors.
  }
  return stream;
}

}  // namespace shadeport::hlsl
