// In each phase, each output has one role: an invocation reads and writes only its own part of it, or all may read it
// and none writes it. So every order of the invocations gives one result. The values are integers, and so exact.
#include <fmt/format.h>

#include <array>
#include <functional>
#include <utility>

#include "support/words.h"
#include "tess/pairs.h"

namespace shadeport::test {
namespace {

constexpr const char* kId = "gl_InvocationID";
constexpr int kNobody = -1;

struct Shared {
  enum class Kind { PerVertex, PerInvocation, Single, Level };
  enum class Role { Unset, Own, Readable };

  std::string name;
  Kind kind = Kind::Single;
  Role role = Role::Unset;
  int owner = kNobody;  ///< Of a single value or a level.
  bool isSet = false;

  bool hasElements() const { return kind == Kind::PerVertex || kind == Kind::PerInvocation; }
};
using enum Shared::Kind;
using enum Shared::Role;

class Generator {
 public:
  explicit Generator(uint64_t seed) : random_(seed) {
    points_ = pick<uint32_t>({1, 2, 3, 3, 3, 4, 4, 5, 9});
    inputs_ = 1 + random_.below(5);
    domain_ = pick<uint32_t>({0, 0, 1, 1, 2});
    hasEffects_ = random_.chance(40);
    usesResults_ = hasEffects_ && random_.chance(65);
    shared_ = {{"a", PerVertex}, {"b", PerVertex}, {"each", PerInvocation}, {"p"}, {"q"}};
    const uint32_t inner = std::array{1U, 2U, 0U}[domain_];
    for (uint32_t i = 0; i < inner + 2; ++i) shared_.push_back({fmt::format("gl_TessLevelOuter[{}]", i), Level});
    for (uint32_t i = 0; i < inner; ++i) shared_.push_back({fmt::format("gl_TessLevelInner[{}]", i), Level});
  }

  Pair make(uint64_t seed) {
    const std::string control = controlStage();
    Pair pair =
        pairOf(fmt::format("seed {}", seed), {"random.tesc", control}, {"random.tese", evaluationStage()}, inputs_);
    pair.optimizes = seed % 2 == 0;
    pair.mayHaveNoSplit = usesResults_;
    if (domain_ == 2) pair.refusals[run::Executor::Msl] = "the isoline domain";
    return pair;
  }

 private:
  template <typename T>
  T pick(const std::vector<T>& choices) {
    return choices[random_.below(static_cast<uint32_t>(choices.size()))];
  }

  int anyId() { return static_cast<int>(random_.below(points_)); }

  std::string anyPoint() {
    const uint32_t number = random_.below(points_);
    return pick<std::string>({std::to_string(number), fmt::format("({} + {}) % {}", kId, number + 1, points_),
                              fmt::format("x % {}u", points_), fmt::format("{} - {}", points_ - 1, kId), kId});
  }

  bool isMine(const Shared& each) const { return each.role == Own && (each.hasElements() || each.owner == only_); }

  std::string partOf(const Shared& each, const std::string& element) {
    if (!each.hasElements()) return each.name;
    return fmt::format("{}[{}]{}", each.name, element, each.kind == PerVertex ? pick<const char*>({".x", ".y"}) : "");
  }

  std::string readShared() {
    const Shared& each = shared_[random_.below(random_.chance(70) ? 5 : static_cast<uint32_t>(shared_.size()))];
    if (!each.isSet || (each.role != Readable && !isMine(each))) return "y";
    const std::string own = only_ != kNobody && random_.chance(50) ? std::to_string(only_) : kId;
    return fmt::format("uint({})", partOf(each, each.role == Readable ? anyPoint() : own));
  }

  std::string uniformValue() {
    const uint32_t point = random_.below(inputs_);
    return pick<std::string>({fmt::format("v[{}].x", point), fmt::format("{}u", point + 2), "uint(gl_PrimitiveID)",
                              "uint(gl_PatchVerticesIn)"});
  }

  std::string value(int depth = 2) {
    if (depth > 0 && random_.chance(60)) {
      const std::string left = value(depth - 1);
      const std::string right = value(depth - 1);
      return fmt::format("({} {} {})", left, pick<const char*>({"+", "^", "-", "* 3u +"}), right);
    }
    if (random_.chance(45)) return readShared();
    if (random_.chance(20)) return uniformValue();
    return pick<std::string>({"x", "y", "running", "kept[y % 3u]", "kept[1]", "mine()", fmt::format("uint({})", kId)});
  }

  std::string store(const Shared& each, const std::string& from) {
    if (each.kind == Level) return fmt::format("{} = float(1u + {} % 3u);\n", each.name, from);
    if (each.kind == PerVertex && (!each.isSet || random_.chance(40)))
      return fmt::format("{}[{}] = uvec2({}, x);\n", each.name, kId, from);
    const std::string place = partOf(each, kId);
    return fmt::format("{} {} {};\n", place, each.isSet && random_.chance(40) ? "+=" : "=", from);
  }

  std::string gate(int id, const std::function<std::string()>& body) {
    const int outer = std::exchange(only_, id);
    const std::string inside = body();
    only_ = outer;
    const std::string form =
        pick<std::string>({"if ({0} == {1}) {{\n{2}}}\n", "if ({0} != {1}) {{\n}} else {{\n{2}}}\n",
                           "switch ({0}) {{\ncase {1}:\n{2}break;\n}}\n",
                           "if ({0} >= {1} && {0} - 1 < {1}) {{\n{2}}}\n", "if (self == {1}) {{\n{2}}}\n"});
    return fmt::format(fmt::runtime(form), kId, id, inside);
  }

