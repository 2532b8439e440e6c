#include <algorithm>
#include <deque>

#include "run/tess/stages.h"
#include "run/tess/vertex_function.h"

namespace shadeport::run::tess {
namespace {

using enum ParameterKind;

/// One stage of all the draws, which a simulator compiles together.
class Round {
 public:
  /// Gives the kernel's own job, to which the caller adds the stage's buffers.
  Job& add(size_t draw, Kernel kernel, uint32_t threads) {
    Job& job = jobs_.emplace_back(*kernel.job);
    job.groups = {std::max((threads + kernel.reflection.workgroupSize[0] - 1) / kernel.reflection.workgroupSize[0], 1U),
                  1, 1};
    job.buffers[bindingOf(WorkCount)] = bytesOf(threads);
    kernel.job = &job;
    kernels_.push_back(std::move(kernel));
    draws_.push_back(draw);
    return job;
  }

  /// Calls `take` with the draw and the buffers of each kernel that ran.
  void run(Executor executor, std::span<Mesh> meshes, const std::function<void(size_t, Buffers&)>& take) const {
    std::vector<Outcome> outcomes = kernels_.empty() ? std::vector<Outcome>() : runKernels(executor, kernels_);
    for (size_t i = 0; i < outcomes.size(); ++i) {
      stopping(meshes[draws_[i]], [&] {
        if (outcomes[i].status != Status::Ran) throw Stop(outcomes[i].status, outcomes[i].message);
        take(draws_[i], outcomes[i].buffers);
      });
    }
  }

 private:
  std::deque<Job> jobs_;
  std::vector<Kernel> kernels_;
  std::vector<size_t> draws_;
};

void addControl(Round& round, size_t draw, const Stages& stages) {
  const TessellationInfo& info = stages.info();
  const size_t patches = stages.patchCount();
  Buffers& buffers = round.add(draw, stages.control, stages.patchCount()).buffers;
  buffers[bindingOf(InputPoints)] = stages.inputs.bytes;
  buffers[bindingOf(OutputPoints)].resize(patches * info.modes.outputPoints.value_or(0) * info.outputPoint.stride);
  buffers[bindingOf(PatchData)].resize(patches * info.patch.stride);
  buffers[bindingOf(TessellationFactors)].resize(patches * info.factorStride);
}

void addEvaluation(Round& round, size_t draw, Kernel kernel, const Mesh& mesh, Buffers& afterControl) {
  if (kernel.reflection.target == Target::Msl) wrapVertexFunction(kernel);
  // No buffer may be empty.
  const size_t room = std::max<size_t>(mesh.corners.size(), 1);
  const size_t stride = infoOf(kernel).vertex.stride;
  Buffers& buffers = round.add(draw, std::move(kernel), static_cast<uint32_t>(mesh.corners.size())).buffers;
  afterControl.erase(bindingOf(WorkCount));
  for (auto& [binding, bytes] : afterControl) buffers[binding] = std::move(bytes);
  const auto* corners = reinterpret_cast<const uint8_t*>(mesh.corners.data());
  buffers[bindingOf(DomainCoordinates)].assign(corners, corners + mesh.corners.size() * sizeof(DomainPoint));
  buffers[bindingOf(DomainCoordinates)].resize(room * sizeof(DomainPoint));
  buffers[bindingOf(Vertices)].resize(room * stride);
}

void fill(Mesh& mesh, const Stages& stages, Buffers& buffers) {
  const TessellationInfo& info = stages.info();
  mesh.modes = info.modes;
  mesh.points = {info.outputPoint, std::move(buffers.at(bindingOf(OutputPoints)))};
  mesh.patches = {info.patch, std::move(buffers.at(bindingOf(PatchData)))};
  mesh.factors = std::move(buffers.at(bindingOf(TessellationFactors)));
  mesh.vertices = {infoOf(stages.evaluation).vertex, std::move(buffers.at(bindingOf(Vertices)))};
  for (const auto& given : stages.control.job->buffers) mesh.buffers[given.first] = std::move(buffers.at(given.first));
  mesh.status = Status::Ran;
}

}  // namespace

void runAsKernels(Executor executor, Batch batch, std::span<Mesh> meshes) {
  std::vector<const Stages*> stages;
  Round controls;
  for (const std::optional<Stages>& each : batch) {
    if (each) addControl(controls, stages.size(), *each);
    stages.push_back(each ? &*each : nullptr);
  }
  Round evaluations;
  controls.run(executor, meshes, [&](size_t draw, Buffers& buffers) {
    addEvaluation(evaluations, draw, stages[draw]->evaluation, meshes[draw], buffers);
  });
  evaluations.run(executor, meshes, [&](size_t draw, Buffers& buffers) { fill(meshes[draw], *stages[draw], buffers); });
}

}  // namespace shadeport::run::tess
