#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace shadeport {

enum class TessellationDomain { Triangles, Quads, Isolines };
enum class TessellationSpacing { Equal, FractionalEven, FractionalOdd };
/// As Vulkan and Direct3D see it, with the domain's origin at the upper left.
enum class TessellationWinding { Clockwise, CounterClockwise };

/// How patches are cut up. Either stage may declare each of these.
struct TessellationModes {
  std::optional<TessellationDomain> domain;
  std::optional<TessellationSpacing> spacing;
  std::optional<TessellationWinding> winding;
  bool pointMode = false;
  std::optional<uint32_t> outputPoints;  ///< The control points that pass from the control to the evaluation stage.
};

/// What a tessellation stage needs to know and does not say itself.
struct TessellationOptions {
  std::optional<uint32_t> patchSize;       ///< The number of input control points.
  std::string pair;                        ///< The path of the other stage, if any.
  std::optional<std::string> pairContent;  ///< Read from `pair` when absent.
  std::string pairEntry;                   ///< Its only entry point of that stage when empty.
  TessellationModes modes;                 ///< Those that neither stage declares.
};

/// A scalar or vector that passes between stages, or a built-in array. Other aggregates are listed by their parts.
struct Varying {
  std::string name;     ///< Such as "normal" or "weights[2]".
  std::string type;     ///< "float", "uint3" and so on.
  std::string builtin;  ///< "position", "clip_distance", "tess_level_outer" and so on; empty if it has a location.
  uint32_t location = 0;
  uint32_t count = 1;   ///< The elements of a built-in array.
  uint32_t offset = 0;  ///< In bytes, from the start of its record.
};

/// One element of a buffer that a stage reads or writes on Metal and CUDA, by the rules of std430.
struct StageRecord {
  uint32_t stride = 0;  ///< Zero if the stage has no such record.
  std::vector<Varying> varyings;
};

/// What a host needs to run a tessellation stage.
struct TessellationInfo {
  TessellationModes modes;              ///< Of both stages and the options together.
  std::optional<uint32_t> inputPoints;  ///< The control points that enter the control stage.
  StageRecord inputPoint;               ///< Control stage only.
  StageRecord outputPoint;
  StageRecord patch;          ///< The four outer and two inner levels as floats, then the other per-patch values.
  StageRecord vertex;         ///< Evaluation stage only.
  uint32_t factorStride = 0;  ///< MSL: the bytes of one patch's half-precision factors.
  std::string patchFunction;  ///< HLSL: the name of the patch-constant function.
};

}  // namespace shadeport
