#include "frontend/glsl/guard.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cstdint>
#include <numeric>
#include <unordered_map>
#include <vector>

#include "support/diagnostics.h"
#include "support/limits.h"

namespace shadeport::frontend {
namespace {

/// Twice HLSL's, as brackets count too, and as it is only estimated.
constexpr uint32_t kSyntaxDepth = 2 * limits::kExpressionDepth;
/// A SPIR-V instruction has room for no more, and glslang does not notice.
constexpr uint32_t kListItems = 65532;
// Calls and control flow are counted only roughly here. The check of the module holds a shader to the exact limits.
constexpr uint32_t kSurelyTooManyCalls = 4 * limits::kCallDepth;

void require(bool holds, const Token& at, std::string_view what, uint64_t limit) {
  if (!holds) throw CompileError(at.position.location, fmt::format("{} the limit of {}", what, limit));
}

/// Estimates the height of the syntax tree, which glslang walks by recursion, from runs of operators that bind alike.
class SyntaxDepth {
 public:
  explicit SyntaxDepth(uint32_t controlDepth) : controlDepth_(controlDepth) {}

  void check(Tokens tokens) {
    for (size_t i = 1; i + 1 < tokens.size(); ++i) {
      const Token& token = tokens[i];
      if (isControl(token)) takeControl(token);
      if (token.kind != TokenKind::Punctuator) continue;
      takePunctuator(tokens[i - 1], token, tokens[i + 1]);
      Level& level = levels_.back();
      level.tallest = std::max(level.tallest, level.height());
      require(level.outside + level.tallest <= kSyntaxDepth, token, "operators and brackets nest deeper than",
              kSyntaxDepth);
    }
  }

 private:
  enum Binding { kSequence, kLogical, kComparison, kAdditive, kMultiplicative, kUnary, kBindings };

  /// What is inside one pair of brackets.
  struct Level {
    uint32_t outside = 0;
    uint32_t controlsOutside = 0;
    bool isList = false;
    // Of the item or statement at hand.
    std::array<uint32_t, kBindings> runs = {};
    uint32_t operand = 0;
    uint32_t controls = 0;
    // Of all so far.
    uint32_t tallest = 0;
    uint32_t items = 1;

    uint32_t height() const { return std::accumulate(runs.begin(), runs.end(), operand); }
  };

  static Binding bindingOf(std::string_view text) {
    switch (text[0]) {
      case '.':
      case '~': return kUnary;
      case '&':
      case '|':
      case '^': return text.back() == '=' ? kSequence : kLogical;
      case '!': return text.size() == 1 ? kUnary : kComparison;
      case '=': return text.size() == 1 ? kSequence : kComparison;
      case '<':
      case '>': return text.size() == 3 ? kSequence : text.size() == 2 && text[1] != '=' ? kAdditive : kComparison;
      case '+':
      case '-': return text.size() == 1 ? kAdditive : text[1] == '=' ? kSequence : kUnary;
      case '*':
      case '/':
      case '%': return text.size() == 1 ? kMultiplicative : kSequence;
      default: return kSequence;
    }
  }

  static bool isControl(const Token& word) {
    return word.text == "if" || word.text == "for" || word.text == "while" || word.text == "do" ||
           word.text == "switch";
  }

  void takeControl(const Token& word) {
    Level& level = levels_.back();
    require(level.controlsOutside + ++level.controls <= 2 * controlDepth_, word, "control flow nests deeper than",
            controlDepth_);
  }

  void takePunctuator(const Token& before, const Token& token, const Token& after) {
    const char mark = markOf(token);
    if (opens(mark)) return open(before, mark);
    if (closes(mark) && levels_.size() > 1) close();
    Level& level = levels_.back();
    if (mark == ';' || (mark == '}' && after.kind != TokenKind::Punctuator) || (mark == ',' && level.isList)) {
      level.runs = {};
      level.operand = 0;
      if (after.text != "else") level.controls = 0;
      level.items = mark == ',' ? level.items + 1 : 1;
      require(level.items <= kListItems || closes(markOf(after)), token, "a list is longer than", kListItems);
    } else if (!closes(mark) && mark != ':') {
      const Binding binding = bindingOf(token.text);
      ++level.runs[binding];
      std::fill(level.runs.begin() + binding + 1, level.runs.end(), 0);
    }
  }

  void open(const Token& before, char mark) {
    Level& level = levels_.back();
    const char last = markOf(before);
    const bool followsName = before.kind == TokenKind::Identifier && !isControl(before) && before.text != "return";
    const bool isCall = mark == '(' && (last == ']' || followsName);
    const bool isInitialiser = mark == '{' && (last == '=' || level.isList);
    if (mark == '[') ++level.runs[kUnary];
    const uint32_t outside = std::accumulate(level.runs.begin(), level.runs.end(), level.outside + 1);
    levels_.push_back({outside, level.controlsOutside + level.controls, isCall || isInitialiser});
  }

  void close() {
    const uint32_t height = levels_.back().tallest + 1;
    levels_.pop_back();
    levels_.back().operand = std::max(levels_.back().operand, height);
  }

  uint32_t controlDepth_;
  std::vector<Level> levels_{1};
};

/// A type or a constant may name the one before it twice, and glslang spells each of them out.
class DeclarationSizes {
 public:
  explicit DeclarationSizes(Tokens tokens) : tokens_(tokens) {}

