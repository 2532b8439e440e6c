// Each shader in shaders/, against the same computation on the CPU.
#include <algorithm>
#include <cmath>
#include <numeric>

#include "execution/suites.h"

namespace shadeport::test {
namespace {

constexpr uint32_t groupsFor(uint32_t count, uint32_t groupSize) { return (count + groupSize - 1) / groupSize; }

/// A cbuffer takes whole registers.
run::Bytes constantBuffer(Words words) {
  words.resize(size_t{groupsFor(words.size(), 4)} * 4);
  return toBytes(words);
}

std::vector<float> randomFloats(Random& random, size_t count) {
  std::vector<float> values(count);
  for (float& value : values) value = random.between(-2, 2);
  return values;
}

Check saxpy() {
  constexpr uint32_t kCount = 100;
  constexpr float kFactor = -2.5;
  Random random(8);
  const std::vector<float> x = randomFloats(random, 128);
  const std::vector<float> y = randomFloats(random, 128);
  Check check{jobFromFile("shaders/saxpy.comp", {bitsOf(x), bitsOf(y)})};
  check.job.groups = {groupsFor(kCount, 64), 1, 1};
  check.job.pushConstants = toBytes({bitsOf(kFactor), kCount});
  for (size_t i = 0; i < y.size(); ++i) check.outputs[1].near(i < kCount ? y[i] + kFactor * x[i] : y[i], 1e-6);
  return check;
}

Check reduction() {
  constexpr uint32_t kCount = 1500;
  Words values = Random(1).words(kCount + 10, 2000);
  for (uint32_t& value : values) value -= 1200;
  Check check{jobFromFile("shaders/reduction.comp", {values, {0}})};
  check.job.groups = {3, 1, 1};
  check.job.pushConstants = toBytes({kCount});
  check.outputs[1] = Expected({std::accumulate(values.begin(), values.begin() + kCount, 0U)});
  return check;
}

Check prefixSum(const std::string& path, bool isInclusive) {
  constexpr uint32_t kRows = 2;
  constexpr uint32_t kRowLength = 300;
  const Words values = Random(2).words(kRows * kRowLength, 1000);
  Expected expected;
  for (uint32_t i = 0, sum = 0; i < values.size(); sum += values[i++]) {
    if (i % kRowLength == 0) sum = 0;
    expected.exactly(isInclusive ? sum + values[i] : sum);
  }
  Check check{jobFromFile(path, {values})};
  check.job.groups = {kRows, 1, 1};
  check.job.buffers[{0, 2}] = constantBuffer({kRowLength});
  return check.writes(1, expected);
}

Check matrixProduct() {
  constexpr uint32_t kRows = 13;
  constexpr uint32_t kColumns = 19;
  constexpr uint32_t kDepth = 21;
  Random random(3);
  const std::vector<float> left = randomFloats(random, kRows * kDepth);
  const std::vector<float> right = randomFloats(random, kDepth * kColumns);
  Expected expected;
  for (uint32_t cell = 0; cell < kRows * kColumns; ++cell) {
    double sum = 0;
    for (uint32_t k = 0; k < kDepth; ++k)
      sum += left[cell / kColumns * kDepth + k] * right[k * kColumns + cell % kColumns];
    expected.near(sum, 2e-5);
  }
  Check check{jobFromFile("shaders/matrix_product.hlsl", {bitsOf(left), bitsOf(right)})};
  check.job.groups = {groupsFor(kColumns, 8), groupsFor(kRows, 8), 1};
  check.job.buffers[{0, 3}] = constantBuffer({kRows, kColumns, kDepth});
  return check.writes(2, expected);
}

Check histogram() {
  const Words pixels = Random(4).words(3001, ~0U);
  Words bins(256);
  Check check{jobFromFile("shaders/histogram.comp", {pixels, bins})};
  check.job.groups = {4, 1, 1};
  for (const uint32_t pixel : pixels)
    ++bins[(54 * (pixel & 255) + 183 * (pixel >> 8 & 255) + 19 * (pixel >> 16 & 255)) / 256];
  check.outputs[1] = Expected(bins);
  return check;
}

struct Body {
  std::array<double, 3> position{};
  double mass = 0;
  std::array<double, 3> velocity{};
};

Body stepped(Body body, const std::vector<Body>& bodies, double timeStep, double softening) {
  for (const Body& other : bodies) {
    double squared = softening * softening;
    for (size_t i = 0; i < 3; ++i) squared += std::pow(other.position[i] - body.position[i], 2);
    for (size_t i = 0; i < 3; ++i) {
      body.velocity[i] += timeStep * other.mass * (other.position[i] - body.position[i]) / std::pow(squared, 1.5);
    }
  }
  for (size_t i = 0; i < 3; ++i) body.position[i] += timeStep * body.velocity[i];
  return body;
}

Check nBody() {
  constexpr uint32_t kCount = 150;
  constexpr float kTimeStep = 0.125;
  constexpr float kSoftening = 0.25;
  Random random(5);
  std::vector<float> input;
  std::vector<Body> bodies;
  for (uint32_t i = 0; i < kCount; ++i) {
    std::vector<float> f = randomFloats(random, 7);
    f[3] = std::abs(f[3]);
    bodies.push_back({{f[0], f[1], f[2]}, f[3], {f[4], f[5], f[6]}});
    input.insert(input.end(), f.begin(), f.end());
  }
  Expected expected;
  for (const Body& before : bodies) {
    const Body after = stepped(before, bodies, kTimeStep, kSoftening);
    for (const double value : after.position) expected.near(value, 1e-4, "position");
    expected.near(after.mass, 0, "mass");
    for (const double value : after.velocity) expected.near(value, 1e-4, "velocity");
  }
  Check check{jobFromFile("shaders/n_body.hlsl", {bitsOf(input)})};
  check.job.groups = {groupsFor(kCount, 64), 1, 1};
  check.job.buffers[{0, 2}] = constantBuffer({kCount, bitsOf(kTimeStep), bitsOf(kSoftening)});
  return check.writes(1, expected);
}

Check compaction() {
  constexpr uint32_t kThreshold = 600;
  const Words values = Random(6).words(333, 1000);
  Words kept = values;
  std::ranges::replace_if(
      kept, [](uint32_t value) { return value < kThreshold; }, kUntouched);
  std::ranges::sort(kept);
  Expected expected(kept);
  expected.sortFirst();
  Check check{jobFromFile("shaders/compaction.comp", {values, {}, {0}})};
  check.job.groups = {groupsFor(values.size(), 64), 1, 1};
  check.job.pushConstants = toBytes({kThreshold});
  check.outputs[2] = Expected({static_cast<uint32_t>(kept.size() - std::ranges::count(kept, kUntouched))});
  return check.writes(1, expected);
}

Check radixSortPass() {
  constexpr uint32_t kSegments = 2;
  constexpr uint32_t kSegmentLength = 215;
  constexpr uint32_t kShift = 12;
  Words keys = Random(7).words(kSegments * kSegmentLength, ~0U);
  Check check{jobFromFile("shaders/radix_sort_pass.comp", {keys})};
  check.job.groups = {kSegments, 1, 1};
  check.job.pushConstants = toBytes({kSegmentLength, kShift});
  for (auto first = keys.begin(); first != keys.end(); first += kSegmentLength) {
    std::ranges::stable_sort(first, first + kSegmentLength, {}, [](uint32_t key) { return key >> kShift & 15; });
  }
  return check.writes(1, Expected(keys));
}

}  // namespace

Checks exampleChecks(run::Executor) {
  return {saxpy(), reduction(), prefixSum("shaders/prefix_sum.hlsl", true), matrixProduct(), histogram(), nBody()};
}

Checks waveExampleChecks(run::Executor executor) {
  Checks checks;
  for (const Check& check : {prefixSum("shaders/wave_prefix_sum.hlsl", false), compaction(), radixSortPass()}) {
    addAtEachWidth(checks, check, executor);
  }
  return checks;
}

}  // namespace shadeport::test
