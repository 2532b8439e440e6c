#include <charconv>

#include "frontend/hlsl/spelling.h"
#include "frontend/hlsl/syntax/parser.h"
#include "support/text.h"

namespace shadeport::hlsl::syntax {
namespace {

using namespace ast;

constexpr uint32_t kConstantRegisters = 4096;

/// The number in a word such as `t3` or `space1`.
uint32_t numberAfter(const NamePart& word, size_t letters) {
  uint32_t number = 0;
  const char* end = word.text.data() + word.text.size();
  const auto [rest, error] = std::from_chars(word.text.data() + letters, end, number);
  if (error != std::errc() || rest != end) fail(word.position, "'{}' is not a register or a space", word.text);
  return number;
}

uint32_t constantRegisterOffset(Position position, uint32_t index) {
  if (index >= kConstantRegisters) fail(position, "a constant buffer has only {} registers", kConstantRegisters);
  return index * 16;
}

void parseRegister(Parser& p, Declarator& declarator) {
  Register slot{p.position()};
  do {
    const NamePart word = p.expectName();
    const std::string lower = toLower(word.text);
    if (lower.starts_with("space")) {
      slot.space = numberAfter(word, 5);
    } else if (!isOneOf(lower.substr(0, lower.find('_')), "vs ps cs gs hs ds")) {
      if (!isOneOf(lower.substr(0, 1), "b c s t u")) fail(word.position, "'{}' is not a register", word.text);
      slot.registerClass = lower.front();
      slot.index = numberAfter(word, 1);
    }
  } while (p.accept(","));
  if (slot.registerClass == 'c') {
    declarator.packOffset = constantRegisterOffset(slot.position, slot.index);
  } else {
    declarator.registers.push_back(slot);
  }
}

void parsePackOffset(Parser& p, Declarator& declarator) {
  const NamePart word = p.expectName();
  if (!toLower(word.text).starts_with('c')) fail(word.position, "packoffset takes a register such as 'c2.y'");
  uint32_t offset = constantRegisterOffset(word.position, numberAfter(word, 1));
  if (p.accept(".")) {
    const NamePart component = p.expectName();
    if (!isOneOf(component.text, "x y z w r g b a")) fail(component.position, "packoffset takes one component");
    offset += static_cast<uint32_t>(std::string_view("xyzwrgba").find(component.text) % 4 * 4);
  }
  declarator.packOffset = offset;
}

}  // namespace

void parseAnnotations(Parser& p, Declarator& declarator, bool inStruct) {
  while (p.accept(":")) {
    if (p.at("register") || p.at("packoffset")) {
      const bool isRegister = p.next().text == "register";
      p.expect("(");
      isRegister ? parseRegister(p, declarator) : parsePackOffset(p, declarator);
      p.expect(")");
    } else if (inStruct && (!p.atName() || p.at("::", 1) || p.classify(p.peek().text, false) == NameKind::Value)) {
      // A semantic may be spelt like a constant, so the checker has the last word.
      if (p.atName() && !p.at("::", 1)) declarator.semantic = &p.peek();
      declarator.bitWidth = parseConditional(p);
    } else {
      if (!p.atName()) p.failExpecting("a semantic");
      declarator.semantic = &p.next();
      if (p.at("(")) p.skipBrackets();  // A ray payload's read(...) and write(...).
    }
  }
}

void parseDeclaratorTail(Parser& p, Declarator& declarator, bool inStruct) {
  declarator.dimensions = parseDimensions(p);
  parseAnnotations(p, declarator, inStruct);
  if (p.at("=") && p.at("sampler_state", 1)) {
    p.next();
    p.next();
  }
  if (p.at("{") && p.atName(1) && p.at("=", 2)) {
    p.reporter.warning(p.position(), "a state block is ignored; set the sampler's state through the API");
    p.skipBrackets();
  } else if (p.accept("=")) {
    declarator.initialiser = parseInitialiser(p);
  }
}

}  // namespace shadeport::hlsl::syntax
