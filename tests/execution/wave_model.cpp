#include "execution/wave_model.h"

#include <fmt/format.h>

#include <algorithm>
#include <sstream>

namespace shadeport::test {
namespace {

/// Each group has its own pattern of active lanes and of flags.
constexpr uint32_t kGroups = 4;
constexpr uint32_t kScalarKinds = 4;

struct Shape {
  std::string_view name;
  std::array<uint32_t, 3> size;
  bool hasHoles;

  uint32_t threads() const { return size[0] * size[1] * size[2]; }
};

constexpr Shape kShapes[] = {{"holes", {9, 5, 1}, true}, {"full", {8, 4, 2}, false}};

struct Thread {
  Lane lane;
  std::array<std::array<uint32_t, 4>, kScalarKinds> values{};
};

/// Sums and products of these floats are exact, or overflow no sooner in one order than in another.
uint32_t drawFloat(Random& random) {
  constexpr float kValues[] = {1, -1, 2, -2, 0.5, -0.5, 4, 0.25};
  return bitsOf(kValues[random.below(8)]);
}

/// In the last group all lanes hold the same values, but for the second component.
Thread drawThread(Random& random, uint32_t group) {
  Thread thread{{.key = random.below(3), .flag = group == 1 || (group != 3 && random.chance(60))}};
  for (uint32_t i = 0; i < 4; ++i) {
    Random shared(i);
    Random& source = group == 3 && i != 1 ? shared : random;
    // Odd factors keep a product from becoming zero.
    thread.values[0][i] = source.word();
    if (source.chance(85)) thread.values[0][i] |= 1;
    thread.values[1][i] = source.below(2000) * 2 - 2001;
    thread.values[2][i] = drawFloat(source);
    thread.values[3][i] = static_cast<uint32_t>(source.chance(group == 0 ? 80 : 30));
  }
  return thread;
}

bool drawActive(Random& random, uint32_t group, uint32_t lane) {
  if (group == 0) return true;
  return group == 3 ? lane != 0 : random.chance(group == 1 ? 65 : 20);
}

using Wave = std::vector<Thread>;

Wave drawWave(Random& random, const Shape& shape, uint32_t group, uint32_t firstThread, uint32_t width) {
  Wave wave;
  Words active;
  for (uint32_t lane = 0; lane < width; ++lane) {
    wave.push_back(drawThread(random, group));
    wave.back().lane.isActive =
        firstThread + lane < shape.threads() && (!shape.hasHoles || drawActive(random, group, lane));
    if (wave.back().lane.isActive) active.push_back(lane);
  }
  for (Thread& thread : wave) thread.lane.partner = active.empty() ? 0 : active[random.below(active.size())];
  return wave;
}

std::string statementFor(const WaveOperation& operation, uint32_t firstWord) {
  constexpr std::string_view kFields[] = {"u", "i", "f", "b"};
  std::string text =
      fmt::format("{{ {0} v = {0}(own.{1}); {2} r = {3};", operation.operand.name,
                  kFields[static_cast<size_t>(operation.operand.scalar)], operation.result.name, operation.expression);
  for (uint32_t i = 0; i < operation.result.size; ++i) {
    text += fmt::format(" w[at + {}] = {}(r.{});", firstWord + i,
                        operation.result.scalar == Scalar::Float ? "floatBitsToUint" : "uint", "xyzw"[i]);
  }
  return text + " }\n";
}

std::string shaderFor(const Shape& shape, std::string_view extensions, const std::vector<WaveOperation>& operations) {
  std::string text = "#version 450\n";
  std::istringstream names{std::string(extensions)};
  for (std::string name; names >> name;) text += fmt::format("#extension {} : require\n", name);
  std::string body;
  uint32_t words = 0;
  for (const WaveOperation& operation : operations) {
    body += "    " + statementFor(operation, words);
    words += operation.result.size;
  }
  return text + fmt::format(R"(layout(local_size_x = {}, local_size_y = {}, local_size_z = {}) in;
struct Input {{ uint isActive, key, flag, partner; uvec4 u; ivec4 i; vec4 f; uvec4 b; }};
layout(binding = 0) readonly buffer In {{ Input inputs[]; }};
layout(binding = 1) writeonly buffer Out {{ uint w[]; }};
void main() {{
    uint lane = gl_SubgroupInvocationID;
    uint t = gl_WorkGroupID.x * {} + gl_SubgroupID * gl_SubgroupSize + lane, at = t * {};
    Input own = inputs[t];
    uint key = own.key, partner = own.partner;
    bool flag = own.flag != 0;
    {}{{
{}    }}
}}
)",
                            shape.size[0], shape.size[1], shape.size[2], shape.threads(), words,
                            shape.hasHoles ? "if (own.isActive != 0) " : "", body);
}

void expectResults(Expected& expected, const WaveOperation& operation, LaneView view) {
  const std::string label = fmt::format("{} on {}", operation.expression, operation.operand.name);
  for (; view.component < operation.result.size; ++view.component) {
    const std::optional<uint32_t> bits = view.self().isActive ? operation.model(view) : kUntouched;
    if (!bits) {
      expected.anything();
    } else if (operation.result.scalar == Scalar::Float && *bits == 0) {
      expected.near(0, 0, label);  // The sign of a zero sum depends on the order.
    } else {
      expected.exactly(*bits, label);
    }
  }
}

Check checkFor(run::Job job, const Shape& shape, uint32_t width, const std::vector<WaveOperation>& operations) {
  const uint32_t waveCount = (shape.threads() + width - 1) / width;
  Random random(width);
  Words input;
  Expected expected;
  for (uint32_t index = 0; index < kGroups * waveCount; ++index) {
    const uint32_t firstThread = index % waveCount * width;
    const Wave wave = drawWave(random, shape, index / waveCount, firstThread, width);
    std::array<std::vector<Lane>, kScalarKinds> lanes;
    for (size_t kind = 0; kind < kScalarKinds; ++kind) {
      for (const Thread& thread : wave) lanes[kind].emplace_back(thread.lane).value = thread.values[kind];
    }
    for (uint32_t lane = 0; lane < std::min(width, shape.threads() - firstThread); ++lane) {
      const auto& [self, values] = wave[lane];
      input.insert(input.end(), {self.isActive, self.key, self.flag, self.partner});
      for (const auto& value : values) input.insert(input.end(), value.begin(), value.end());
      for (const WaveOperation& operation : operations) {
        const std::vector<Lane>& typed = lanes[static_cast<size_t>(operation.operand.scalar)];
        expectResults(expected, operation, {typed, lane, 0, index % waveCount, waveCount, index / waveCount});
      }
    }
  }
  job.buffers[{0, 0}] = toBytes(input);
  job.groups = {kGroups, 1, 1};
  job.wave = width;
  return Check{std::move(job)}.writes(1, std::move(expected));
}

}  // namespace