  std::string effect() {
    const std::string slot = fmt::format("count[gl_PrimitiveID * 16 + {}]", kId);
    const std::string amount = value(1);
    if (usesResults_ && random_.chance(60))
      return fmt::format("{} ^= atomicAdd({}, {});\n", pick<const char*>({"x", "y"}), slot, amount);
    return fmt::format(fmt::runtime(pick<const char*>({"atomicAdd({0}, {1});\n", "{0} = {0} * 3u + {1};\n"})), slot,
                       amount);
  }

  std::string construct(int depth) {
    const std::string test = fmt::format("({} & 1u) == 0u", value(1));
    const std::string body = statements(depth - 1);
    switch (random_.below(3)) {
      case 0: return fmt::format("if ({}) {{\n{}}} else {{\n{}}}\n", test, body, statements(depth - 1));
      case 1: return fmt::format("if ({} < {}) {{\n{}}}\n", kId, anyId() + 1, body);
      default:
        return fmt::format("for (uint i{0} = 0u; i{0} < 3u; ++i{0}) {{\nx += i{0};\nif ({1}) {2};\n{3}}}\n", depth,
                           test, pick<const char*>({"break", "continue"}), body);
    }
  }

  std::string statement(int depth) {
    if (depth > 0 && random_.chance(22)) return construct(depth);
    if (depth > 0 && only_ == kNobody && random_.chance(25))
      return gate(anyId(), [&] { return statements(depth - 1); });
    if (hasEffects_ && random_.chance(15)) return effect();
    std::vector<const Shared*> writable;
    for (const Shared& each : shared_) {
      if (isMine(each) && each.isSet) writable.push_back(&each);
    }
    const std::string from = value();
    if (!writable.empty() && random_.chance(55)) return store(*pick(writable), from);
    if (shared_[0].role == Own && random_.chance(15)) return fmt::format("addToOwn({});\n", from);
    return fmt::format(
        fmt::runtime(pick<const char*>({"x = {};\n", "y += {};\n", "kept[x % 3u] = {};\n", "advance(y, {});\n"})),
        from);
  }

  std::string statements(int depth) {
    std::string text;
    for (uint32_t left = 1 + random_.below(depth == 2 ? 5 : 2); left > 0; --left) text += statement(depth);
    return text;
  }

  /// Gives the output its role in a new phase, and its first value if this phase is to.
  std::string begin(Shared& each, bool isLast) {
    const bool isWritten = each.isSet ? random_.chance(45) : isLast || each.kind == PerVertex || random_.chance(50);
    each.role = isWritten ? Own : each.isSet ? Readable : Unset;
    each.owner = anyId();
    if (!isWritten || each.isSet) return "";
    if (each.hasElements()) return store(each, value());
    if (random_.chance(70)) return gate(each.owner, [&] { return store(each, value()); });
    each.role = Unset;
    return store(each, uniformValue());
  }

  std::string phase(bool isLast) {
    for (Shared& each : shared_) each.role = Unset;
    std::string text;
    for (Shared& each : shared_) {
      const std::string first = begin(each, isLast);
      each.isSet = each.isSet || !first.empty();
      text += first;
    }
    text += statements(2);
    if (!isLast) return text + "barrier();\n";
    if (random_.chance(25)) {
      text += fmt::format("if (({} & 1u) == 0u) return;\n", value(1));
    } else if (random_.chance(40)) {
      only_ = anyId();
      text += fmt::format("if ({} != {}) return;\n", kId, only_);
    }
    return text + statements(2);
  }

  std::string controlStage() {
    std::string text = fmt::format(R"(#version 450
layout(vertices = {0}) out;
layout(location = 0) in uvec2 v[];
layout(location = 0) out uvec2 a[];
layout(location = 1) out uvec2 b[];
layout(location = 2) patch out uint p;
layout(location = 3) patch out uint q;
layout(location = 4) patch out uint each[{0}];
layout(binding = 0) buffer Counters {{ uint count[]; }};
uint running = 7u;
uint mine() {{ return v[gl_InvocationID % {1}].y + running; }}
void advance(inout uint from, uint by) {{ running = running * 5u + from; from ^= by; }}
void addToOwn(uint amount) {{ a[gl_InvocationID].y += amount; }}
void main() {{
int self = gl_InvocationID;
uint x = mine();
uint y = v[0].x;
uint kept[3] = uint[](x, y, 4u);
)",
                                   points_, inputs_);
    for (uint32_t left = random_.below(4) + 1; left > 0; --left) text += phase(left == 1);
    return text + "}\n";
  }

  std::string evaluationStage() {
    const char* spacing = pick<const char*>({"equal", "fractional_even", "fractional_odd"});
    return fmt::format(R"(#version 450
layout({}, {}_spacing, {}) in;
layout(location = 1) in uvec2 b[];
layout(location = 3) patch in uint q;
layout(location = 0) out uvec2 result;
void main() {{
gl_Position = vec4(gl_TessCoord, 1.0);
result = b[gl_PatchVerticesIn - 1] + q;
}}
)",
                       std::array{"triangles", "quads", "isolines"}[domain_], spacing,
                       pick<const char*>({"cw", "ccw"}));
  }

  Random random_;
  uint32_t points_;
  uint32_t inputs_;
  uint32_t domain_;
  bool hasEffects_;
  bool usesResults_;
  std::vector<Shared> shared_;
  int only_ = kNobody;  ///< The one invocation that runs the code which is being made.
};

}  // namespace

Pair randomPair(uint64_t seed) { return Generator(seed).make(seed); }

}  // namespace shadeport::test
