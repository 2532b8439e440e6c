#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "run/kernel.h"

namespace shadeport::test {

using KernelWords = std::vector<uint32_t>;

/// A kernel `k` that is written in the target's own language. It gets `in`, 256 read-only words that count from zero;
/// `out`, 255 zeroed words; and `id`, its index in the group.
struct KernelCase {
  std::string body;
  KernelWords expected;  ///< The start of `out`.
  std::string fault;     ///< Part of the message, if the run must fail.
  std::string declarations;
  uint32_t threads = 1;
  uint32_t groups = 1;
  uint32_t wave = 32;
  uint64_t seed = 2;
};

/// The whole text and the reflection that a back end would give.
run::Kernel metalKernel(const KernelCase& kernelCase, const run::Job& job);
run::Kernel cudaKernel(const KernelCase& kernelCase, const run::Job& job);
run::Job jobFor(const KernelCase& kernelCase);

/// Runs the cases as one batch.
std::vector<run::Outcome> outcomesOf(run::Executor executor, const std::vector<KernelCase>& cases);
KernelWords outputOf(const run::Outcome& outcome);
/// Checks each case's outcome, and skips the test if the executor is unavailable.
void checkKernels(run::Executor executor, const std::vector<KernelCase>& cases);

/// A case in which each of the conditions must hold.
KernelCase allHold(const std::vector<std::string>& conditions, const std::string& setUp = "");

}  // namespace shadeport::test
