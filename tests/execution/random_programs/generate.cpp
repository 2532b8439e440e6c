#include <algorithm>
#include <set>

#include "execution/random_programs/program.h"

namespace shadeport::test::random_programs {
namespace {

constexpr std::array<uint32_t, 3> kGroupSizes[] = {{32, 1, 1}, {64, 1, 1}, {45, 1, 1}, {20, 1, 1},
                                                   {8, 8, 1},  {7, 5, 1},  {4, 4, 2},  {5, 3, 5}};
constexpr uint32_t kDeepestStatement = 4;

/// What the statements at some point may do.
struct Scope {
  uint32_t depth = 0;
  uint32_t loops = 0;
  bool mayBreak = false;
  bool mayContinue = false;
  bool mayReturn = true;
  bool mayWait = false;  ///< The whole workgroup gets here, so a barrier is allowed.
};

class Generator {
 public:
  Generator(uint64_t seed, Latitude latitude) : random_(seed), latitude_(latitude) {}

  Program program() {
    Program program{.groupSize = kGroupSizes[random_.below(std::size(kGroupSizes))]};
    sites_ = 0;
    functionCount_ = 1 + random_.below(4);
    for (function_ = 0; function_ < functionCount_; ++function_) {
      budget_ = function_ == 0 ? 22 : 9;
      callsLeft_ = function_ == 0 ? 3 : 2;
      Node body = function_ == 0 && random_.chance(40) ? block({.mayReturn = false, .mayWait = true}) : Node();
      for (Node& statement : block({}).children) body.children.push_back(std::move(statement));
      program.functions.push_back(std::move(body));
    }
    program.input = random_.words(kInputWords, 1000);
    return program;
  }

 private:
  uint32_t site() { return ++sites_; }
  uint32_t inputIndex() { return random_.below(kInputWords - kMostThreads); }
  bool mayCall() const { return function_ + 1 < functionCount_ && callsLeft_ > 0; }

  /// The same in the whole workgroup.
  Node uniformValue() {
    const uint32_t choice = random_.below(4);
    if (choice == 0) return {Kind::Constant, random_.below(10)};
    const Node input = {Kind::UniformInput, inputIndex()};
    return choice == 1 ? Node{Kind::Add, 0, 0, {input, {Kind::Group}}} : input;
  }

  /// Calls stay out of values, where the order of their side effects would be open.
  Node value(const Scope& scope, uint32_t depth = 0) {
    const auto operand = [&] { return value(scope, depth + 1); };
    switch (random_.below(depth < 2 ? 16 : 10)) {
      case 0:
      case 1: return uniformValue();
      case 2: return {Kind::Thread};
      case 3:
      case 4:
      case 5: return {Kind::ThreadInput, inputIndex()};
      case 10:
      case 11: return {Kind::Add, 0, 0, {operand(), operand()}};
      case 12: return {Kind::Xor, 0, 0, {operand(), operand()}};
      case 13: return {Kind::Pick, 0, 0, {below(operand()), operand(), operand()}};
      case 14: return {random_.chance(50) ? Kind::WaveSum : Kind::WavePrefix, 0, 0, {operand()}};
      case 15: return {Kind::WaveFirst, 0, 0, {operand()}};
      default: return {Kind::Variable, random_.below(kFirstCounter + scope.loops)};
    }
  }

  Node call(const Scope& scope) {
    --callsLeft_;
    const uint32_t callee = function_ + 1 + (random_.chance(60) ? 0 : random_.below(functionCount_ - function_ - 1));
    return {Kind::Call, callee, random_.below(kGlobal), {random_.chance(35) ? uniformValue() : value(scope, 1)}};
  }

  Node below(Node value) {
    const uint32_t modulus = 2 + random_.below(4);
    return {Kind::Below, modulus, 1 + random_.below(modulus - 1), {std::move(value)}};
  }

  Node condition(const Scope& scope, uint32_t depth = 0) {
    const auto operand = [&] { return condition(scope, depth + 1); };
    const auto recorded = [&] { return Node{Kind::Recorded, site(), 0, {operand()}}; };
    switch (depth < 2 ? random_.below(16) : 15) {
      case 0:
      case 1: return {Kind::And, 0, 0, {operand(), random_.chance(70) ? recorded() : operand()}};
      case 2:
      case 3: return {Kind::Or, 0, 0, {operand(), random_.chance(70) ? recorded() : operand()}};
      case 4: return {Kind::Not, 0, 0, {operand()}};
      case 5: return random_.chance(50) ? Node{Kind::WaveAny, 0, 0, {operand()}} : Node{Kind::Elect};
      case 6: return below(mayCall() ? call(scope) : uniformValue());
      case 7: return below(uniformValue());
      default: return below(value(scope, 1));
    }
  }

  Node block(Scope scope) {
    Node block;
    const uint32_t count = scope.depth == 0 ? 3 + random_.below(3) : 1 + random_.below(3);
    ++scope.depth;
    for (uint32_t i = 0; i < count; ++i) {
      block.children.push_back(statement(scope));
      // Some constructs stay free of wave operations, because they get no masks of their own.
      if (block.children.back().kind != Kind::Record && random_.chance(60))
        block.children.push_back({Kind::Record, site()});
    }
    return block;
  }

