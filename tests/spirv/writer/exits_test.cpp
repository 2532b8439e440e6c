#include <fmt/format.h>
#include <gtest/gtest.h>

#include <random>

#include "spirv/writer/harness.h"

namespace shadeport::test::writer {
namespace {

enum class Kind { Step, If, Switch, Loop, Block, Break, Continue, Return };

struct Node {
  Kind kind = Kind::Step;
  uint32_t id = 0;  ///< An exit has its target's.
  std::vector<std::vector<Node>> bodies;
};
using Nodes = std::vector<Node>;

/// Random nests of constructs, with exits to any depth from any body.
class Generator {
 public:
  explicit Generator(uint32_t seed) : random_(seed) {}

  Nodes body(int depth, bool mayExit) {
    Nodes nodes;
    for (uint32_t i = random_() % 3; i < 3; ++i)
      nodes.push_back(depth == 0 ? Node{Kind::Step, ++ids_} : statement(depth - 1));
    if (mayExit && random_() % 2 == 0) nodes.push_back(exits_[random_() % exits_.size()]);
    return nodes;
  }

 private:
  Node statement(int depth) {
    constexpr Kind kKinds[] = {Kind::Step, Kind::If, Kind::If, Kind::Switch, Kind::Loop, Kind::Block};
    Node node{kKinds[random_() % std::size(kKinds)], ++ids_};
    if (node.kind == Kind::Step) return node;
    if (node.kind != Kind::If) exits_.push_back({Kind::Break, node.id});
    if (node.kind == Kind::Loop) exits_.push_back({Kind::Continue, node.id});
    node.bodies.push_back(body(depth, node.kind == Kind::If || random_() % 4 == 0));
    if (node.kind == Kind::Loop) exits_.pop_back();
    if (node.kind != Kind::Block) node.bodies.push_back(body(random_() % 2 == 0 ? depth : 0, random_() % 4 == 0));
    if (node.kind != Kind::If) exits_.pop_back();
    return node;
  }

  std::mt19937 random_;
  uint32_t ids_ = 0;
  Nodes exits_ = {{Kind::Return}};
};

std::string textOf(const Nodes& nodes) {
  std::string text;
  for (const Node& node : nodes) {
    const auto body = [&](size_t index) { return textOf(node.bodies[index]); };
    const uint32_t id = node.id;
    switch (node.kind) {
      case Kind::Step: text += fmt::format("%bit = call @step {}u\n", id); break;
      case Kind::If:
        text += fmt::format("%bit = call @step {}u\n%set = ne %bit, 0u\nif %set {{\n{}}} else {{\n{}}}\n", id, body(0),
                            body(1));
        break;
      case Kind::Switch:
        text += fmt::format("%bit = call @step {0}u\n%c{0} = switch %bit case 1 {{\n{1}}} default {{\n{2}}}\n", id,
                            body(0), body(1));
        break;
      case Kind::Loop:
        text += fmt::format(R"(%n{0}: ptr<function, u32> = var 0u
          %c{0} = loop {{
            %trips = load %n{0}
            %more = add %trips, 1u
            store %n{0}, %more
            %last = eq %trips, 2u
            if %last {{ break %c{0} }}
          {1}}} continuing {{
          {2}}}
        )",
                            id, body(0), body(1));
        break;
      case Kind::Block: text += fmt::format("%c{} = block {{\n{}}}\n", id, body(0)); break;
      case Kind::Break: text += fmt::format("break %c{}\n", id); break;
      case Kind::Continue: text += fmt::format("continue %c{}\n", id); break;
      case Kind::Return: text += "%now = load %state\n%flipped = not %now\nreturn %flipped\n"; break;
    }
  }
  return text;
}

/// The state is a hash of the path taken, and decides each branch.
struct Interpreter {
  uint32_t state;

  uint32_t step(uint32_t id) { return (state = (state + id) * 2654435761U) >> 31; }

  /// Gives the exit that left the body, if any.
  const Node* run(const Nodes& nodes) {
    for (const Node& node : nodes) {
      if (node.kind >= Kind::Break) return &node;
      const Node* exit = construct(node);
      if (exit != nullptr && exit->id != node.id) return exit;
    }
    return nullptr;
  }

  const Node* construct(const Node& node) {
    if (node.kind == Kind::Block) return run(node.bodies[0]);
    if (node.kind != Kind::Loop) {
      const uint32_t bit = step(node.id);
      return node.kind == Kind::Step ? nullptr : run(node.bodies[1 - bit]);
    }
    for (int trip = 0; trip < 2; ++trip) {
      const Node* exit = run(node.bodies[0]);
      if (exit == nullptr || (exit->kind == Kind::Continue && exit->id == node.id)) exit = run(node.bodies[1]);
      if (exit != nullptr) return exit;
    }
    return nullptr;
  }
};

Program randomProgram(uint32_t seed) {
  const Nodes nodes = Generator(seed).body(4, false);
  Program program{.name = fmt::format("seed {}", seed), .threads = 32};
  program.text = fmt::format(R"(%state = global ptr<private, u32>
    fn @step(%id: u32) -> u32 {{
      %old = load %state
      %sum = add %old, %id
      %new = mul %sum, 2654435761u
      store %state, %new
      %top = shr %new, 31u
      return %top
    }}
    fn @walk() -> u32 {{
      {}%end = load %state
      return %end
    }}
    fn @main() {{
      %thread = builtin #local_index
      store %state, %thread
      %result = call @walk
      %slot = access %out, 0u, %thread
      store %slot, %result
    }})",
                             textOf(nodes));
  for (uint32_t thread = 0; thread < program.threads; ++thread) {
    Interpreter interpreter{thread};
    const bool returned = interpreter.run(nodes) != nullptr;
    program.expected.push_back(returned ? ~interpreter.state : interpreter.state);
  }
  return program;
}

TEST(SpirvWriterExits, RandomNestsTakeThePathsThatAnInterpreterTakes) {
  std::vector<Program> programs;
  for (uint32_t seed = 1; seed <= 40; ++seed) programs.push_back(randomProgram(seed));
  expectResults(programs, std::span(kVersions + 1, 1));
}

TEST(SpirvWriterExits, NeedNoFlagWhereSpirvHasThem) {
  const std::string assembly = assemblyOf(Program{.text = R"(fn @main() {
    %x = builtin #local_index
    %repeat = loop {
      %choice = switch %x case 1 { continue %repeat } case 2 { break %repeat } case 3 { break %choice } default { return }
      call @put %x
    } continuing {
      %again = eq %x, 9u
      if %again { } else { break %repeat }
    }
  })"}
                                              .wholeText());
  EXPECT_EQ(assembly.find("_ptr_Function_bool"), std::string::npos) << assembly;
}

}  // namespace
}  // namespace shadeport::test::writer
