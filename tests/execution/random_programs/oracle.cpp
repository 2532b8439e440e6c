// Runs a whole workgroup in step. Each statement takes the set of lanes that reach it together and gives the set that
// goes on, which is maximal reconvergence by definition: lanes rejoin after an if, at a loop's continue target and
// merge, at each case and after a call. Nothing here comes from the compiler.
#include <algorithm>
#include <bitset>
#include <utility>

#include "execution/random_programs/program.h"

namespace shadeport::test::random_programs {
namespace {

using Lanes = std::bitset<kMostThreads>;
using Values = std::array<uint32_t, kMostThreads>;

struct Frame {
  std::array<Values, kVariableNames.size()> variables{};
  Values returned{};
  Lanes broke;      ///< Out of the innermost loop or switch.
  Lanes continued;  ///< In the innermost loop.
};

class Workgroup {
 public:
  Workgroup(const Program& program, uint32_t width, uint32_t group)
      : program_(program), width_(width), group_(group), logs_(program.threads()) {}

  std::vector<Log> run() {
    Frame frame = newFrame();
    const Lanes all = ~Lanes() >> (kMostThreads - program_.threads());
    statements(program_.functions[0], all, frame);
    for (uint32_t n = 0; n < kFirstCounter; ++n) {
      forEach(all, [&](uint32_t t) { logs_[t].sumOfVariables += variable(frame, n)[t]; });
    }
    return logs_;
  }

 private:
  template <typename Visit>
  void forEach(const Lanes& lanes, const Visit& visit) const {
    for (uint32_t t = 0; t < program_.threads(); ++t) {
      if (lanes[t]) visit(t);
    }
  }

  template <typename Compute>
  Values map(const Lanes& lanes, const Compute& compute) const {
    Values values{};
    forEach(lanes, [&](uint32_t t) { values[t] = compute(t); });
    return values;
  }

  template <typename Test>
  Lanes where(const Lanes& lanes, const Test& test) const {
    Lanes kept;
    forEach(lanes, [&](uint32_t t) { kept[t] = test(t); });
    return kept;
  }

  /// Those of `lanes` that are in the wave of thread `t`.
  Lanes inWaveOf(uint32_t t, const Lanes& lanes) const {
    return lanes & (~Lanes() >> (kMostThreads - width_) << (t - t % width_));
  }

  uint32_t firstInWaveOf(uint32_t t, const Lanes& lanes) const {
    uint32_t first = t - t % width_;
    while (!lanes[first]) ++first;
    return first;
  }

  static Frame newFrame() {
    Frame frame;
    frame.variables[0].fill(1);
    frame.variables[1].fill(2);
    return frame;
  }

  Values& variable(Frame& frame, uint32_t n) { return n == kGlobal ? global_ : frame.variables[n]; }

  void assign(Values& target, const Values& values, const Lanes& lanes) const {
    forEach(lanes, [&](uint32_t t) { target[t] = values[t]; });
  }

  void record(uint32_t site, const Lanes& lanes) {
    forEach(lanes, [&](uint32_t t) {
      Log& log = logs_[t];
      log.lastSite = site;
      log.lastBallot = (inWaveOf(t, lanes) >> (t - t % width_)).to_ullong() & ~0U;
      log.hash = (log.hash + site) * kLogHashFactor + log.lastBallot;
    });
  }

  Values value(const Node& node, const Lanes& lanes, Frame& frame) {
    if (node.kind == Kind::Pick) {
      const Lanes yes = holds(node.children[0], lanes, frame);
      Values picked = value(node.children[1], yes, frame);
      assign(picked, value(node.children[2], lanes & ~yes, frame), lanes & ~yes);
      return picked;
    }
    const Values x = node.children.empty() ? Values() : value(node.children[0], lanes, frame);
    const Values y = node.children.size() < 2 ? Values() : value(node.children[1], lanes, frame);
    if (node.kind == Kind::Call) return call(node, x, lanes, frame);
    const auto waveSumBelow = [&](uint32_t t, uint32_t end) {
      uint32_t sum = 0;
      forEach(inWaveOf(t, lanes), [&](uint32_t other) { sum += other < end ? x[other] : 0; });
      return sum;
    };
    return map(lanes, [&](uint32_t t) {
      switch (node.kind) {
        case Kind::Thread: return t;
        case Kind::Group: return group_;
        case Kind::ThreadInput: return program_.input[t + node.n];
        case Kind::UniformInput: return program_.input[node.n];
        case Kind::Variable: return variable(frame, node.n)[t];
        case Kind::Add: return x[t] + y[t];
        case Kind::Xor: return x[t] ^ y[t];
        case Kind::WaveSum: return waveSumBelow(t, kMostThreads);
        case Kind::WavePrefix: return waveSumBelow(t, t);
        case Kind::WaveFirst: return x[firstInWaveOf(t, lanes)];
        default: return node.n;
      }
    });
  }

  Values call(const Node& node, const Values& argument, const Lanes& lanes, Frame& caller) {
    Frame frame = newFrame();
    frame.variables[kParameter] = argument;
    frame.variables[kInoutParameter] = variable(caller, node.m);
    const Lanes reachedEnd = statements(program_.functions[node.n], lanes, frame);
    forEach(reachedEnd, [&](uint32_t t) { frame.returned[t] = frame.variables[0][t] + frame.variables[1][t]; });
    assign(variable(caller, node.m), frame.variables[kInoutParameter], lanes);
    return frame.returned;
  }

