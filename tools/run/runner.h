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
  uint32_t element = 0;  ///< In an array of descriptors.

  auto operator<=>(const Binding&) const = default;
};

using Bytes = std::vector<uint8_t>;
using Buffers = std::map<Binding, Bytes>;

/// How the bytes at a binding make an image or a texel buffer. They hold each level in turn, and in a level each
/// layer, with no padding. The shader's declaration gives the dimension.
struct Image {
  std::string format;  ///< GLSL's spelling, such as "rgba32f", or "depth32f". The shader's own format when empty.
  std::array<uint32_t, 3> size = {1, 1, 1};  ///< A texel buffer takes its size from its bytes.
  uint32_t layers = 1;                       ///< A cube has six.
  uint32_t levels = 1;
  uint32_t samples = 1;  ///< Within a layer, each is a whole plane.
};

enum class Filter { Nearest, Linear };
enum class AddressMode { Repeat, Mirror, Clamp, Border, MirrorOnce };
enum class Comparison { Never, Less, Equal, LessEqual, Greater, NotEqual, GreaterEqual, Always };

/// The border is transparent black.
struct Sampler {
  Filter minFilter = Filter::Linear;
  Filter magFilter = Filter::Linear;
  Filter levelFilter = Filter::Nearest;
  AddressMode address = AddressMode::Clamp;
  float minLod = 0;
  float maxLod = 1000;
  float lodBias = 0;
  std::optional<Comparison> comparison;
};

/// Eight bytes of a buffer or the push constants that receive an address in another buffer. That buffer needs no
/// declaration in the shader: any free binding will name it.
struct Address {
  std::optional<Binding> holder;  ///< The push constants when absent.
  uint32_t offset = 0;
  Binding target;
  uint32_t targetOffset = 0;
};

/// Where a job and its outcome keep a parameter that the translation adds, such as a tessellation stage's points.
constexpr Binding bindingOf(ParameterKind kind) { return {UINT32_MAX, static_cast<uint32_t>(kind)}; }

/// One dispatch of one shader.
struct Job {
  Source source;
  Options options;  ///< The executor chooses the target.
  std::array<uint32_t, 3> groups = {1, 1, 1};
  std::optional<uint32_t> wave;  ///< The executor's own width when absent.
  uint64_t seed = 1;             ///< Orders the threads of a simulator.
  Buffers buffers;               ///< The bytes of images too.
  Bytes pushConstants;
  /// Changes the translated text before it is compiled, so that a test can show that a fault is caught.
  std::function<std::string(const std::string&)> editCode;
  std::map<Binding, Image> images;
  std::map<Binding, Sampler> samplers;  ///< One that is absent has the defaults.
  /// What each element of a descriptor heap is. A heap is an unbounded array that is declared as several kinds.
  std::map<Binding, ResourceKind> heapKinds;
  std::vector<Address> addresses;
  /// Specialisation constants that are set after translation, as a host would: by VkSpecializationInfo, by a macro or
  /// as a function constant. The values are written as for `Options::specConstants`.
  std::map<uint32_t, std::string> specOverrides;
  /// A simulator goes on where a GPU would: past the end of a buffer it reads zeros, and an undefined value is no
  /// fault.
  bool lenient = false;
  /// The simulators and CUDA take 32-bit denormals as zero, as Direct3D and lavapipe always do.
  bool flushDenormals = false;
  uint32_t repeats = 1;  ///< On a Vulkan driver or a GPU, how often to run, each time from the job's bytes.
};

enum class Status {
  Ran,
  Refused,      ///< Shadeport reported an error in the shader.
  Failed,       ///< The job is incomplete, or the target's compiler or the run reported a fault.
  Unavailable,  ///< This machine lacks a tool, a device, a feature or the wave width.
};

struct Statistics {
  std::optional<uint64_t> waveOperations;  ///< A simulator's count. Lanes that make a call together count once.
  std::optional<double> seconds;           ///< The quickest dispatch, by the device's clock.
};

struct Outcome {
  Status status = Status::Failed;
  std::string message;
  Buffers buffers;      ///< The job's buffers after the run.
  std::string printed;  ///< By debug printf. Threads print in any order.
  Statistics statistics;
};

/// Runs the jobs and gives an outcome for each. A simulator compiles them together, which is far quicker than one
/// at a time.
std::vector<Outcome> run(Executor executor, std::span<const Job> jobs);

/// The spelling after `--on`.
std::string_view toString(Executor executor);

}  // namespace shadeport::run
