#include "run/kernel_cases.h"

#include <gtest/gtest.h>

#include <cstring>
#include <numeric>

#include "run/cuda/gpu.h"
#include "run/sim/simulators.h"

namespace shadeport::test {
namespace {

constexpr run::Binding kInput{0, 0};
constexpr run::Binding kOutput{0, 1};

Reflection reflectionFor(const KernelCase& kernelCase) {
  return {.function = "k",
          .workgroupSize = {kernelCase.threads, 1, 1},
          .resources = {{.name = "in", .binding = 0}, {.name = "out", .binding = 1, .access = Access::ReadWrite}},
          .parameters = {{.name = "in", .binding = 0, .slot = {.index = 0}},
                         {.name = "out", .binding = 1, .slot = {.index = 1}}}};
}

void check(const KernelCase& kernelCase, const run::Outcome& outcome) {
  if (!kernelCase.fault.empty()) {
    EXPECT_EQ(outcome.status, run::Status::Failed);
    EXPECT_PRED_FORMAT2(testing::IsSubstring, kernelCase.fault, outcome.message);
    return;
  }
  ASSERT_EQ(outcome.status, run::Status::Ran) << outcome.message;
  ASSERT_FALSE(kernelCase.expected.empty());
  KernelWords words = outputOf(outcome);
  words.resize(kernelCase.expected.size());
  EXPECT_EQ(words, kernelCase.expected);
}

}  // namespace

run::Kernel metalKernel(const KernelCase& kernelCase, const run::Job& job) {
  return {"#include <metal_stdlib>\nusing namespace metal;\n" + kernelCase.declarations +
              "\nkernel void k(const device uint* in [[buffer(0)]], device uint* out [[buffer(1)]], "
              "uint id [[thread_index_in_threadgroup]]) {\n" +
              kernelCase.body + "\n}\n",
          reflectionFor(kernelCase), &job};
}

run::Kernel cudaKernel(const KernelCase& kernelCase, const run::Job& job) {
  return {
      "using uint = unsigned int;\n" + kernelCase.declarations +
          "\nextern \"C\" __global__ void k(const uint* in, uint* out) { [[maybe_unused]] uint id = threadIdx.x;\n" +
          kernelCase.body + "\n}\n",
      reflectionFor(kernelCase), &job};
}

run::Job jobFor(const KernelCase& kernelCase) {
  KernelWords input(256);
  std::iota(input.begin(), input.end(), 0);
  const auto* bytes = reinterpret_cast<const uint8_t*>(input.data());
  return {.groups = {kernelCase.groups, 1, 1},
          .wave = kernelCase.wave,
          .seed = kernelCase.seed,
          .buffers = {{kInput, {bytes, bytes + 4 * input.size()}}, {kOutput, run::Bytes(size_t{4} * 255)}}};
}

std::vector<run::Outcome> outcomesOf(run::Executor executor, const std::vector<KernelCase>& cases) {
  std::vector<run::Job> jobs(cases.size());
  std::vector<run::Kernel> kernels(cases.size());
  for (size_t index = 0; index < cases.size(); ++index) {
    jobs[index] = jobFor(cases[index]);
    kernels[index] = (executor == run::Executor::Msl ? metalKernel : cudaKernel)(cases[index], jobs[index]);
  }
  if (executor == run::Executor::Cuda) return run::runOnGpu(kernels);
  return executor == run::Executor::Msl ? run::simulateMetal(kernels) : run::simulateCuda(kernels);
}

KernelWords outputOf(const run::Outcome& outcome) {
  const run::Bytes& bytes = outcome.buffers.at(kOutput);
  KernelWords words(bytes.size() / 4);
  std::memcpy(words.data(), bytes.data(), bytes.size());
  return words;
}

void checkKernels(run::Executor executor, const std::vector<KernelCase>& cases) {
  const std::vector<run::Outcome> outcomes = outcomesOf(executor, cases);
  if (outcomes[0].status == run::Status::Unavailable) GTEST_SKIP() << outcomes[0].message;
  for (size_t index = 0; index < cases.size(); ++index) {
    SCOPED_TRACE(cases[index].declarations + "\n" + cases[index].body.substr(0, 200));
    check(cases[index], outcomes[index]);
  }
}

KernelCase allHold(const std::vector<std::string>& conditions, const std::string& setUp) {
  // The first word is the number of the first condition that fails, and the second shows that the kernel ran.
  std::string body = setUp + "\nout[1] = 1;\n";
  for (size_t index = 0; index < conditions.size(); ++index) {
    body += "if (!(" + conditions[index] + ")) { out[0] = " + std::to_string(index + 1) + "; return; }\n";
  }
  return {body, {0, 1}};
}

}  // namespace shadeport::test
