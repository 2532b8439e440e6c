#pragma once

#include <array>
#include <compare>
#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "shadeport/shadeport.h"

namespace shadeport::run {

enum class Executor { Vulkan, Hlsl, Msl, CudaSim, Cuda };

struct Binding {
  uint32_t set = 0;
  uint32_t binding = 0;

  auto operator<=>(const Binding&) const = default;
};

using Bytes = std::vector<uint8_t>;
using Buffers = std::map<Binding, Bytes>;

/// One dispatch of one shader.
struct Job {
  Source source;
  Options options;  ///< The executor chooses the target.
  std::array<uint32_t, 3> groups = {1, 1, 1};
  std::optional<uint32_t> wave;  ///< The executor's own width when absent.
  uint64_t seed = 1;             ///< Orders the threads of a simulator.
  Buffers buffers;
  Bytes pushConstants;
  /// Changes the translated text before it is compiled, so that a test can show that a fault is caught.
  std::function<std::string(const std::string&)> editCode;
};

enum class Status {
  Ran,
  Refused,      ///< Shadeport reported an error in the shader.
  Failed,       ///< The job is incomplete, or the target's compiler or the run reported a fault.
  Unavailable,  ///< This machine lacks a tool, a device, a feature or the wave width.
};

struct Outcome {
  Status status = Status::Failed;
  std::string message;
  Buffers buffers;  ///< The job's buffers after the run.
};

/// Runs the jobs and gives an outcome for each. A simulator compiles them together, which is far quicker than one
/// at a time.
std::vector<Outcome> run(Executor executor, std::span<const Job> jobs);

/// The spelling after `--on`.
std::string_view toString(Executor executor);

}  // namespace shadeport::run
