#include <fmt/format.h>

#include "execution/random_programs/program.h"

namespace shadeport::test::random_programs {
namespace {

constexpr std::string_view kWaves = R"(#version 450
#extension GL_KHR_shader_subgroup_arithmetic : require
#extension GL_KHR_shader_subgroup_ballot : require
#extension GL_KHR_shader_subgroup_vote : require
)";

constexpr std::string_view kNoWaves = R"(#version 450
#define subgroupBallot(x) uvec4(1u)
#define subgroupAdd(x) (x)
#define subgroupExclusiveAdd(x) 0u
#define subgroupBroadcastFirst(x) (x)
#define subgroupAny(x) (x)
#define subgroupElect() true
)";

constexpr std::string_view kHead = R"(
layout(local_size_x = {}, local_size_y = {}, local_size_z = {}) in;
const uint kThreads = {}u;
layout(binding = 0) readonly buffer In {{ uint inputs[]; }};
layout(binding = 1) writeonly buffer Out {{ uvec4 logs[]; }};
shared uint posted[kThreads];
uint hash = 0u, lastSite = 0u, lastBallot = 0u, global = 0u;

#define RECORD(site) (lastSite = site, lastBallot = subgroupBallot(true).x, hash = (hash + site) * {}u + lastBallot)
#define FINISH logs[gl_WorkGroupID.x * kThreads + gl_LocalInvocationIndex] = \
    uvec4(hash, lastSite, lastBallot, a + b + given + lent + global)
)";

std::string expression(const Node& node) {
  const auto child = [&](size_t index) { return expression(node.children[index]); };
  switch (node.kind) {
    case Kind::Constant: return fmt::format("{}u", node.n);
    case Kind::Thread: return "gl_LocalInvocationIndex";
    case Kind::Group: return "gl_WorkGroupID.x";
    case Kind::ThreadInput: return fmt::format("inputs[gl_LocalInvocationIndex + {}u]", node.n);
    case Kind::UniformInput: return fmt::format("inputs[{}]", node.n);
    case Kind::Variable: return kVariableNames[node.n];
    case Kind::Add: return fmt::format("({} + {})", child(0), child(1));
    case Kind::Xor: return fmt::format("({} ^ {})", child(0), child(1));
    case Kind::Pick: return fmt::format("({} ? {} : {})", child(0), child(1), child(2));
    case Kind::WaveSum: return fmt::format("subgroupAdd({})", child(0));
    case Kind::WavePrefix: return fmt::format("subgroupExclusiveAdd({})", child(0));
    case Kind::WaveFirst: return fmt::format("subgroupBroadcastFirst({})", child(0));
    case Kind::Call: return fmt::format("f{}({}, {})", node.n, child(0), kVariableNames[node.m]);
    case Kind::Below: return fmt::format("{} % {}u < {}u", child(0), node.n, node.m);
    case Kind::And: return fmt::format("({} && {})", child(0), child(1));
    case Kind::Or: return fmt::format("({} || {})", child(0), child(1));
    case Kind::Not: return fmt::format("!({})", child(0));
    case Kind::WaveAny: return fmt::format("subgroupAny({})", child(0));
    case Kind::Elect: return "subgroupElect()";
    default: return fmt::format("(RECORD({}u), {})", node.n, child(0));
  }
}

class FunctionPrinter {
 public:
  FunctionPrinter(std::string& text, size_t index) : text_(text), index_(index) {}

  void print(const Node& body) {
    line(index_ == 0 ? "void main() {" : fmt::format("uint f{}(uint given, inout uint lent) {{", index_));
    line(fmt::format("  uint a = 1u, b = 2u, {}i = 0u, j = 0u, k = 0u;", index_ == 0 ? "given = 0u, lent = 0u, " : ""));
    statements(body);
    line(index_ == 0 ? "  FINISH;" : "  return a + b;");
    line("}");
  }

 private:
  void line(const std::string& content) { text_ += std::string(2 * depth_, ' ') + content + "\n"; }

  void statements(const Node& parent) {
    ++depth_;
    for (const Node& child : parent.children) statement(child);
    --depth_;
  }

  void statement(const Node& node) {
    switch (node.kind) {
      case Kind::Record: return line(fmt::format("RECORD({}u);", node.n));
      case Kind::Assign: return line(fmt::format("{} = {};", kVariableNames[node.n], expression(node.children[0])));
      case Kind::If: return branch(node);
      case Kind::Switch: return multiway(node);
      case Kind::Break: return line("break;");
      case Kind::Continue: return line("continue;");
      case Kind::Return:
        return line(index_ == 0 ? "FINISH; return;" : fmt::format("return {};", expression(node.children[0])));
      case Kind::Exchange:
        return line(
            fmt::format("posted[gl_LocalInvocationIndex] = {0}; barrier(); "
                        "{0} = posted[(gl_LocalInvocationIndex + {1}u) % kThreads]; barrier();",
                        kVariableNames[node.n], node.m));
      default: return loop(node);
    }
  }

  void branch(const Node& node) {
    line(fmt::format("if ({}) {{", expression(node.children[0])));
    statements(node.children[1]);
    if (!node.children[2].children.empty()) line("} else {");
    statements(node.children[2]);
    line("}");
  }

  void loop(const Node& node) {
    const std::string counter = kVariableNames[node.n];
    const std::string limit = fmt::format("{} % {}u", expression(node.children[0]), kMostTrips);
    const Node& condition = node.children[1];
    const bool alwaysHolds = expression(condition) == "0u % 2u < 1u";
    const std::string also = alwaysHolds ? "" : " && " + expression(condition);
    if (node.kind == Kind::For) {
      const std::string record = node.m == 0 ? "" : fmt::format(", RECORD({}u)", node.m);
      line(fmt::format("for ({0} = 0u; {0} < {1}{2}; ++{0}{3}) {{", counter, limit, also, record));
    } else {
      line(counter + " = 0u;");
      line(node.kind == Kind::While ? fmt::format("while ({}++ < {}{}) {{", counter, limit, also)
           : node.kind == Kind::Do  ? "do {"
                                    : "for (;;) {");
    }
    if (node.kind == Kind::Endless) {
      line(fmt::format("  if ({}++ >= {}) break;", counter, limit));
      if (!alwaysHolds) line(fmt::format("  if (!({})) break;", expression(condition)));
    }
    statements(node.children[2]);
    line(node.kind == Kind::Do ? fmt::format("}} while ({}++ < {}{});", counter, limit, also) : "}");
  }

  void multiway(const Node& node) {
    line(fmt::format("switch ({} % {}u) {{", expression(node.children[0]), node.n));
    for (size_t i = 1; i < node.children.size(); ++i) {
      const Node& arm = node.children[i];
      for (uint32_t label = 0; label < node.n; ++label) {
        if ((arm.n >> label & 1) != 0) line(fmt::format("case {}u:", label));
      }
      if ((arm.n & kDefaultLabel) != 0) line("default:");
      statements(arm);
      if (i + 1 == node.children.size() && arm.children.empty()) line("  break;");
    }
    line("}");
  }

  std::string& text_;
  size_t index_;
  size_t depth_ = 0;
};

}  // namespace

std::string toGlsl(const Program& program, bool hasWaves) {
  const auto [x, y, z] = program.groupSize;
  std::string text(hasWaves ? kWaves : kNoWaves);
  text += fmt::format(kHead, x, y, z, program.threads(), kLogHashFactor);
  for (size_t index = program.functions.size(); index-- > 0;) {
    text += "\n";
    FunctionPrinter(text, index).print(program.functions[index]);
  }
  return text;
}

}  // namespace shadeport::test::random_programs
