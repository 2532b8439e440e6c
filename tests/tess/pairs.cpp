#include "tess/pairs.h"

#include <gtest/gtest.h>

#include "support/execution.h"

namespace shadeport::test {
namespace {

using namespace run;
using namespace run::tess;

constexpr size_t kCounters = 64;

std::string faultIn(const Pair& pair, Executor executor, const Mesh& mesh, const Mesh& original, Tally& tally) {
  const auto says = [&](const std::string& part) {
    return mesh.status == Status::Refused && mesh.message.find(part) != std::string::npos;
  };
  if (const auto refusal = pair.refusals.find(executor); refusal != pair.refusals.end()) {
    return says(refusal->second) ? "" : "it should be refused with '" + refusal->second + "'\n" + mesh.message;
  }
  if (pair.mayHaveNoSplit && says("cannot be split for HLSL")) {
    ++tally.unsplit;
    return "";
  }
  std::string fault = mesh.status == Status::Ran ? findDifference(mesh, original) : mesh.message;
  tally.agreed += fault.empty() ? 1 : 0;
  return fault;
}

}  // namespace

Pair pairOf(std::string name, Source control, Source evaluation, uint32_t patchSize, uint32_t patches) {
  Job job{.source = std::move(control), .options = {.stage = Stage::TessControl, .validateIr = true}};
  job.options.tessellation = {
      .patchSize = patchSize, .pair = std::move(evaluation.path), .pairContent = std::move(evaluation.content)};
  job.buffers[{}] = toBytes(Random(2).words(kCounters, 50));
  const auto points = [patches](const StageRecord& record, uint32_t count) {
    Random random(1);
    std::vector<double> numbers(size_t{patches} * count * scalarsIn(record));
    for (double& number : numbers) number = (random.below(17) - 8.0) / 4;
    return tableOf(record, numbers);
  };
  return {std::move(name), {std::move(job), points}};
}

void expectSameMeshes(std::span<const Pair> pairs, std::span<const Executor> executors,
                      std::map<Executor, Tally>* tallies) {
  if (const std::string excuse = oldDriverExcuse(Executor::Vulkan); !excuse.empty()) GTEST_SKIP() << excuse;
  std::vector<Draw> draws;
  for (const Pair& pair : pairs) draws.push_back(pair.draw);
  const std::vector<Mesh> drawn = drawOriginals(draws);
  draws.clear();
  std::vector<Mesh> originals;
  std::vector<const Pair*> owners;
  for (size_t i = 0; i < pairs.size(); ++i) {
    if (drawn[i].status == Status::Unavailable) GTEST_SKIP() << drawn[i].message;
    ASSERT_EQ(drawn[i].status, Status::Ran) << pairs[i].name << ": " << drawn[i].message;
    ASSERT_FALSE(drawn[i].corners.empty()) << pairs[i].name;
    for (const bool optimize : {false, true}) {
      if (pairs[i].optimizes.value_or(optimize) != optimize) continue;
      draws.emplace_back(pairs[i].draw).job.options.optimize = optimize;
      originals.push_back(drawn[i]);
      owners.push_back(&pairs[i]);
    }
  }
  std::string unavailable;
  for (const Executor executor : executors) {
    const std::vector<Mesh> meshes = drawTranslations(executor, draws, originals);
    Tally tally;
    for (size_t i = 0; i < meshes.size(); ++i) {
      const Pair& pair = *owners[i];
      if (meshes[i].status == Status::Unavailable) {
        unavailable = meshes[i].message;
      } else if (const std::string fault = faultIn(pair, executor, meshes[i], originals[i], tally); !fault.empty()) {
        ADD_FAILURE() << pair.name << (draws[i].job.options.optimize ? " with -O" : "") << " on " << executor << ": "
                      << fault << "\n"
                      << pair.draw.job.source.content.value_or("");
      }
    }
    if (tallies != nullptr) (*tallies)[executor] = tally;
  }
  if (!unavailable.empty() && !testing::Test::HasFailure()) GTEST_SKIP() << unavailable;
}

}  // namespace shadeport::test
