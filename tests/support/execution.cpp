#include "support/execution.h"

#include <fmt/format.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <cstdlib>

#include "run/kernel.h"
#include "support/files.h"
#include "support/text.h"

namespace shadeport::test {
namespace {

run::Job makeJob(Source source, const std::vector<Words>& buffers) {
  run::Job job{.source = std::move(source), .options = {.validateIr = true}};
  for (uint32_t binding = 0; binding < buffers.size(); ++binding) job.buffers[{0, binding}] = toBytes(buffers[binding]);
  return job;
}

std::vector<uint32_t> vulkanWaveWidths() {
  const std::string shader = R"(#version 450
#extension GL_KHR_shader_subgroup_basic : require
layout(local_size_x = 64) in;
layout(binding = 0) buffer Out { uint width; };
void main() { width = gl_SubgroupSize; })";
  std::vector<run::Job> jobs;
  for (const uint32_t width : {4, 8, 16, 32, 64})
    jobs.emplace_back(jobFromText("width.comp", shader, {{0}})).wave = width;
  const std::vector<run::Outcome> outcomes = run::run(run::Executor::Vulkan, jobs);
  std::vector<uint32_t> widths;
  for (size_t i = 0; i < jobs.size(); ++i) {
    if (outcomes[i].status != run::Status::Unavailable) widths.push_back(jobs[i].wave.value_or(0));
  }
  return widths.empty() ? std::vector<uint32_t>{32} : widths;
}

bool wavesCrossRows() {
  const run::Job job = jobFromText("rows.comp", R"(#version 450
#extension GL_KHR_shader_subgroup_basic : require
layout(local_size_x = 2, local_size_y = 2) in;
layout(binding = 0) buffer Out { uint lanes[4]; };
void main() { lanes[gl_LocalInvocationIndex] = gl_SubgroupInvocationID; })",
                                   {Words(4)});
  const run::Outcome outcome = run::run(run::Executor::Vulkan, {&job, 1})[0];
  return outcome.status != run::Status::Ran || toWords(outcome.buffers.at({})) != Words{0, 1, 0, 1};
}

}  // namespace

std::string oldDriverExcuse(run::Executor executor) {
  if (executor != run::Executor::Vulkan && executor != run::Executor::Hlsl) return "";
  static const bool isCurrent = wavesCrossRows();
  return isCurrent ? "" : "the Vulkan driver is too old; tools/setup.sh --conda installs a current lavapipe";
}

std::string oldGlslangExcuse(const std::string& line) {
  const bool isKnown = compile({"probe.comp", "#version 450\n" + line + "\nvoid main() {}"}, {}).ok();
  return isKnown ? "" : "this build's glslang is too old for `" + line + "`";
}

std::string identifierOf(run::Executor executor) {
  std::string name(toString(executor));
  std::ranges::replace(name, '-', '_');
  return name;
}

std::vector<uint32_t> waveWidths(run::Executor executor) {
  if (executor == run::Executor::CudaSim || executor == run::Executor::Cuda) return {32};
  if (executor == run::Executor::Msl) return {4, 8, 16, 32, 64};
  static const std::vector<uint32_t> widths = vulkanWaveWidths();
  return widths;
}

run::Job jobFromText(const std::string& path, std::string text, const std::vector<Words>& buffers) {
  return makeJob({path, std::move(text)}, buffers);
}

run::Job jobFromFile(const std::string& relative, const std::vector<Words>& buffers) {
  return makeJob({sourcePath(relative).string()}, buffers);
}

Check& Check::writes(uint32_t binding, Expected expected) {
  job.buffers[{0, binding}] = toBytes(Words(expected.size(), kUntouched));
  outputs[binding] = std::move(expected);
  return *this;
}

std::string Check::name() const {
  std::string text = std::filesystem::path(job.source.path).filename().string();
  for (const Define& define : job.options.defines) text += fmt::format(" -D {}={}", define.name, define.value);
  if (job.options.optimize) text += " -O";
  return job.wave ? fmt::format("{} --wave {}", text, *job.wave) : text;
}

std::string Check::faultIn(const run::Outcome& outcome) const {
  if (!refusal.empty()) {
    if (outcome.status == run::Status::Refused && outcome.message.find(refusal) != std::string::npos) return "";
    return fmt::format("it must be refused with '{}'. {}", refusal, outcome.message);
  }
  if (outcome.status != run::Status::Ran) return "it did not run: " + outcome.message;
  std::map<run::Binding, Expected> all = elementOutputs;
  for (const auto& [binding, expected] : outputs) all[{0, binding}] = expected;
  if (all.empty()) return "the check expects nothing";
  std::string text;
  for (const auto& [binding, expected] : all) {
    const std::string differences = expected.differences(toWords(outcome.buffers.at(binding)));
    if (!differences.empty()) text += fmt::format("binding {} is wrong:\n{}", toString(binding), differences);
  }
  return text;
}

std::vector<Check> withAndWithoutOptimizer(std::span<const Check> checks) {
  const auto nameAtAnyWidth = [](const Check& check) { return check.name().substr(0, check.name().find(" --wave")); };
  std::vector<Check> both;
  for (size_t i = 0; i < checks.size(); ++i) {
    both.push_back(checks[i]);
    const bool recurs = i + 1 < checks.size() && checks[i + 1].job.wave != checks[i].job.wave &&
                        nameAtAnyWidth(checks[i + 1]) == nameAtAnyWidth(checks[i]);
    if (!recurs) both.emplace_back(checks[i]).job.options.optimize = true;
  }
  return both;
}

std::vector<run::Outcome> runChecks(run::Executor executor, std::span<const Check> checks) {
  // Tests run a shader once, so lavapipe would spend far longer optimising it than running it.
  setenv("GALLIVM_PERF", "nopt", 0);
  std::vector<run::Job> jobs;
  for (const Check& check : checks) {
    if (check.unavailable.empty()) jobs.push_back(check.job);
  }
  std::vector<run::Outcome> outcomes = run::run(executor, jobs);
  for (size_t i = 0; i < checks.size(); ++i) {
    const std::string& reason = checks[i].unavailable;
    if (!reason.empty()) outcomes.insert(outcomes.begin() + i, {run::Status::Unavailable, reason});
  }
  return outcomes;
}

void expectPasses(run::Executor executor, std::span<const Check> checks) {
  constexpr size_t kLongestFault = 3000;
  ASSERT_FALSE(checks.empty());
  const std::vector<run::Outcome> outcomes = runChecks(executor, checks);
  std::map<std::string, std::vector<std::string>> unavailable;
  for (size_t i = 0; i < checks.size(); ++i) {
    if (outcomes[i].status == run::Status::Unavailable) {
      unavailable[outcomes[i].message].push_back(checks[i].name());
    } else if (const std::string fault = checks[i].faultIn(outcomes[i]); !fault.empty()) {
      ADD_FAILURE() << checks[i].name() << " on " << executor << ": " << fault.substr(0, kLongestFault);
    }
  }
  if (unavailable.empty() || testing::Test::HasFailure()) return;
  GTEST_SKIP() << join(unavailable, "\n", [&](const auto& entry) {
    return fmt::format("{} of {} jobs, such as {}, cannot run: {}", entry.second.size(), checks.size(), entry.second[0],
                       entry.first);
  });
}

}  // namespace shadeport::test