  /// The lanes for which a condition is true.
  Lanes holds(const Node& node, const Lanes& lanes, Frame& frame) {
    if (node.kind == Kind::Elect) return where(lanes, [&](uint32_t t) { return firstInWaveOf(t, lanes) == t; });
    if (node.kind == Kind::Below) {
      const Values x = value(node.children[0], lanes, frame);
      return where(lanes, [&](uint32_t t) { return x[t] % node.n < node.m; });
    }
    if (node.kind == Kind::Recorded) record(node.n, lanes);
    const Lanes first = holds(node.children[0], lanes, frame);
    switch (node.kind) {
      case Kind::And: return holds(node.children[1], first, frame);
      case Kind::Or: return first | holds(node.children[1], lanes & ~first, frame);
      case Kind::Not: return lanes & ~first;
      case Kind::WaveAny: return where(lanes, [&](uint32_t t) { return inWaveOf(t, first).any(); });
      default: return first;
    }
  }

  Lanes statements(const Node& parent, Lanes lanes, Frame& frame) {
    for (const Node& child : parent.children) {
      if (lanes.any()) lanes = statement(child, lanes, frame);
    }
    return lanes;
  }

  Lanes statement(const Node& node, const Lanes& lanes, Frame& frame) {
    switch (node.kind) {
      case Kind::Record: record(node.n, lanes); return lanes;
      case Kind::Assign: assign(variable(frame, node.n), value(node.children[0], lanes, frame), lanes); return lanes;
      case Kind::If: {
        const Lanes yes = holds(node.children[0], lanes, frame);
        const Lanes afterThen = statements(node.children[1], yes, frame);
        return afterThen | statements(node.children[2], lanes & ~yes, frame);
      }
      case Kind::Switch: return multiway(node, lanes, frame);
      case Kind::Break: frame.broke |= lanes; return {};
      case Kind::Continue: frame.continued |= lanes; return {};
      case Kind::Return: assign(frame.returned, value(node.children[0], lanes, frame), lanes); return {};
      case Kind::Exchange: {
        Values& values = variable(frame, node.n);
        values = map(lanes, [&](uint32_t t) { return values[(t + node.m) % program_.threads()]; });
        return lanes;
      }
      default: return loop(node, lanes, frame);
    }
  }

  Lanes loop(const Node& node, Lanes lanes, Frame& frame) {
    const Lanes outerBroke = std::exchange(frame.broke, {});
    const Lanes outerContinued = frame.continued;
    Values& counter = variable(frame, node.n);
    const auto count = [&] { forEach(lanes, [&](uint32_t t) { ++counter[t]; }); };
    const auto test = [&] {
      const Values limit = value(node.children[0], lanes, frame);
      const Lanes inRange = where(lanes, [&](uint32_t t) { return counter[t] < limit[t] % kMostTrips; });
      if (node.kind != Kind::For) count();
      const Lanes staying = holds(node.children[1], inRange, frame);
      frame.broke |= lanes & ~staying;
      lanes = staying;
    };
    assign(counter, {}, lanes);
    while (lanes.any()) {
      if (node.kind != Kind::Do) test();
      frame.continued.reset();
      lanes = statements(node.children[2], lanes, frame);
      lanes |= frame.continued;
      if (node.kind == Kind::Do) test();
      if (node.kind == Kind::For) count();
      if (node.kind == Kind::For && node.m != 0) record(node.m, lanes);
    }
    frame.continued = outerContinued;
    return std::exchange(frame.broke, outerBroke);
  }

  Lanes multiway(const Node& node, const Lanes& lanes, Frame& frame) {
    const Values selector = value(node.children[0], lanes, frame);
    uint32_t labels = 0;
    for (size_t i = 1; i < node.children.size(); ++i) labels |= node.children[i].n;
    const Values label = map(lanes, [&](uint32_t t) {
      const uint32_t own = 1U << selector[t] % node.n;
      return (labels & own) != 0 ? own : kDefaultLabel;
    });
    const Lanes outerBroke =
        std::exchange(frame.broke, where(lanes, [&](uint32_t t) { return (labels & label[t]) == 0; }));
    Lanes falling;
    for (size_t i = 1; i < node.children.size(); ++i) {
      const Node& arm = node.children[i];
      falling = statements(arm, falling | where(lanes, [&](uint32_t t) { return (arm.n & label[t]) != 0; }), frame);
    }
    return falling | std::exchange(frame.broke, outerBroke);
  }

  const Program& program_;
  uint32_t width_;
  uint32_t group_;
  std::vector<Log> logs_;
  Values global_{};
};

}  // namespace

std::vector<Log> expectedLogs(const Program& program, uint32_t waveWidth) {
  std::vector<Log> logs;
  for (uint32_t group = 0; group < kGroups; ++group) {
    const std::vector<Log> groupLogs = Workgroup(program, waveWidth, group).run();
    logs.insert(logs.end(), groupLogs.begin(), groupLogs.end());
  }
  return logs;
}

}  // namespace shadeport::test::random_programs