std::optional<uint32_t> LaneView::valueOf(uint32_t other) const {
  return other < width() && wave[other].isActive ? std::optional(wave[other].value[component]) : std::nullopt;
}

std::vector<uint32_t> LaneView::lanesWhere(const std::function<bool(uint32_t)>& test) const {
  std::vector<uint32_t> lanes;
  for (uint32_t other = 0; other < width(); ++other) {
    if (wave[other].isActive && test(other)) lanes.push_back(other);
  }
  return lanes;
}

std::vector<uint32_t> LaneView::activeLanes() const {
  return lanesWhere([](uint32_t) { return true; });
}

uint32_t LaneView::ballotOf(const std::vector<uint32_t>& lanes) const {
  uint32_t bits = 0;
  for (const uint32_t other : lanes) bits |= other / 32 == component ? 1U << other % 32 : 0;
  return bits;
}

Checks waveChecks(const std::string& name, std::string_view extensions, const std::vector<WaveOperation>& operations,
                  run::Executor executor) {
  Checks checks;
  const std::vector<uint32_t> widths = waveWidths(executor);
  for (const uint32_t width : widths) {
    std::vector<WaveOperation> fitting = operations;
    std::erase_if(fitting, [&](const WaveOperation& operation) { return operation.narrowestWave > width; });
    if (fitting.empty()) continue;
    for (const Shape& shape : kShapes) {
      if (!shape.hasHoles && width != widths.back()) continue;
      const std::string path = fmt::format("{}_{}.comp", name, shape.name);
      checks.push_back(checkFor(jobFromText(path, shaderFor(shape, extensions, fitting)), shape, width, fitting));
      checks.back().unavailable = oldDriverExcuse(executor);
    }
  }
  return checks;
}

}  // namespace shadeport::test