  Node statement(const Scope& scope) {
    if (scope.mayWait && random_.chance(45)) return waitingStatement(scope);
    Scope inner = scope;
    inner.mayWait = false;
    const uint32_t choice =
        --budget_ > 0 && scope.depth <= kDeepestStatement ? random_.below(20) : 12 + random_.below(8);
    if (choice < 3) return branch(inner);
    if (choice < 6) return earlyExit(inner);
    if (choice < 10 && kFirstCounter + scope.loops < kVariableNames.size()) return loop(inner);
    if (choice < 12) return multiway(inner);
    if (choice < 15 && mayCall()) return {Kind::Assign, random_.below(kFirstCounter), 0, {call(scope)}};
    if (choice >= 18) return {Kind::Record, site()};
    return {Kind::Assign, random_.below(kFirstCounter), 0, {random_.chance(40) ? uniformValue() : value(scope)}};
  }

  /// A barrier, or uniform control flow that may hold one.
  Node waitingStatement(Scope scope) {
    if (scope.depth > 2 || random_.chance(50))
      return {Kind::Exchange, random_.below(kFirstCounter), 1 + random_.below(40)};
    if (random_.chance(50)) return {Kind::If, 0, 0, {below(uniformValue()), block(scope), {}}};
    const uint32_t counter = kFirstCounter + scope.loops++;
    return {Kind::For, counter, site(), {uniformValue(), always(), block(scope)}};
  }

  static Node always() { return {Kind::Below, 2, 1, {{Kind::Constant, 0}}}; }

  /// Perhaps ends the block with a break, continue or return.
  Node leaving(Node block, const Scope& scope, uint32_t percent) {
    if (!random_.chance(percent)) return block;
    if (scope.mayContinue && random_.chance(40)) {
      block.children.push_back({Kind::Continue});
    } else if (scope.mayBreak && random_.chance(70)) {
      block.children.push_back({Kind::Break});
    } else if (scope.mayReturn) {
      block.children.push_back({Kind::Return, 0, 0, {random_.chance(50) ? uniformValue() : value(scope, 1)}});
    }
    return block;
  }

  Node branch(const Scope& scope) {
    return {Kind::If,
            0,
            0,
            {condition(scope), leaving(block(scope), scope, 25),
             random_.chance(60) ? leaving(block(scope), scope, 15) : Node()}};
  }

  Node earlyExit(const Scope& scope) {
    Node before;
    if (random_.chance(50)) before.children.push_back({Kind::Record, site()});
    return {Kind::If, 0, 0, {condition(scope), leaving(before, scope, 100), {}}};
  }

  Node loop(Scope scope) {
    constexpr Kind kLoops[] = {Kind::For, Kind::For, Kind::While, Kind::Do, Kind::Endless};
    Node loop{kLoops[random_.below(std::size(kLoops))], kFirstCounter + scope.loops, random_.chance(50) ? site() : 0};
    loop.children.push_back(random_.chance(30) ? Node{Kind::Constant, kMostTrips - 1} : value(scope, 1));
    ++scope.loops;
    scope.mayBreak = scope.mayContinue = true;
    loop.children.push_back(random_.chance(25) ? condition(scope) : always());
    loop.children.push_back(leaving(block(scope), scope, 5));
    return loop;
  }

  /// The labels of each case, in no order. A selector that gets none goes to the default, or past the switch.
  std::vector<uint32_t> caseLabels(uint32_t selectors) {
    std::vector<uint32_t> cases(latitude_ == Latitude::None ? selectors : 2 + random_.below(3));
    const uint32_t offset = random_.below(selectors);
    for (uint32_t selector = 0; selector < selectors; ++selector) {
      if (latitude_ == Latitude::None) {
        cases[(selector + offset) % selectors] = selector > 0 ? 1U << selector : random_.chance(50) ? kDefaultLabel : 0;
      } else if (selector == 0 || random_.chance(75)) {
        cases[random_.below(cases.size())] |= 1U << selector;
      }
    }
    if (latitude_ == Latitude::Any && random_.chance(65)) cases[random_.below(cases.size())] |= kDefaultLabel;
    std::erase(cases, 0);
    return cases;
  }

  Node multiway(Scope scope) {
    Node multiway{Kind::Switch, 2 + random_.below(latitude_ == Latitude::None ? 3 : 5), 0, {value(scope, 1)}};
    scope.mayBreak = true;
    for (const uint32_t labels : caseLabels(multiway.n)) {
      Node body = leaving(block(scope), scope, 20);
      const bool leaves = body.children.back().kind >= Kind::Break && body.children.back().kind <= Kind::Return;
      if (!leaves && (latitude_ == Latitude::None || random_.chance(50))) body.children.push_back({Kind::Break});
      multiway.children.push_back({Kind::Case, labels, 0, std::move(body.children)});
    }
    return multiway;
  }

  Random random_;
  Latitude latitude_;
  uint32_t functionCount_ = 0;
  uint32_t function_ = 0;
  uint32_t sites_ = 0;
  int budget_ = 0;
  uint32_t callsLeft_ = 0;  ///< Keeps the program small when every call is inlined.
};

/// Many programs end early, or send all lanes one way, and so prove little.
bool divergesMuch(const Program& program) {
  std::set<uint32_t> histories;
  for (const Log& log : expectedLogs(program, 32)) histories.insert(log.hash);
  return histories.size() * 4 >= size_t{kGroups} * program.threads();
}

}  // namespace

Program generate(uint64_t seed, Latitude latitude) {
  Generator generator(seed, latitude);
  for (;;) {
    Program program = generator.program();
    if (divergesMuch(program)) return program;
  }
}

}  // namespace shadeport::test::random_programs
