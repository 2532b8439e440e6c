#include "run/sim/simulators.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "run/sim/loader.h"

namespace shadeport::run {
namespace sim {
namespace {

constexpr uint32_t kDefaultWaveWidth = 32;

Outcome failure(const Fault& fault, const Kernel& kernel) {
  return {Status::Failed, fault.what() + quoteLine(kernel.code, fault.line)};
}

void checkSharedMemory(const Entry& entry, const Dialect& dialect) {
  size_t size = 0;
  for (const std::span<std::byte> variable : entry.sharedVariables) size += variable.size();
  if (size > dialect.sharedMemoryLimit) {
    throw Fault(
        fmt::format("the kernel has {} bytes of shared memory, and the limit is {}", size, dialect.sharedMemoryLimit));
  }
}

uint32_t widthOf(const Kernel& kernel) { return waveOf(kernel, kDefaultWaveWidth).value_or(kDefaultWaveWidth); }

Outcome execute(const Kernel& kernel, const Binary& binary, const Dialect& dialect) {
  const Job& job = *kernel.job;
  const Dispatch dispatch{
      load(binary, dialect), kernel.reflection.workgroupSize, job.groups, widthOf(kernel), job.seed, job.lenient,
      job.flushDenormals};
  checkSharedMemory(dispatch.entry, dialect);
  Memory memory(kernel);
  Scheduler scheduler(dispatch, memory);
  scheduler.run();
  Outcome outcome = memory.outcome();
  outcome.printed += scheduler.printed();
  outcome.statistics.waveOperations = scheduler.waveOperations();
  return outcome;
}

Outcome loadOnly(const Kernel& /*kernel*/, const Binary& binary, const Dialect& dialect) {
  checkSharedMemory(load(binary, dialect), dialect);
  return {Status::Ran};
}

using Action = Outcome (*)(const Kernel&, const Binary&, const Dialect&);

/// The kernels that are worth compiling. Those that differ only in their dispatch share a unit.
struct Plan {
  struct Run {
    size_t kernel;
    size_t unit;
  };
  std::vector<Run> runs;
  std::vector<Unit> units;
};

Plan makePlan(std::span<const Kernel> kernels, const Dialect& dialect, std::vector<Outcome>& outcomes) {
  Plan plan;
  std::map<Unit, size_t> known;
  for (size_t index = 0; index < kernels.size(); ++index) {
    const Kernel& kernel = kernels[index];
    const uint32_t width = widthOf(kernel);
    if (std::count(dialect.waveWidths.begin(), dialect.waveWidths.end(), width) == 0) {
      outcomes[index] = {Status::Unavailable, fmt::format("{} has no waves of {} lanes; it offers {}", dialect.name,
                                                          width, fmt::join(dialect.waveWidths, ", "))};
      continue;
    }
    try {
      const auto [unit, isNew] = known.emplace(dialect.prepare(kernel, Outline(kernel.code)), plan.units.size());
      if (isNew) plan.units.push_back(unit->first);
      plan.runs.push_back({index, unit->second});
    } catch (const Fault& fault) {
      outcomes[index] = failure(fault, kernel);
    }
  }
  return plan;
}

std::vector<Outcome> buildAndRun(std::span<const Kernel> kernels, const Dialect& dialect,
                                 const std::filesystem::path& clang, Action action) {
  std::vector<Outcome> outcomes(kernels.size());
  Plan plan = makePlan(kernels, dialect, outcomes);
  if (plan.runs.empty()) return outcomes;

  const TemporaryFolder folder;
  const Toolchain toolchain(clang, dialect, folder.path());
  const std::vector<Binary> binaries = compileUnits(std::move(plan.units), dialect, toolchain, folder);
  std::vector<Outcome> ran = runIsolated(plan.runs.size(), [&](size_t index) -> Outcome {
    const Kernel& kernel = kernels[plan.runs[index].kernel];
    const Binary& binary = binaries[plan.runs[index].unit];
    if (binary.library.empty()) return {Status::Failed, "the kernel does not compile\n" + binary.errors};
    try {
      return action(kernel, binary, dialect);
    } catch (const Fault& fault) {
      return failure(fault, kernel);
    }
  });
  for (size_t index = 0; index < ran.size(); ++index) outcomes[plan.runs[index].kernel] = std::move(ran[index]);
  return outcomes;
}

std::vector<Outcome> simulate(std::span<const Kernel> kernels, const Dialect& dialect, Action action = execute) {
  Outcome outcome{Status::Unavailable, fmt::format("{} needs clang 14 or later on the PATH", dialect.name)};
  try {
    if (const auto clang = findProgram("clang")) return buildAndRun(kernels, dialect, *clang, action);
  } catch (const std::runtime_error& error) {
    outcome = {Status::Failed, error.what()};
  }
  return {kernels.size(), outcome};
}

}  // namespace

void checkGroupSize(const Reflection& reflection, uint64_t limit, std::string_view cause) {
  const auto& size = reflection.workgroupSize;
  const uint64_t threads = uint64_t{size[0]} * size[1] * size[2];
  if (threads == 0 || threads > limit) {
    throw Fault(fmt::format("the group has {} threads, and {} allows 1 to {}", threads, cause, limit));
  }
}

}  // namespace sim

std::vector<Outcome> simulateMetal(std::span<const Kernel> kernels) {
  return sim::simulate(kernels, sim::metalDialect());
}

std::vector<Outcome> checkMetal(std::span<const Kernel> kernels) {
  return sim::simulate(kernels, sim::metalDialect(), sim::loadOnly);
}

std::vector<Outcome> simulateCuda(std::span<const Kernel> kernels) {
  return sim::simulate(kernels, sim::cudaDialect());
}

}  // namespace shadeport::run