  void check() {
    for (size_t i = 0; i + 2 < tokens_.size(); ++i) {
      if (tokens_[i].text == "struct" && markAt(i + 2) == '{') i = takeStruct(i + 1);
      if (tokens_[i].text == "const") i = takeConstant(i + 1);
      if (markAt(i) == '[') countDimension(i);
    }
  }

 private:
  struct Struct {
    uint32_t depth = 0;
    uint64_t members = 0;
  };

  char markAt(size_t i) const { return markOf(tokens_[i]); }
  bool endsAt(size_t i) const { return i + 1 == tokens_.size(); }

  void countDimension(size_t i) {
    dimensions_ = i > 0 && markAt(i - 1) == ']' ? dimensions_ + 1 : 1;
    require(dimensions_ <= limits::kNestingDepth, tokens_[i], "arrays nest deeper than", limits::kNestingDepth);
  }

  size_t takeStruct(size_t name) {
    Struct whole;
    Struct member;
    size_t i = name + 1;
    for (; !endsAt(i) && markAt(i) != '}'; ++i) {
      const bool startsMember = markAt(i - 1) == '{' || markAt(i - 1) == ';';
      const auto known = startsMember ? structs_.find(tokens_[i].text) : structs_.end();
      if (startsMember) member = known == structs_.end() ? Struct() : known->second;
      if (markAt(i) == '[') countDimension(i);
      if (markAt(i) != ',' && markAt(i) != ';') continue;
      whole = {std::max(whole.depth, member.depth + 1), whole.members + member.members + 1};
    }
    require(whole.depth <= limits::kNestingDepth, tokens_[name], "types nest deeper than", limits::kNestingDepth);
    require(whole.members <= limits::kTypeMembers, tokens_[name], "a type has more members in all than",
            limits::kTypeMembers);
    structs_[tokens_[name].text] = whole;
    return i;
  }

  /// Counts the numbers in an aggregate's initialiser, and those in the aggregates that it takes whole.
  size_t takeConstant(size_t type) {
    bool isAggregate = structs_.contains(tokens_[type].text);
    size_t name = type;
    size_t i = type;
    for (int brackets = 0; !endsAt(i) && (brackets > 0 || markAt(i) != '='); ++i) {
      if (brackets == 0 && markAt(i) != '\0' && markAt(i) != '[') return i;
      if (markAt(i) == '[') countDimension(i);
      brackets += static_cast<int>(markAt(i) == '[') - static_cast<int>(markAt(i) == ']');
      isAggregate = isAggregate || brackets > 0;
      if (brackets == 0 && tokens_[i].kind == TokenKind::Identifier) name = i;
    }
    if (!isAggregate) return i;
    uint64_t scalars = 0;
    for (; !endsAt(i) && markAt(i) != ';'; ++i) {
      if (markAt(i + 1) != ',' && markAt(i + 1) != ')' && markAt(i + 1) != '}') continue;
      const auto known = constants_.find(tokens_[i].text);
      scalars += known != constants_.end() ? known->second : closes(markAt(i)) ? 0 : 1;
    }
    require(scalars <= limits::kFlattenedScalars, tokens_[name], "a constant has more scalars than",
            limits::kFlattenedScalars);
    constants_[tokens_[name].text] = scalars;
    return i;
  }

  Tokens tokens_;
  std::unordered_map<std::string_view, Struct> structs_;
  std::unordered_map<std::string_view, uint64_t> constants_;
  uint32_t dimensions_ = 0;
};

/// Visits each name that is called in a function's body, with the function's name.
template <typename Visit>
void forEachCall(Tokens tokens, const Visit& visit) {
  std::string_view function;
  size_t brackets = 0;
  for (size_t i = 1; i < tokens.size(); ++i) {
    const char mark = markOf(tokens[i]);
    if (mark == '(' && tokens[i - 1].kind == TokenKind::Identifier) {
      if (brackets == 0) function = tokens[i - 1].text;
      if (brackets > 0) visit(function, tokens[i - 1]);
    }
    if (opens(mark)) ++brackets;
    if (closes(mark) && brackets > 0) --brackets;
  }
}

/// glslang looks for recursion in quadratic time.
void checkCallDepth(Tokens tokens) {
  std::unordered_map<std::string_view, uint32_t> depths;
  forEachCall(tokens, [&](std::string_view caller, const Token& callee) {
    const auto known = depths.find(callee.text);
    const uint32_t depth = known == depths.end() || callee.text == caller ? 1 : known->second + 1;
    require(depth <= kSurelyTooManyCalls, callee, "calls nest deeper than", limits::kCallDepth);
    uint32_t& deepest = depths[caller];
    deepest = std::max(deepest, depth);
  });
}

}  // namespace

void checkGlslLimits(Tokens tokens, uint32_t controlDepth) {
  SyntaxDepth(controlDepth).check(tokens);
  DeclarationSizes(tokens).check();
  checkCallDepth(tokens);
}

std::optional<Location> findGlslCall(Tokens tokens, std::string_view caller, std::string_view callee) {
  std::optional<Location> found;
  forEachCall(tokens, [&](std::string_view function, const Token& call) {
    if (!found && function == caller && call.text == callee) found = call.position.location;
  });
  return found;
}

}  // namespace shadeport::frontend
